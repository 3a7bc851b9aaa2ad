#include "ember-series.h"

#include "ember-large.h"

EmberSeries *
ember_series_new (const char *name, EmberUnit unit, gsize capacity)
{
  EmberSeries *self = g_new0 (EmberSeries, 1);

  self->name = name;
  self->unit = unit;
  self->time = ember_large_new (gint64, capacity);
  self->excess = ember_large_new0 (gint64, capacity);
  self->stack = ember_large_new (guint32, capacity);
  self->thread = ember_large_new (guint32, capacity);
  self->object_type = ember_large_new0 (guint32, capacity);
  self->flags = ember_large_new0 (guint8, capacity);
  return self;
}

void
ember_series_append (EmberSeries *self, const EmberSample *sample)
{
  gsize i = self->length++;

  self->time[i] = sample->time;
  self->stack[i] = sample->stack;
  self->thread[i] = sample->thread;
  self->heaviest = MAX (self->heaviest, sample->weight);
  self->sum += sample->weight;

  /* Pages of zeros that are never written take no memory, and few metrics use all of these columns. */
  if (i == 0)
    self->first_weight = sample->weight;
  if (sample->weight != self->first_weight)
    self->excess[i] = sample->weight - self->first_weight;
  if (sample->flags != 0)
    self->flags[i] = sample->flags;
  if (sample->object_type != 0)
    {
      self->object_type[i] = sample->object_type;
      self->has_object_types = TRUE;
    }
}

EmberSample
ember_series_get (const EmberSeries *self, gsize position)
{
  return (EmberSample){
    .time = self->time[position],
    .weight = ember_series_weight (self, position),
    .stack = self->stack[position],
    .thread = self->thread[position],
    .object_type = self->object_type[position],
    .flags = self->flags[position],
  };
}

gsize
ember_series_find (const EmberSeries *self, gint64 time)
{
  return ember_find_time (self->time, self->length, sizeof (gint64), time);
}

void
ember_series_free (EmberSeries *self)
{
  g_free (self->time);
  g_free (self->excess);
  g_free (self->stack);
  g_free (self->thread);
  g_free (self->object_type);
  g_free (self->flags);
  g_free (self);
}

const EmberSeries *
ember_series_find_by_name (const GPtrArray *list, const char *name)
{
  for (guint i = 0; i < list->len; i++)
    {
      const EmberSeries *series = g_ptr_array_index (list, i);

      if (g_str_equal (series->name, name))
        return series;
    }
  return NULL;
}
