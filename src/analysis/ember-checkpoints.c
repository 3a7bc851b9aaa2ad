#include "ember-checkpoints.h"

#include "ember-large.h"

/* Each takes 16 bytes a stack, and a range then visits at most this part of the samples. */
#define N_CHECKPOINTS 8
/* With fewer, going through the stacks costs as much as going through the samples. */
#define LEAST_SAMPLES_PER_STACK 4

struct _EmberCheckpoints
{
  guint n_stacks;
  GMutex lock;
  EmberQuery query; /* that they are of; its range is whole */
  gint64 times[N_CHECKPOINTS + 1];
  EmberCost *costs[N_CHECKPOINTS + 1]; /* by stack; NULL until it is needed */
};

EmberCheckpoints *
ember_checkpoints_new (guint n_stacks)
{
  EmberCheckpoints *self = g_new0 (EmberCheckpoints, 1);

  self->n_stacks = n_stacks;
  g_mutex_init (&self->lock);
  return self;
}

static void
forget (EmberCheckpoints *self)
{
  for (guint i = 0; i <= N_CHECKPOINTS; i++)
    g_clear_pointer (&self->costs[i], g_free);
  ember_query_clear (&self->query);
}

void
ember_checkpoints_free (EmberCheckpoints *self)
{
  forget (self);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
tally_between (const EmberSeries *series, EmberQuery query, gint64 from, gint64 to, EmberCost *costs)
{
  query.range = (EmberRange){ from, to };
  ember_tally (series, &query, NULL, series->stack, costs);
}

static void
prepare (EmberCheckpoints *self, const EmberSeries *series, const EmberQuery *query)
{
  EmberQuery whole = { series->name, EMBER_WHOLE_RANGE, query->threads, query->object_type };

  if (self->costs[0] != NULL && ember_query_equal (&whole, &self->query))
    return;
  forget (self);
  self->query = ember_query_copy (&whole);
  self->costs[0] = g_new0 (EmberCost, self->n_stacks);
  self->times[0] = EMBER_OPEN_START;
  self->times[N_CHECKPOINTS] = EMBER_OPEN_END;
  for (guint i = 1; i < N_CHECKPOINTS; i++)
    self->times[i] = series->time[series->length * i / N_CHECKPOINTS];
}

static const EmberCost *
reach (EmberCheckpoints *self, const EmberSeries *series, guint position)
{
  for (guint i = 1; i <= position; i++)
    if (self->costs[i] == NULL)
      {
        self->costs[i] = memcpy (ember_large_new (EmberCost, self->n_stacks), self->costs[i - 1],
                                 self->n_stacks * sizeof (EmberCost));
        tally_between (series, self->query, self->times[i - 1], self->times[i], self->costs[i]);
      }
  return self->costs[position];
}

static guint
find_nearest (const EmberSeries *series, gint64 time)
{
  return (ember_series_find (series, time) * N_CHECKPOINTS + series->length / 2) / series->length;
}

static void
tally_from_checkpoints (EmberCheckpoints *self,
                        const EmberSeries *series,
                        const EmberQuery *query,
                        EmberCost *costs)
{
  guint first = find_nearest (series, query->range.from);
  guint last = find_nearest (series, query->range.to);
  const EmberCost *before = reach (self, series, first);
  const EmberCost *after = reach (self, series, last);

  /* Of the two corrections at each end, one has an empty range. */
  tally_between (series, *query, self->times[first], query->range.from, costs);
  tally_between (series, *query, query->range.to, self->times[last], costs);
  for (guint stack = 0; stack < self->n_stacks; stack++)
    costs[stack] = (EmberCost){ after[stack].weight - before[stack].weight - costs[stack].weight,
                                after[stack].samples - before[stack].samples - costs[stack].samples };
  tally_between (series, *query, query->range.from, self->times[first], costs);
  tally_between (series, *query, self->times[last], query->range.to, costs);
}

void
ember_checkpoints_tally (EmberCheckpoints *self,
                         const EmberSeries *series,
                         const EmberQuery *query,
                         EmberCost *costs)
{
  if (series->length < (gsize) self->n_stacks * LEAST_SAMPLES_PER_STACK ||
      ember_series_find (series, query->range.to) <=
          ember_series_find (series, query->range.from) + series->length / N_CHECKPOINTS)
    {
      ember_tally (series, query, NULL, series->stack, costs);
      return;
    }
  g_mutex_lock (&self->lock);
  prepare (self, series, query);
  tally_from_checkpoints (self, series, query, costs);
  g_mutex_unlock (&self->lock);
}
