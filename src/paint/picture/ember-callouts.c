#include "picture/ember-callouts.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-viewpoint.h"

#define TEXT_INDENT (EMBER_PIN_SIZE + 7)
#define GAP 10
#define LONGEST_DETOUR 40
#define PLACELESS_LIMIT 12

typedef struct
{
  guint number;
  const char *text;
  char *subject;
  EmberBox place;
  double leader_y;
  double y;
  double height;
} Callout;

static void
callout_clear (gpointer callout)
{
  g_free (((Callout *) callout)->subject);
}

/* Lines run between rows, just beneath their place. */
static double
choose_leader (const EmberDisplayList *list, EmberBox place, EmberBox view)
{
  double right = place.x + place.width;
  double best = 0;
  guint fewest = G_MAXUINT;

  for (int drop = 0; drop < LONGEST_DETOUR && fewest > 0; drop++)
    {
      double y = place.y + place.height - 0.5 + drop;
      guint count =
          ember_display_list_count_texts (list, (EmberBox){ right, y - 0.5, view.x + view.width - right, 1 });

      if (count < fewest)
        {
          best = y;
          fewest = count;
        }
    }
  return best;
}

static int
compare_callouts (gconstpointer a, gconstpointer b)
{
  const Callout *first = a;
  const Callout *second = b;

  if (first->leader_y != second->leader_y)
    return first->leader_y < second->leader_y ? -1 : 1;
  return (int) first->number - (int) second->number;
}

static GArray *
list_callouts (EmberPainter *painter,
               EmberBox view,
               double width,
               const EmberReview *review,
               const EmberBox *places)
{
  GArray *callouts = g_array_new (FALSE, FALSE, sizeof (Callout));

  g_array_set_clear_func (callouts, callout_clear);
  for (guint i = 0; i < review->notes->len; i++)
    {
      const EmberNote *note = g_ptr_array_index (review->notes, i);
      Callout callout = { i + 1, note->text, .place = places[i] };

      if (places[i].width == 0)
        continue;
      callout.subject = ember_viewpoint_dup_subject (note->viewpoint, review->trace);
      callout.leader_y = choose_leader (painter->list, places[i], view);
      callout.height = ember_painter_measure_paragraph (painter, width, note->text, EMBER_TEXT_NORMAL) +
                       ember_painter_measure_paragraph (painter, width, callout.subject, EMBER_TEXT_SMALL) +
                       GAP;
      g_array_append_val (callouts, callout);
    }
  g_array_sort (callouts, compare_callouts);
  return callouts;
}

/* Each is level with its place if it can be. They push each other down, and the view's end pushes them up. */
static void
stack_callouts (GArray *callouts, double top, double bottom)
{
  double y = top;

  for (guint i = 0; i < callouts->len; i++)
    {
      Callout *callout = &g_array_index (callouts, Callout, i);

      callout->y = MAX (y, round (callout->leader_y - EMBER_PIN_SIZE / 2.0));
      y = callout->y + callout->height;
    }
  for (guint i = callouts->len; i-- > 0;)
    {
      Callout *callout = &g_array_index (callouts, Callout, i);

      callout->y = MIN (callout->y, bottom - callout->height);
      bottom = callout->y;
    }
}

static void
paint_callout (EmberPainter *painter, const Callout *callout, EmberBox view, EmberBox margin)
{
  const EmberTheme *theme = &painter->theme;
  EmberBox box = { margin.x + TEXT_INDENT, callout->y, margin.width - TEXT_INDENT };
  EmberVertex pin = { margin.x + EMBER_PIN_SIZE / 2.0, callout->y + EMBER_PIN_SIZE / 2.0 };
  double start = callout->place.x + callout->place.width - 1;
  EmberVertex leader[] = { { start, callout->place.y + callout->place.height - 0.5 },
                           { start, callout->leader_y },
                           { MAX (view.x + view.width + 2, start), callout->leader_y },
                           { margin.x - 3, pin.y },
                           { margin.x + 1, pin.y } };

  ember_paint_line (painter, leader, G_N_ELEMENTS (leader), ember_color_fade (theme->text, 0.8), 1);
  ember_paint_pin (painter, pin, callout->number);
  box.y += ember_paint_paragraph (painter, box, callout->text, EMBER_TEXT_NORMAL, theme->text);
  ember_paint_paragraph (painter, box, callout->subject, EMBER_TEXT_SMALL, theme->faint_text);
}

double
ember_paint_callouts (EmberPainter *painter,
                      EmberBox view,
                      EmberBox margin,
                      const EmberReview *review,
                      const EmberBox *places,
                      guint *n_left_out)
{
  g_autoptr (GArray) callouts = list_callouts (painter, view, margin.width - TEXT_INDENT, review, places);
  double height = 0;
  guint n_fitting = 0;

  while (n_fitting < callouts->len &&
         height + g_array_index (callouts, Callout, n_fitting).height <= margin.height + GAP)
    height += g_array_index (callouts, Callout, n_fitting++).height;
  *n_left_out = callouts->len - n_fitting;
  g_array_set_size (callouts, n_fitting);

  stack_callouts (callouts, margin.y, margin.y + MAX (height, view.height + GAP));
  for (guint i = 0; i < callouts->len; i++)
    paint_callout (painter, &g_array_index (callouts, Callout, i), view, margin);
  for (guint i = 0; i < callouts->len; i++)
    ember_paint_pinned_place (painter, g_array_index (callouts, Callout, i).place,
                              ember_box_inset (view, -EMBER_PIN_SIZE, 0),
                              g_array_index (callouts, Callout, i).number);
  return height - GAP;
}

double
ember_paint_placeless_notes (EmberPainter *painter,
                             EmberBox box,
                             const EmberReview *review,
                             const EmberBox *places)
{
  EmberBox row = { box.x + TEXT_INDENT, box.y, box.width - TEXT_INDENT };
  guint count = 0;

  for (guint i = 0; i < review->notes->len; i++)
    {
      const EmberNote *note = g_ptr_array_index (review->notes, i);
      g_autofree char *subject = NULL;
      g_autofree char *text = NULL;

      if (places[i].width > 0 || ++count > PLACELESS_LIMIT)
        continue;
      subject = ember_viewpoint_dup_subject (note->viewpoint, review->trace);
      /* Translators: what a note is about, and its text. */
      text = g_strdup_printf (_ ("%s: %s"), subject, note->text);
      ember_paint_pin (painter, (EmberVertex){ box.x + EMBER_PIN_SIZE / 2.0, row.y + EMBER_PIN_SIZE / 2.0 },
                       i + 1);
      row.y += ember_paint_paragraph (painter, row, text, EMBER_TEXT_NORMAL, painter->theme.text) + 4;
    }
  if (count > PLACELESS_LIMIT)
    {
      g_autofree char *rest =
          g_strdup_printf (ngettext ("and %u more note", "and %u more notes", count - PLACELESS_LIMIT),
                           count - PLACELESS_LIMIT);

      row.y += ember_paint_paragraph (painter, row, rest, EMBER_TEXT_SMALL, painter->theme.faint_text);
    }
  return row.y - box.y;
}
