#include "ember-chart-layout.h"

#include <math.h>

#include "ember-format.h"

/* Returns: the least of 1, 2 and 5 times a power of ten that no point exceeds. */
static double
choose_ceiling (const GArray *points)
{
  double highest = 1;
  double power;

  for (guint i = 0; i < points->len; i++)
    highest = fmax (highest, g_array_index (points, EmberVertex, i).y);
  power = pow (10, floor (log10 (highest)));
  return power * (highest <= power ? 1 : highest <= 2 * power ? 2 : highest <= 5 * power ? 5 : 10);
}

static void
paint_run (EmberPainter *painter, GArray *run, double base)
{
  GArray *area;

  if (run->len == 0)
    return;
  area = g_array_copy (run);
  g_array_append_vals (area,
                       (EmberVertex[]){ { g_array_index (run, EmberVertex, run->len - 1).x, base },
                                        { g_array_index (run, EmberVertex, 0).x, base } },
                       2);
  ember_paint_path (painter, EMBER_ITEM_AREA, area, ember_color_fade (painter->theme.accent, 0.2));
  ember_paint_line (painter, (const EmberVertex *) run->data, run->len, painter->theme.accent, 1.5);
  g_array_set_size (run, 0);
}

void
ember_paint_chart (EmberPainter *painter,
                   EmberBox box,
                   const GArray *points,
                   double from,
                   double to,
                   const char *unit)
{
  g_autoptr (GArray) run = g_array_new (FALSE, FALSE, sizeof (EmberVertex));
  double ceiling = choose_ceiling (points);
  g_autofree char *scale = ember_format_measure (ceiling, unit);
  double label_height = ceil (painter->row_height * 0.8);
  double top = box.y + label_height;
  double base = box.y + box.height - 1;

  ember_paint_text (painter, (EmberBox){ box.x, box.y, box.width, label_height }, scale, EMBER_TEXT_SMALL,
                    painter->theme.faint_text, 0);
  ember_paint_fill (painter, (EmberBox){ box.x, top, box.width, 1 }, painter->theme.rule);
  ember_paint_fill (painter, (EmberBox){ box.x, base, box.width, 1 }, painter->theme.rule);
  for (guint i = 0; i < points->len; i++)
    {
      EmberVertex point = g_array_index (points, EmberVertex, i);
      EmberVertex vertex = { box.x + box.width * (point.x - from) / (to - from),
                             base - (base - top) * point.y / ceiling };

      if (isnan (point.y))
        paint_run (painter, run, base);
      else
        g_array_append_val (run, vertex);
    }
  paint_run (painter, run, base);
}
