#include "ember-profile.h"

#include <string.h>

#include "ember-large.h"
#include "ember-vocabulary.h"

#define PREFETCH_DISTANCE 32

static EmberCost *
copy_costs (const EmberCallTree *tree, const EmberCost *costs)
{
  return memcpy (ember_large_new (EmberCost, tree->n_nodes), costs, tree->n_nodes * sizeof (EmberCost));
}

static EmberCost *
sum_subtrees (const EmberCallTree *tree, const EmberCost *own)
{
  EmberCost *total = copy_costs (tree, own);

  for (guint32 node = tree->n_nodes - 1; node > 0; node--)
    ember_cost_add (&total[tree->parent[node]], total[node]);
  return total;
}

/* Takes over @cost_by_stack. */
static EmberProfile *
weigh (EmberTrace *trace, const EmberQuery *query, GBytes *cost_by_stack)
{
  EmberProfile *self = g_atomic_rc_box_new0 (EmberProfile);
  const EmberCost *costs = g_bytes_get_data (cost_by_stack, NULL);
  EmberCallTree *tree = ember_tree_cache_get (trace->trees, query->shape, query->filter);

  self->trace = ember_trace_ref (trace);
  self->query = ember_query_copy (query);
  self->query.metric = ember_trace_get_metric_name (trace, query);
  self->series = ember_trace_find_metric (trace, self->query.metric);
  self->unit = self->series != NULL ? self->series->unit : ember_metric_describe (self->query.metric).unit;
  self->tree = tree;
  self->cost_by_stack = cost_by_stack;

  self->self = ember_large_new0 (EmberCost, tree->n_nodes);
  for (guint32 stack = 0, n_stacks = trace->index->stacks->len; stack < n_stacks; stack++)
    {
      __builtin_prefetch (&self->self[tree->node_of_stack[MIN (stack + PREFETCH_DISTANCE, n_stacks - 1)]], 1);
      ember_cost_add (&self->self[tree->node_of_stack[stack]], costs[stack]);
    }
  self->total = sum_subtrees (tree, self->self);
  return self;
}

EmberProfile *
ember_profile_new (EmberTrace *trace, const EmberQuery *query)
{
  const EmberSeries *series = ember_trace_find_metric (trace, ember_trace_get_metric_name (trace, query));
  guint n_stacks = trace->index->stacks->len;
  const guint8 *kept = ember_filter_get_stacks (query->filter);
  EmberCost *costs = ember_large_new0 (EmberCost, n_stacks);
  EmberQuery unfiltered = *query;

  /* There are fewer stacks than samples, so the filter comes after the sums. */
  unfiltered.filter = NULL;
  if (series != NULL)
    ember_checkpoints_tally (trace->checkpoints, series, &unfiltered, costs);
  for (guint32 stack = 0; kept != NULL && stack < n_stacks; stack++)
    costs[stack] = kept[stack] ? costs[stack] : (EmberCost){ 0 };
  return weigh (trace, query,
                g_bytes_new_with_free_func (costs, n_stacks * sizeof (EmberCost), g_free, costs));
}

EmberProfile *
ember_profile_reshape (const EmberProfile *self, EmberShape shape)
{
  EmberQuery query = self->query;

  query.shape = shape;
  return weigh (self->trace, &query, g_bytes_ref (self->cost_by_stack));
}

EmberProfile *
ember_profile_new_compared (GPtrArray *runs,
                            EmberCallTree *tree,
                            const EmberCost *const costs[],
                            const EmberScales *scales,
                            EmberSide side)
{
  const EmberProfile *first = g_ptr_array_index (runs, 0);
  EmberProfile profile = {
    ember_trace_ref (first->trace),
    ember_query_copy (&first->query),
    first->series,
    first->unit,
    ember_call_tree_ref (tree),
    .self = copy_costs (tree, costs[side]),
    .total = sum_subtrees (tree, costs[side]),
    .other_self = copy_costs (tree, costs[!side]),
    .other_total = sum_subtrees (tree, costs[!side]),
    .side = side,
    .scales = *scales,
    .runs = g_ptr_array_ref (runs),
    .cost_by_stack = g_bytes_ref (first->cost_by_stack),
  };

  return g_atomic_rc_box_dup (sizeof profile, &profile);
}

EmberChange
ember_profile_judge (const EmberProfile *self, EmberCost cost, EmberCost other)
{
  EmberCost costs[EMBER_N_SIDES];

  costs[self->side] = cost;
  costs[!self->side] = other;
  return ember_change_judge (&self->scales, costs[EMBER_BASELINE], costs[EMBER_CURRENT]);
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
  g_free (self->other_self);
  g_free (self->other_total);
  g_clear_pointer (&self->runs, g_ptr_array_unref);
  g_bytes_unref (self->cost_by_stack);
  ember_call_tree_unref (self->tree);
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

gboolean
ember_profiles_are_alike (const EmberProfile *a, const EmberProfile *b)
{
  /* Each comparison merges a tree of its own. */
  if (ember_profile_is_compared (a) && ember_profile_is_compared (b))
    {
      a = g_ptr_array_index (a->runs, 0);
      b = g_ptr_array_index (b->runs, 0);
    }
  return a->tree == b->tree && a->series == b->series;
}
