/* Tracks of spans. Each is at least a pixel wide, and a crowd of them becomes a density. */

#include <math.h>

#include "ember-track-painters.h"

#define NARROWEST_BAR 3
#define NARROWEST_LABEL 30
#define DENSITY_STEPS 4

void
ember_strip_add (EmberStrip *self, EmberPainter *painter, double x, EmberColor color)
{
  if (color == self->color)
    return;
  self->box.width = x - self->box.x;
  if (self->color != 0)
    ember_paint_fill (painter, self->box, self->color);
  self->box.x = x;
  self->color = color;
}

static void
paint_label (const EmberTrackCanvas *canvas, EmberBox bar, const EmberSpan *span)
{
  EmberPainter *painter = canvas->painter;
  const char *name = ember_trace_get_string (canvas->view->lanes->trace, span->name);
  char generation[] = { (char) ('0' + span->generation % 10), '\0' };

  if (bar.height < painter->row_height - 7)
    return;
  if (span->kind == EMBER_SPAN_GC_PAUSE && span->generation != EMBER_NO_GENERATION &&
      ember_painter_measure (painter, name, EMBER_TEXT_SMALL) + 6 > bar.width)
    ember_paint_text (painter, bar, generation, EMBER_TEXT_SMALL, painter->theme.text, 0.5);
  else if (bar.width >= NARROWEST_LABEL)
    ember_paint_text (painter, ember_box_inset (bar, 3, 0), name, EMBER_TEXT_SMALL, painter->theme.text, 0);
}

static void
paint_bar (const EmberTrackCanvas *canvas, EmberBox bar, const EmberSpan *span)
{
  EmberPainter *painter = canvas->painter;

  bar.width -= 1;
  if (span->kind == EMBER_SPAN_GC_BACKGROUND)
    {
      ember_paint_border (painter, bar, ember_theme_color_of_span (&painter->theme, span), 1);
      return;
    }
  ember_paint_fill (painter, bar, ember_theme_color_of_span (&painter->theme, span));
  if (span->flags & (EMBER_SPAN_INFERRED | EMBER_SPAN_UNFINISHED))
    ember_paint_hatch (painter, bar);
  if (painter->theme.is_high_contrast && bar.height > 4)
    ember_paint_border (painter, bar, painter->theme.text, 1);
  paint_label (canvas, bar, span);
}

/* Thin spans would be too hard to point at, so their places reach a little to each side. */
static void
add_hit (const EmberTrackCanvas *canvas, EmberBox bar, const EmberSpan *span)
{
  ember_paint_hit (canvas->painter, (EmberHit){ ember_box_inset (bar, bar.width < NARROWEST_BAR ? -2 : 0, 0),
                                                EMBER_HIT_SPAN, span->kind, span });
}

static EmberColor
density_color (const EmberTheme *theme, const EmberSpan *span, guint count)
{
  guint step = MIN (g_bit_storage (MAX (count, 1)) - 1, DENSITY_STEPS * 2) / 2;

  return ember_color_mix (ember_theme_color_of_span (theme, span), theme->text, 0.12 * step);
}

static void
paint_row (const EmberTrackCanvas *canvas, EmberBox box, const EmberSpanRow *row)
{
  EmberStrip strip = { box };
  int column = 0;

  while (column < (int) box.width)
    {
      double x = box.x + column;
      guint count;
      const EmberSpan *span = ember_span_row_look_up (row, ember_axis_column (&canvas->axis, x), &count);
      double right =
          span != NULL ? round (MIN (ember_axis_x (&canvas->axis, ember_span_end (span)), box.x + box.width))
                       : x;
      EmberBox bar = { x, box.y, MAX (right - x, 1), box.height };
      gboolean is_wide = span != NULL && bar.width >= NARROWEST_BAR;
      gboolean is_thin = span != NULL && !is_wide && (count > 0 || right > x);

      ember_strip_add (&strip, canvas->painter, x,
                       is_thin ? density_color (&canvas->painter->theme, span, count) : 0);
      if (is_wide)
        paint_bar (canvas, bar, span);
      if (is_thin || is_wide)
        add_hit (canvas, bar, span);
      column += is_wide ? (int) bar.width : 1;
    }
  ember_strip_add (&strip, canvas->painter, box.x + box.width, 0);
}

static void
paint_focus (const EmberTrackCanvas *canvas, EmberBox box, const EmberSpanRow *row, const EmberSpan *span)
{
  if (span->start >= canvas->axis.range.to || ember_span_end (span) < canvas->axis.range.from)
    return;
  if (ember_span_row_contains (row, span))
    ember_paint_border (
        canvas->painter,
        ember_box_inset (ember_axis_place (&canvas->axis, box, span->start, ember_span_end (span)), -2, -2),
        canvas->painter->theme.text, 2);
}

void
ember_paint_spans (const EmberTrackCanvas *canvas, EmberBox box, EmberSpanKind kind)
{
  const GPtrArray *rows = canvas->view->lanes->span_rows[kind];
  double height = floor ((box.height + 1) / MAX (rows->len, 1));

  for (guint i = 0; i < rows->len; i++)
    paint_row (canvas, (EmberBox){ box.x, box.y + i * height, box.width, height - 1 }, rows->pdata[i]);
  for (guint i = 0; i < rows->len && canvas->view->span != NULL; i++)
    paint_focus (canvas, (EmberBox){ box.x, box.y + i * height, box.width, height - 1 }, rows->pdata[i],
                 canvas->view->span);
}

void
ember_paint_pauses (const EmberTrackCanvas *canvas, EmberBox box, double opacity)
{
  const GPtrArray *rows = canvas->view->lanes->span_rows[EMBER_SPAN_GC_PAUSE];
  EmberColor color = canvas->painter->theme.spans[EMBER_SPAN_GC_PAUSE];
  EmberStrip strip = { box };

  for (int column = 0; rows->len > 0 && column < (int) box.width; column++)
    {
      EmberRange range = ember_axis_column (&canvas->axis, box.x + column);
      guint count;
      const EmberSpan *pause = ember_span_row_look_up (rows->pdata[0], range, &count);
      double covered = pause != NULL
                           ? (double) ember_range_overlap (range, pause->start, ember_span_end (pause)) *
                                 MAX (count, 1) / (double) MAX (range.to - range.from, 1)
                           : 0;

      /* By how much of the column they take, or frequent short pauses would hide the threads. */
      ember_strip_add (&strip, canvas->painter, box.x + column,
                       covered > 0.125 ? ember_color_fade (color, opacity * MIN (round (covered * 4) / 4, 1))
                                       : 0);
    }
  ember_strip_add (&strip, canvas->painter, box.x + box.width, 0);
}
