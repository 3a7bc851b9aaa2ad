#pragma once

#include "ember-cost.h"
#include "ember-query.h"
#include "ember-series.h"

/* What ember_tally() counts of one sample, for those who need samples one by one. */
static inline EmberCost
ember_sample_select (const EmberSample *sample, const EmberSeries *series, const EmberQuery *query)
{
  gboolean is_inside = ember_range_contains (query->range, sample->time);

  if (!ember_query_selects (query, sample->thread, sample->stack) ||
      (series->has_object_types && query->object_type != 0 && sample->object_type != query->object_type))
    return (EmberCost){ 0 };
  if (series->unit != EMBER_UNIT_TIME)
    return (EmberCost){ sample->weight * is_inside, is_inside };
  return (EmberCost){ ember_range_overlap (query->range, sample->time - sample->weight, sample->time),
                      is_inside };
}
