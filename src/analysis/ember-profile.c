#include "ember-profile.h"

#include "ember-vocabulary.h"

/* With a million stacks the costs do not fit the processor's cache, and waiting for them is most
 * of the work. */
#define PREFETCH_DISTANCE 32

typedef struct
{
  const EmberSeries *series;
  EmberRange range;
  const guint8 *threads;
  const guint8 *stacks;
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
         (tally->object_type == 0 || series->object_type[i] == tally->object_type);
}

/* Multiplying is faster than a branch that a choice of threads would make unpredictable. */
static void
add_whole_samples (Tally tally, gsize first, gsize end)
{
  const gint64 *weights = tally.series->weight;

  for (gsize i = first; i < end; i++)
    {
      gint64 selected = is_selected (&tally, i);

      __builtin_prefetch (&tally.costs[tally.keys[MIN (i + PREFETCH_DISTANCE, end - 1)]], 1);
      ember_cost_add (&tally.costs[tally.keys[i]], (EmberCost){ weights[i] * selected, selected });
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
        ember_cost_add (
            &tally->costs[tally->keys[i]],
            (EmberCost){ ember_range_overlap (tally->range, time - tally->series->weight[i], time),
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

/* Takes over @cost_by_stack. */
static EmberProfile *
weigh (EmberTrace *trace, const EmberQuery *query, GBytes *cost_by_stack)
{
  EmberProfile *self = g_atomic_rc_box_new0 (EmberProfile);
  const EmberCost *costs = g_bytes_get_data (cost_by_stack, NULL);
  const EmberCallTree *tree = ember_trace_get_tree (trace, query->shape);

  self->trace = ember_trace_ref (trace);
  self->query = ember_query_copy (query);
  self->query.metric = ember_trace_get_metric_name (trace, query);
  self->series = ember_trace_find_metric (trace, self->query.metric);
  self->unit = self->series != NULL ? self->series->unit : ember_metric_describe (self->query.metric).unit;
  self->tree = tree;
  self->cost_by_stack = cost_by_stack;

  self->self = g_new0 (EmberCost, tree->n_nodes);
  for (guint32 stack = 0; stack < trace->index->stacks->len; stack++)
    ember_cost_add (&self->self[tree->node_of_stack[stack]], costs[stack]);
  self->total = g_memdup2 (self->self, tree->n_nodes * sizeof (EmberCost));
  for (guint32 node = tree->n_nodes - 1; node > 0; node--)
    ember_cost_add (&self->total[tree->parent[node]], self->total[node]);
  return self;
}

EmberProfile *
ember_profile_new (EmberTrace *trace, const EmberQuery *query)
{
  const EmberSeries *series = ember_trace_find_metric (trace, ember_trace_get_metric_name (trace, query));
  guint n_stacks = trace->index->stacks->len;
  EmberCost *costs = g_new0 (EmberCost, n_stacks);

  if (series != NULL)
    ember_tally (series, query, NULL, series->stack, costs);
  return weigh (trace, query, g_bytes_new_take (costs, n_stacks * sizeof (EmberCost)));
}

EmberProfile *
ember_profile_reshape (const EmberProfile *self, EmberShape shape)
{
  EmberQuery query = self->query;

  query.shape = shape;
  return weigh (self->trace, &query, g_bytes_ref (self->cost_by_stack));
}

EmberProfile *
ember_profile_ref (EmberProfile *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
profile_clear (gpointer data)
{
  EmberProfile *self = data;

  g_free (self->self);
  g_free (self->total);
  g_bytes_unref (self->cost_by_stack);
  ember_query_clear (&self->query);
  ember_trace_unref (self->trace);
}

void
ember_profile_unref (EmberProfile *self)
{
  g_atomic_rc_box_release_full (self, profile_clear);
}

double
ember_profile_share (const EmberProfile *self, gint64 weight)
{
  return self->total[0].weight > 0 ? (double) weight / (double) self->total[0].weight : 0;
}

EmberCost
ember_profile_measure (const EmberProfile *self, const guint8 *symbols)
{
  const EmberCallTree *tree = self->tree;
  EmberCost cost = { 0 };

  for (guint32 node = 1; node < tree->n_nodes; node++)
    if (symbols[tree->symbol[node]])
      {
        ember_cost_add (&cost, self->total[node]);
        node = tree->end[node] - 1;
      }
  return cost;
}

guint32
ember_profile_find_heaviest (const EmberProfile *self, guint32 symbol)
{
  guint32 heaviest = 0;

  for (guint32 node = 1; node < self->tree->n_nodes; node++)
    if (self->tree->symbol[node] == symbol &&
        self->total[node].weight > (heaviest != 0 ? self->total[heaviest].weight : 0))
      heaviest = node;
  return heaviest;
}
