#include "ember-retention-shapes.h"

#include <math.h>

#define PADDING_X 8
#define PADDING_Y 4
#define LINE_SHARE 0.85
#define CURVE_SEGMENTS 24
#define POINT_LENGTH 8
#define POINT_FLARE 4
/* No type that a person wrote is as long, and a line could not be measured without bound. */
#define TEXT_LIMIT 300

static gboolean
may_break_before (const char *text, const char *place)
{
  return place > text &&
         (strchr (" <._/", place[-1]) != NULL || (g_ascii_islower (place[-1]) && g_ascii_isupper (place[0])));
}

static gboolean
fits (EmberPainter *painter, const char *text, const char *end, EmberTextStyle style, double width)
{
  g_autofree char *part = g_strchomp (g_strndup (text, end - text));

  return ember_painter_measure (painter, part, style) <= width;
}

static const char *
find_line_end (EmberPainter *painter, const char *text, EmberTextStyle style, double width)
{
  const char *end = text + strcspn (text, "\n");
  const char *best = text;
  const char *place;

  if (fits (painter, text, end, style, width))
    return end;
  for (place = text; place < end; place++)
    if (may_break_before (text, place))
      {
        if (!fits (painter, text, place, style, width))
          break;
        best = place;
      }
  if (best > text)
    return best;
  for (best = g_utf8_next_char (text);
       best < end && fits (painter, text, g_utf8_next_char (best), style, width);)
    best = g_utf8_next_char (best);
  return best;
}

/* With @color 0 it only measures. Returns: the height of the lines. */
static double
paint_lines (EmberPainter *painter, EmberBox box, const char *whole, EmberTextStyle style, EmberColor color)
{
  g_autofree char *start = g_utf8_substring (whole, 0, MIN (g_utf8_strlen (whole, -1), TEXT_LIMIT));
  g_autofree char *shown = g_strconcat (start, g_str_equal (start, whole) ? "" : "…", NULL);
  EmberBox line_box = { box.x, box.y, box.width + PADDING_X, round (painter->row_height * LINE_SHARE) };

  for (const char *text = shown; *text != '\0'; line_box.y += line_box.height)
    {
      const char *end = find_line_end (painter, text, style, box.width);
      g_autofree char *line = g_strchomp (g_strndup (text, end - text));

      if (color != 0)
        ember_paint_text (painter, line_box, line, style, color, 0);
      text = end + (*end == '\n');
    }
  return line_box.y - box.y;
}

double
ember_card_measure_width (EmberPainter *painter, const EmberCard *card)
{
  g_auto (GStrv) lines = g_strsplit (card->caption, "\n", -1);
  double width = ember_painter_measure (painter, card->title, card->style);

  for (guint i = 0; lines[i] != NULL; i++)
    width = MAX (width, ember_painter_measure (painter, lines[i], EMBER_TEXT_SMALL));
  return width + 2 * PADDING_X;
}

static double
padding_of (const EmberCard *card)
{
  return card->caption[0] != '\0' ? PADDING_Y : 1;
}

double
ember_card_measure_height (EmberPainter *painter, const EmberCard *card, double width)
{
  EmberBox box = { .width = width - 2 * PADDING_X };

  return paint_lines (painter, box, card->title, card->style, 0) +
         paint_lines (painter, box, card->caption, EMBER_TEXT_SMALL, 0) + 2 * padding_of (card);
}

void
ember_paint_card (EmberPainter *painter, EmberBox box, const EmberCard *card)
{
  EmberBox inside = ember_box_inset (box, PADDING_X, padding_of (card));

  if (card->fill != 0)
    ember_paint_fill (painter, box, card->fill);
  if (card->border != 0)
    ember_paint_border (painter, box, card->border, card->border_width);
  inside.y += paint_lines (painter, inside, card->title, card->style, painter->theme.text);
  paint_lines (painter, inside, card->caption, EMBER_TEXT_SMALL, painter->theme.text);
}

static void
add_vertex (GArray *vertices, double x, double y)
{
  g_array_append_vals (vertices, &(EmberVertex){ x, y }, 1);
}

/* Adds one side of the bend, which is a cubic curve that is vertical at both ends. */
static void
add_bend (GArray *vertices, EmberVertex from, EmberVertex span, double offset, gboolean is_backwards)
{
  for (int i = 0; i <= CURVE_SEGMENTS; i++)
    {
      double t = (double) (is_backwards ? CURVE_SEGMENTS - i : i) / CURVE_SEGMENTS;
      EmberVertex tangent = { span.x * 6 * t * (1 - t), span.y * (3 - 6 * t * (1 - t) * 2) };
      double length = hypot (tangent.x, tangent.y);

      add_vertex (
          vertices, from.x + span.x * t * t * (3 - 2 * t) + (span.x != 0 ? tangent.y / length : 1) * offset,
          from.y + span.y * t * (3 - 6 * t + 4 * t * t) - (span.x != 0 ? tangent.x / length : 0) * offset);
    }
}

void
ember_paint_flow (EmberPainter *painter,
                  EmberVertex from,
                  EmberVertex to,
                  double bend,
                  double width,
                  EmberColor color)
{
  GArray *vertices = g_array_new (FALSE, FALSE, sizeof (EmberVertex));
  EmberVertex span = { to.x - from.x, MIN (bend, to.y - from.y - POINT_LENGTH) };
  double neck = to.y - POINT_LENGTH;
  double half = width / 2;

  add_bend (vertices, from, span, -half, FALSE);
  add_vertex (vertices, to.x - half, neck);
  add_vertex (vertices, to.x - half - POINT_FLARE, neck);
  add_vertex (vertices, to.x, to.y);
  add_vertex (vertices, to.x + half + POINT_FLARE, neck);
  add_vertex (vertices, to.x + half, neck);
  add_bend (vertices, from, span, half, TRUE);
  ember_paint_path (painter, EMBER_ITEM_AREA, vertices, color);
}

static EmberBox
transform_box (EmberBox box, double scale, EmberVertex shift)
{
  return (EmberBox){ round (box.x * scale + shift.x), round (box.y * scale + shift.y),
                     round (box.width * scale), round (box.height * scale) };
}

/* The painter shares its layouts, so this makes a copy. */
static PangoLayout *
scale_text (PangoLayout *text, double scale)
{
  g_autoptr (PangoLayout) original = text;
  g_autoptr (PangoFontDescription) font =
      pango_font_description_copy (pango_layout_get_font_description (original));
  PangoLayout *copy = pango_layout_copy (original);

  if (pango_font_description_get_size_is_absolute (font))
    pango_font_description_set_absolute_size (font, pango_font_description_get_size (font) * scale);
  else
    pango_font_description_set_size (font, (int) (pango_font_description_get_size (font) * scale));
  pango_layout_set_font_description (copy, font);
  return copy;
}

void
ember_display_list_transform (EmberDisplayList *list,
                              guint first_item,
                              guint first_hit,
                              double scale,
                              EmberVertex shift)
{
  for (guint i = first_item; i < list->items->len; i++)
    {
      EmberItem *item = &g_array_index (list->items, EmberItem, i);

      item->box = transform_box (item->box, scale, shift);
      if (item->text != NULL && scale != 1)
        item->text = scale_text (item->text, scale);
      for (guint v = 0; item->vertices != NULL && v < item->vertices->len; v++)
        {
          EmberVertex *vertex = &g_array_index (item->vertices, EmberVertex, v);

          *vertex = (EmberVertex){ vertex->x * scale + shift.x, vertex->y * scale + shift.y };
        }
    }
  for (guint i = first_hit; i < list->hits->len; i++)
    g_array_index (list->hits, EmberHit, i).box =
        transform_box (g_array_index (list->hits, EmberHit, i).box, scale, shift);
}
