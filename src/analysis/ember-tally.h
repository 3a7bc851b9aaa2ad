#pragma once

#include "ember-cost.h"
#include "ember-query.h"
#include "ember-series.h"

/* Adds each sample of @series that @query selects to @costs, at its element of @keys, which is one
 * of the series' columns, or NULL for one sum. A span of time that the range cuts counts with the part
 * inside.
 * @stacks, if not NULL, has a byte for each stack, and leaves out those where it is 0. */
void ember_tally (const EmberSeries *series,
                  const EmberQuery *query,
                  const guint8 *stacks,
                  const guint32 *keys,
                  EmberCost *costs);
