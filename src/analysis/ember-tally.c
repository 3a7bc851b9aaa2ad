#include "ember-tally.h"

#include "ember-filter.h"

/* With a million stacks the costs do not fit the processor's cache, and waiting for them is most
 * of the work. */
#define PREFETCH_DISTANCE 96
#define COLUMN_PREFETCH_DISTANCE 512
#define BATCH_LENGTH 8

typedef struct
{
  const EmberSeries *series;
  EmberRange range;
  const guint8 *threads;
  const guint8 *stacks;
  const guint8 *kept_stacks;
  guint32 object_type;
  const guint32 *keys;
  EmberCost *costs;
} Tally;

static inline gint64
is_selected (const Tally *tally, gsize i)
{
  const EmberSeries *series = tally->series;

  return (tally->threads == NULL || tally->threads[series->thread[i]]) &
         (tally->stacks == NULL || tally->stacks[series->stack[i]]) &
         (tally->kept_stacks == NULL || tally->kept_stacks[series->stack[i]]) &
         (tally->object_type == 0 || series->object_type[i] == tally->object_type);
}

/* The columns are read once, so they are fetched in a way that leaves the costs in the cache.
 * Masking is faster than a branch that a choice of threads would make unpredictable.
 * Returns: where it stopped, a little short of @end. */
static gsize
add_in_batches (Tally tally, gsize first, gsize end)
{
  const gint64 *excess = tally.series->excess;
  const gint64 first_weight = tally.series->first_weight;
  const guint32 *threads = tally.series->thread;

  for (; first + COLUMN_PREFETCH_DISTANCE < end; first += BATCH_LENGTH)
    {
      __builtin_prefetch (&excess[first + COLUMN_PREFETCH_DISTANCE / 2], 0, 0);
      __builtin_prefetch (&tally.keys[first + COLUMN_PREFETCH_DISTANCE], 0, 0);
      if (tally.threads != NULL)
        __builtin_prefetch (&threads[first + COLUMN_PREFETCH_DISTANCE], 0, 0);
#pragma GCC unroll 8
      for (gsize i = first; i < first + BATCH_LENGTH; i++)
        {
          gint64 selected = tally.threads == NULL || tally.threads[threads[i]];

          __builtin_prefetch (&tally.costs[tally.keys[i + PREFETCH_DISTANCE]], 1);
          ember_cost_add (&tally.costs[tally.keys[i]],
                          (EmberCost){ (first_weight + excess[i]) & -selected, selected });
        }
    }
  return first;
}

/* Returns: @end. */
static gsize
add_up (Tally tally, gsize first, gsize end)
{
  EmberCost sum = { 0, (gint64) (end - first) };

  for (gsize i = first; i < end; i++)
    sum.weight += ember_series_weight (tally.series, i);
  ember_cost_add (tally.costs, sum);
  return end;
}

static inline EmberCost *
cost_of (const Tally *tally, gsize i)
{
  return &tally->costs[tally->keys != NULL ? tally->keys[i] : 0];
}

static void
add_whole_samples (Tally tally, gsize first, gsize end)
{
  gboolean takes_every_stack = tally.stacks == NULL && tally.kept_stacks == NULL && tally.object_type == 0;

  if (takes_every_stack && tally.keys != NULL)
    first = add_in_batches (tally, first, end);
  else if (takes_every_stack && tally.threads == NULL)
    first = add_up (tally, first, end);
  for (gsize i = first; i < end; i++)
    {
      gint64 selected = is_selected (&tally, i);

      ember_cost_add (cost_of (&tally, i),
                      (EmberCost){ ember_series_weight (tally.series, i) & -selected, selected });
    }
}

/* Adjacent ranges must add up, so they share the weight, and the one with the sample's time counts it. */
static void
add_cut_samples (const Tally *tally, gsize first, gsize end)
{
  for (gsize i = first; i < end; i++)
    {
      gint64 time = tally->series->time[i];

      if (is_selected (tally, i))
        ember_cost_add (cost_of (tally, i),
                        (EmberCost){ ember_range_overlap (
                                         tally->range, time - ember_series_weight (tally->series, i), time),
                                     time < tally->range.to });
    }
}

void
ember_tally (const EmberSeries *series,
             const EmberQuery *query,
             const guint8 *stacks,
             const guint32 *keys,
             EmberCost *costs)
{
  Tally tally = { series,
                  query->range,
                  ember_query_get_thread_mask (query),
                  stacks,
                  ember_filter_get_stacks (query->filter),
                  series->has_object_types ? query->object_type : 0,
                  keys,
                  costs };
  gint64 reach = series->unit == EMBER_UNIT_TIME ? series->heaviest : 0;
  gsize first = ember_series_find (series, query->range.from);
  gsize first_whole = ember_series_find (series, MIN (query->range.from + reach, query->range.to));
  gsize end_whole = ember_series_find (series, query->range.to);

  if (query->range.from >= query->range.to)
    return;
  add_cut_samples (&tally, first, first_whole);
  add_whole_samples (tally, first_whole, end_whole);
  add_cut_samples (&tally, end_whole, ember_series_find (series, query->range.to + reach));
}
