#include "picture/ember-marks.h"

#include <math.h>

#define LINE_WIDTH 3
#define HEAD_LENGTH 15
#define HEAD_ANGLE 0.45
#define TEXT_PADDING 5
#define WIDEST_TEXT 320
#define INK 0xe01b24ff

static void
mark_clear (gpointer mark)
{
  g_free (((EmberMark *) mark)->text);
}

GArray *
ember_marks_copy (const GArray *marks)
{
  GArray *copy = g_array_new (FALSE, FALSE, sizeof (EmberMark));

  g_array_set_clear_func (copy, mark_clear);
  for (guint i = 0; marks != NULL && i < marks->len; i++)
    {
      EmberMark mark = g_array_index (marks, EmberMark, i);

      mark.text = g_strdup (mark.text);
      g_array_append_val (copy, mark);
    }
  return copy;
}

static EmberVertex
step_back (EmberVertex from, double angle, double distance)
{
  return (EmberVertex){ from.x - cos (angle) * distance, from.y - sin (angle) * distance };
}

static void
paint_arrow (EmberPainter *painter, EmberVertex from, EmberVertex to)
{
  double angle = atan2 (to.y - from.y, to.x - from.x);
  EmberVertex shaft[] = { from, step_back (to, angle, HEAD_LENGTH / 2.0) };
  EmberVertex head[] = { to, step_back (to, angle - HEAD_ANGLE, HEAD_LENGTH),
                         step_back (to, angle + HEAD_ANGLE, HEAD_LENGTH) };

  ember_paint_line (painter, shaft, G_N_ELEMENTS (shaft), painter->theme.background, LINE_WIDTH + 2);
  ember_paint_line (painter, shaft, G_N_ELEMENTS (shaft), INK, LINE_WIDTH);
  ember_paint_path (
      painter, EMBER_ITEM_AREA,
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (EmberVertex)), head, G_N_ELEMENTS (head)), INK);
}

static void
paint_words (EmberPainter *painter, const EmberMark *mark, double picture_width)
{
  double width = MIN (ember_painter_measure (painter, mark->text, EMBER_TEXT_BOLD) + 1,
                      MIN (WIDEST_TEXT, picture_width - 2 * TEXT_PADDING));
  EmberBox box = { MIN (mark->from.x, picture_width - width - TEXT_PADDING),
                   MAX (mark->from.y - painter->row_height / 2, TEXT_PADDING), width,
                   ember_painter_measure_paragraph (painter, width, mark->text, EMBER_TEXT_BOLD) };

  ember_paint_fill (painter, ember_box_inset (box, -TEXT_PADDING, -TEXT_PADDING / 2.0), INK);
  ember_paint_paragraph (painter, box, mark->text, EMBER_TEXT_BOLD, 0xffffffff);
}

/* Takes over @text. */
static void
keep_part (GArray *kept, const EmberItem *whole, char *text, gboolean is_end)
{
  g_autofree char *owned = text;
  EmberItem part = *whole;
  int width;

  if (owned[0] == '\0')
    return;
  part.text = pango_layout_copy (whole->text);
  pango_layout_set_text (part.text, owned, -1);
  pango_layout_get_pixel_size (part.text, &width, NULL);
  part.box.x += is_end ? part.box.width - width : 0;
  part.box.width = width;
  g_array_append_val (kept, part);
}

/* Adds what @box leaves of @item to @kept. Returns: (transfer full): the rest. */
static char *
split_text (const EmberItem *item, EmberBox box, GArray *kept)
{
  const char *text = pango_layout_get_text (item->text);
  int first;
  int last;
  const char *end;

  pango_layout_xy_to_index (item->text, (int) ((box.x - item->box.x) * PANGO_SCALE), 0, &first, NULL);
  pango_layout_xy_to_index (item->text, (int) ((box.x + box.width - item->box.x) * PANGO_SCALE), 0, &last,
                            NULL);
  /* Where the writing runs both ways, no stretch of bytes is what the box covers. */
  if (last < first)
    return g_strdup (text);
  end = text[last] != '\0' ? g_utf8_next_char (text + last) : text + last;
  keep_part (kept, item, g_strndup (text, first), FALSE);
  keep_part (kept, item, g_strdup (end), TRUE);
  return g_strndup (text + first, end - text - first);
}

/* A frame that is too narrow for a label may still have the same words in its tooltip. */
static void
remove_tips (GArray *tips, EmberBox box, const char *words)
{
  for (guint i = tips->len; i-- > 0;)
    {
      const EmberTip *tip = &g_array_index (tips, EmberTip, i);

      if (words != NULL ? strstr (tip->text, words) != NULL : ember_boxes_meet (tip->box, box))
        g_array_remove_index (tips, i);
    }
}

static void
redact (EmberPainter *painter, EmberBox box)
{
  EmberDisplayList *list = painter->list;
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (EmberItem));

  remove_tips (list->tips, box, NULL);
  for (guint i = list->items->len; i-- > 0;)
    {
      const EmberItem *item = &g_array_index (list->items, EmberItem, i);
      g_autofree char *covered = NULL;

      if (item->text == NULL || !ember_boxes_meet (ember_item_get_ink (item), box))
        continue;
      covered = split_text (item, box, kept);
      if (g_str_has_suffix (covered, "…"))
        covered[strlen (covered) - strlen ("…")] = '\0';
      if (strlen (covered) > 2)
        remove_tips (list->tips, box, covered);
      g_array_remove_index (list->items, i);
      g_array_insert_vals (list->items, i, kept->data, kept->len);
      g_array_set_size (kept, 0);
    }
  ember_paint_fill (painter, box, painter->theme.text);
}

void
ember_paint_mark (EmberPainter *painter, const EmberMark *mark, double width)
{
  EmberBox box = { MIN (mark->from.x, mark->to.x), MIN (mark->from.y, mark->to.y),
                   fabs (mark->to.x - mark->from.x), fabs (mark->to.y - mark->from.y) };

  switch (mark->kind)
    {
    case EMBER_MARK_ARROW:
      paint_arrow (painter, mark->from, mark->to);
      break;
    case EMBER_MARK_BOX:
      ember_paint_border (painter, box, INK, LINE_WIDTH);
      break;
    case EMBER_MARK_TEXT:
      paint_words (painter, mark, width);
      break;
    case EMBER_MARK_REDACTION:
      redact (painter, box);
      break;
    }
}
