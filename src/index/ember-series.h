#pragma once

#include "ember-model.h"

/* The samples of one metric in time order, a column for each member of EmberSample, so that
 * adding them up reads only the columns that it needs. */
typedef struct
{
  const char *name;
  EmberUnit unit;
  gsize length;
  gint64 *time;
  gint64 *excess; /* of each weight over the first, which is all that most counts need */
  gint64 first_weight;
  guint32 *stack;
  guint32 *thread;
  guint32 *object_type;
  guint8 *flags;
  gint64 heaviest;
  gint64 sum;
  gboolean has_object_types;
} EmberSeries;

static inline gint64
ember_series_weight (const EmberSeries *self, gsize position)
{
  return self->first_weight + self->excess[position];
}

/* @name must outlive the series. */
EmberSeries *ember_series_new (const char *name, EmberUnit unit, gsize capacity);
/* There must be room for it. */
void ember_series_append (EmberSeries *self, const EmberSample *sample);
EmberSample ember_series_get (const EmberSeries *self, gsize position);
/* Returns: the position of the first sample at or after @time. */
gsize ember_series_find (const EmberSeries *self, gint64 time);
void ember_series_free (EmberSeries *self);

/* Returns: (transfer none) (nullable): the element of @list that is called @name. */
const EmberSeries *ember_series_find_by_name (const GPtrArray *list, const char *name);
