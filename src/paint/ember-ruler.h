#pragma once

#include "ember-painter.h"

/* A stretch of time across a stretch of pixels. */
typedef struct
{
  double x;
  double width;
  EmberRange range;
} EmberAxis;

static inline double
ember_axis_x (const EmberAxis *self, gint64 time)
{
  return self->x +
         (double) (time - self->range.from) * self->width / (double) (self->range.to - self->range.from);
}

static inline gint64
ember_axis_time (const EmberAxis *self, double x)
{
  return self->range.from +
         (gint64) ((x - self->x) * (double) (self->range.to - self->range.from) / self->width);
}

/* Returns: the time in the pixel column that begins at @x. */
static inline EmberRange
ember_axis_column (const EmberAxis *self, double x)
{
  return (EmberRange){ ember_axis_time (self, x), ember_axis_time (self, x + 1) };
}

/* Returns: @box narrowed to the time from @start to @end: whole pixels, at least one, within the axis. */
EmberBox ember_axis_place (const EmberAxis *self, EmberBox box, gint64 start, gint64 end);

/* Paints round times along @box. With @as_durations they are written as lengths of time. */
void ember_paint_ruler (EmberPainter *painter, EmberBox box, const EmberAxis *axis, gboolean as_durations);
