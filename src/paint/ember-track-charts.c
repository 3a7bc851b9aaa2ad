/* Tracks that plot an amount: activity, the heap and counters. */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-format.h"
#include "ember-track-painters.h"

#define MARK_HEIGHT 4
#define HEAP_PART_LIMIT 5

static void
add_vertex (GArray *vertices, double x, double y)
{
  g_array_append_vals (vertices, &(EmberVertex){ x, y }, 1);
}

/* Paints an area with a step for each column, @levels high on a scale that ends at @top. */
static void
paint_levels (const EmberTrackCanvas *canvas,
              EmberBox box,
              const double *levels,
              double top,
              EmberColor color)
{
  GArray *vertices = g_array_new (FALSE, FALSE, sizeof (EmberVertex));
  double bottom = box.y + box.height;
  double y = bottom;

  add_vertex (vertices, box.x, y);
  for (int column = 0; column <= (int) box.width; column++)
    {
      double next =
          column < (int) box.width ? bottom - ceil (levels[column] / top * box.height - 0.05) : bottom;

      if (next != y)
        {
          add_vertex (vertices, box.x + column, y);
          add_vertex (vertices, box.x + column, next);
          y = next;
        }
    }
  ember_paint_path (canvas->painter, EMBER_ITEM_AREA, vertices, color);
}

/* @levels has @n_layers rows of a value for each column. Returns: the highest sum, at least @top. */
static double
paint_stacked (const EmberTrackCanvas *canvas,
               EmberBox box,
               double *levels,
               guint n_layers,
               const EmberColor *colors,
               double top)
{
  gsize width = (gsize) box.width;

  for (gsize i = 0; i < n_layers * width; i++)
    {
      levels[i] += i >= width ? levels[i - width] : 0;
      top = MAX (top, levels[i]);
    }
  for (gsize layer = n_layers; layer-- > 0;)
    paint_levels (canvas, box, levels + layer * width, top, colors[layer]);
  return top;
}

/* Returns: its width. */
static double
paint_caption (const EmberTrackCanvas *canvas, EmberBox box, const char *text, EmberColor color)
{
  EmberPainter *painter = canvas->painter;
  EmberBox plate = { box.x, box.y,
                     MIN (box.width, ember_painter_measure (painter, text, EMBER_TEXT_SMALL) + 8),
                     painter->row_height - 5 };

  ember_paint_fill (painter, plate, ember_color_fade (painter->theme.background, 0.8));
  ember_paint_text (painter, ember_box_inset (plate, 4, 0), text, EMBER_TEXT_SMALL, color, 0);
  return plate.width;
}

static void
paint_occurrences (const EmberTrackCanvas *canvas, EmberBox box, const EmberDensity *occurrences)
{
  EmberStrip strip = { box };

  for (int column = 0; column < (int) box.width; column++)
    {
      gboolean is_present =
          ember_density_sum (occurrences, ember_axis_column (&canvas->axis, box.x + column)) > 1e-3;

      ember_strip_add (&strip, canvas->painter, box.x + column, is_present ? canvas->painter->theme.text : 0);
    }
  ember_strip_add (&strip, canvas->painter, box.x + box.width, 0);
}

void
ember_paint_activity (const EmberTrackCanvas *canvas, EmberBox box)
{
  gsize width = (gsize) box.width;
  g_autofree double *levels = g_new0 (double, width *EMBER_N_OWNERS + 1);
  g_autofree char *top = NULL;
  g_autofree char *caption = NULL;
  double n_threads;

  for (gsize column = 0; column < width; column++)
    {
      EmberRange range = ember_axis_column (&canvas->axis, box.x + (double) column);

      for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
        levels[owner * width + column] = ember_density_sum (canvas->view->lanes->activity[owner], range) /
                                         (double) MAX (range.to - range.from, 1);
    }

  box.height -= MARK_HEIGHT + 1;
  n_threads = paint_stacked (canvas, box, levels, EMBER_N_OWNERS, canvas->painter->theme.owners, 1);
  top = g_strdup_printf ("%.1f", n_threads);
  /* Translators: the top of a chart's scale; %s is a number such as "2.0". */
  caption = g_strdup_printf (_ ("%s threads"), top);
  paint_caption (canvas, box, caption, canvas->painter->theme.faint_text);
  if (canvas->view->method != NULL)
    paint_occurrences (canvas, (EmberBox){ box.x, box.y + box.height + 1, box.width, MARK_HEIGHT },
                       canvas->view->method->occurrences);
}

void
ember_paint_heap (const EmberTrackCanvas *canvas, EmberBox box)
{
  const EmberIndex *index = canvas->view->lanes->trace->index;
  const EmberTheme *theme = &canvas->painter->theme;
  gsize width = (gsize) box.width;
  g_autofree double *levels = g_new0 (double, width *HEAP_PART_LIMIT + 1);
  g_autofree char *caption = NULL;
  EmberColor colors[HEAP_PART_LIMIT];
  guint n_parts = 0;

  for (guint32 id = 1; id < index->counters->len && n_parts < HEAP_PART_LIMIT; id++)
    {
      const EmberCounter *counter = ember_index_counter (index, id);

      if (counter->kind != EMBER_COUNTER_HEAP)
        continue;
      for (gsize column = 0; column < width; column++)
        {
          const EmberPoint *point =
              ember_counter_look_up (counter, ember_axis_time (&canvas->axis, box.x + (double) column + 1));

          levels[n_parts * width + column] = point != NULL ? point->value : 0;
        }
      /* The three generations darken with age; the heaps for large and pinned objects stand apart. */
      colors[n_parts] =
          n_parts < 3
              ? ember_color_mix (theme->background, theme->spans[EMBER_SPAN_GC_PAUSE], 0.4 + 0.3 * n_parts)
              : theme->owners[n_parts == 3 ? EMBER_OWNER_FRAMEWORK : EMBER_OWNER_NATIVE];
      n_parts++;
    }
  caption = ember_format_measure (paint_stacked (canvas, box, levels, n_parts, colors, 1), "bytes");
  paint_caption (canvas, box, caption, theme->faint_text);
}

typedef struct
{
  gsize first;
  gsize end;
  double low;
  double high;
} Scale;

/* Takes in the points just outside the view too, so that the line runs to its edges. */
static Scale
scale_of (const EmberCounter *counter, EmberRange range)
{
  const GArray *points = counter->points;
  Scale scale = { ember_find_time (points->data, points->len, sizeof (EmberPoint), range.from),
                  ember_find_time (points->data, points->len, sizeof (EmberPoint), range.to) };

  scale.first -= scale.first > 0;
  scale.end += scale.end < points->len;
  for (gsize i = scale.first; i < scale.end; i++)
    {
      scale.low = MIN (scale.low, g_array_index (points, EmberPoint, i).value);
      scale.high = MAX (scale.high, g_array_index (points, EmberPoint, i).value);
    }
  return scale;
}

/* A value holds until the next. Within a column only the extremes can be seen, so only they are kept. */
static void
paint_line (const EmberTrackCanvas *canvas,
            EmberBox box,
            const EmberCounter *counter,
            Scale scale,
            EmberColor color)
{
  GArray *vertices = g_array_new (FALSE, FALSE, sizeof (EmberVertex));
  double per_unit = scale.high > scale.low ? (box.height - 2) / (scale.high - scale.low) : 0;
  double y = NAN;

  for (gsize i = scale.first; i < scale.end;)
    {
      const EmberPoint *points = (const EmberPoint *) counter->points->data;
      double x = ember_axis_place (&canvas->axis, box, points[i].time, points[i].time).x;
      gint64 column_end = MAX (ember_axis_time (&canvas->axis, x + 1), points[i].time + 1);
      double top = G_MAXDOUBLE;
      double bottom = -G_MAXDOUBLE;

      if (!isnan (y))
        add_vertex (vertices, x, y);
      if (points[i].time >= canvas->axis.range.to)
        break;
      for (; i < scale.end && points[i].time < column_end; i++)
        {
          y = box.y + box.height - 1 - (points[i].value - scale.low) * per_unit;
          top = MIN (top, y);
          bottom = MAX (bottom, y);
        }
      add_vertex (vertices, x, top);
      add_vertex (vertices, x, bottom);
      add_vertex (vertices, x, y);
    }
  if (!isnan (y))
    add_vertex (vertices, box.x + box.width, y);
  ember_paint_path (canvas->painter, EMBER_ITEM_LINE, vertices, color);
}

static void
paint_named_counter (const EmberTrackCanvas *canvas,
                     EmberBox box,
                     const EmberCounter *counter,
                     EmberColor color,
                     double *caption_x)
{
  Scale scale = scale_of (counter, canvas->axis.range);
  g_autofree char *high = ember_format_measure (scale.high, counter->unit);
  /* Translators: a counter and its highest value in view, such as "CPU Usage, up to 40 %". */
  g_autofree char *caption = g_strdup_printf (_ ("%s, up to %s"), counter->label, high);

  paint_line (canvas, box, counter, scale, color);
  *caption_x += paint_caption (
      canvas, (EmberBox){ *caption_x, box.y, box.x + box.width - *caption_x, box.height }, caption, color);
}

void
ember_paint_counter (const EmberTrackCanvas *canvas, EmberBox box, const EmberCounter *counter)
{
  paint_named_counter (canvas, box, counter, canvas->painter->theme.accent, &(double){ box.x });
}

void
ember_paint_pool_counters (const EmberTrackCanvas *canvas, EmberBox box)
{
  const EmberIndex *index = canvas->view->lanes->trace->index;
  const EmberColor colors[] = { canvas->painter->theme.accent, canvas->painter->theme.faint_text };
  double caption_x = box.x;
  guint n_lines = 0;

  /* Both kinds of counter may report the queue, and one line of it is enough. */
  for (guint32 id = 1; id < index->counters->len && n_lines < G_N_ELEMENTS (colors); id++)
    if (ember_index_counter (index, id)->kind == EMBER_COUNTER_POOL)
      paint_named_counter (canvas, box, ember_index_counter (index, id), colors[n_lines++], &caption_x);
}
