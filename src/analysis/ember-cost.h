#pragma once

#include <glib.h>

typedef struct
{
  gint64 weight; /* in the metric's unit */
  gint64 samples;
} EmberCost;

static inline void
ember_cost_add (EmberCost *self, EmberCost other)
{
  self->weight += other.weight;
  self->samples += other.samples;
}

static inline gboolean
ember_cost_is_zero (EmberCost cost)
{
  return cost.weight == 0 && cost.samples == 0;
}
