#include "ember-profile.h"

#include <string.h>
#include <sys/mman.h>

#include "ember-vocabulary.h"

/* With a million stacks the costs do not fit the processor's cache, and waiting for them is most
 * of the work. */
#define PREFETCH_DISTANCE 96
#define COLUMN_PREFETCH_DISTANCE 512
#define BATCH_LENGTH 8
#define HUGE_PAGE_SIZE (2 << 20)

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
  const gint64 *weights = tally.series->weight;
  const guint32 *threads = tally.series->thread;

  for (; first + COLUMN_PREFETCH_DISTANCE < end; first += BATCH_LENGTH)
    {
      __builtin_prefetch (&weights[first + COLUMN_PREFETCH_DISTANCE / 2], 0, 0);
      __builtin_prefetch (&tally.keys[first + COLUMN_PREFETCH_DISTANCE], 0, 0);
      if (tally.threads != NULL)
        __builtin_prefetch (&threads[first + COLUMN_PREFETCH_DISTANCE], 0, 0);
#pragma GCC unroll 8
      for (gsize i = first; i < first + BATCH_LENGTH; i++)
        {
          gint64 selected = tally.threads == NULL || tally.threads[threads[i]];

          __builtin_prefetch (&tally.costs[tally.keys[i + PREFETCH_DISTANCE]], 1);
          ember_cost_add (&tally.costs[tally.keys[i]], (EmberCost){ weights[i] & -selected, selected });
        }
    }
  return first;
}

static void
add_whole_samples (Tally tally, gsize first, gsize end)
{
  if (tally.stacks == NULL && tally.kept_stacks == NULL && tally.object_type == 0)
    first = add_in_batches (tally, first, end);
  for (gsize i = first; i < end; i++)
    {
      gint64 selected = is_selected (&tally, i);

      ember_cost_add (&tally.costs[tally.keys[i]],
                      (EmberCost){ tally.series->weight[i] & -selected, selected });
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

/* With ordinary pages, faulting a large array in and finding its pages cost more than the sums.
 * Returns: (transfer full): zeros, to be freed with g_aligned_free(). */
static EmberCost *
costs_new (gsize length)
{
  gsize size = length * sizeof (EmberCost);
  gsize alignment = size >= HUGE_PAGE_SIZE ? HUGE_PAGE_SIZE : sizeof (EmberCost);
  gsize n_blocks = (size + alignment - 1) / alignment;
  EmberCost *costs = g_aligned_alloc (n_blocks, alignment, alignment);

  if (alignment == HUGE_PAGE_SIZE)
    madvise (costs, n_blocks * alignment, MADV_HUGEPAGE);
  return memset (costs, 0, size);
}

static EmberCost *
copy_costs (const EmberCallTree *tree, const EmberCost *costs)
{
  return memcpy (costs_new (tree->n_nodes), costs, tree->n_nodes * sizeof (EmberCost));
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

  self->self = costs_new (tree->n_nodes);
  for (guint32 stack = 0; stack < trace->index->stacks->len; stack++)
    ember_cost_add (&self->self[tree->node_of_stack[stack]], costs[stack]);
  self->total = sum_subtrees (tree, self->self);
  return self;
}

static void
tally_outside (const EmberSeries *series, EmberQuery query, EmberCost *costs)
{
  EmberRange inside = query.range;

  query.range = (EmberRange){ EMBER_OPEN_START, inside.from };
  ember_tally (series, &query, NULL, series->stack, costs);
  query.range = (EmberRange){ inside.to, EMBER_OPEN_END };
  ember_tally (series, &query, NULL, series->stack, costs);
}

/* Adjacent ranges add up, so a long range is the whole less the rest. The whole stays the same
 * throughout a drag, which therefore never visits more than half of the samples. */
static void
tally_long_range (EmberTrace *trace, const EmberSeries *series, const EmberQuery *query, EmberCost *costs)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&trace->whole_lock);
  EmberQuery whole = { series->name, EMBER_WHOLE_RANGE, query->threads, query->object_type };
  guint n_stacks = trace->index->stacks->len;
  EmberCost *whole_costs = trace->whole_costs;

  if (whole_costs != NULL && ember_query_equal (&whole, &trace->whole_query))
    {
      tally_outside (series, *query, costs);
      for (guint32 stack = 0; stack < n_stacks; stack++)
        costs[stack] = (EmberCost){ whole_costs[stack].weight - costs[stack].weight,
                                    whole_costs[stack].samples - costs[stack].samples };
      return;
    }

  if (whole_costs == NULL)
    trace->whole_costs = whole_costs = costs_new (n_stacks);
  ember_query_clear (&trace->whole_query);
  trace->whole_query = ember_query_copy (&whole);
  ember_tally (series, query, NULL, series->stack, costs);
  tally_outside (series, *query, memcpy (whole_costs, costs, n_stacks * sizeof (EmberCost)));
}

static gboolean
holds_most_samples (const EmberSeries *series, EmberRange range)
{
  return ember_series_find (series, range.to) > ember_series_find (series, range.from) + series->length / 2;
}

EmberProfile *
ember_profile_new (EmberTrace *trace, const EmberQuery *query)
{
  const EmberSeries *series = ember_trace_find_metric (trace, ember_trace_get_metric_name (trace, query));
  guint n_stacks = trace->index->stacks->len;
  const guint8 *kept = ember_filter_get_stacks (query->filter);
  EmberCost *costs = costs_new (n_stacks);
  EmberQuery unfiltered = *query;

  /* There are fewer stacks than samples, so the filter comes after the sums. */
  unfiltered.filter = NULL;
  if (series != NULL && holds_most_samples (series, query->range))
    tally_long_range (trace, series, &unfiltered, costs);
  else if (series != NULL)
    ember_tally (series, &unfiltered, NULL, series->stack, costs);
  for (guint32 stack = 0; kept != NULL && stack < n_stacks; stack++)
    costs[stack] = kept[stack] ? costs[stack] : (EmberCost){ 0 };
  return weigh (trace, query,
                g_bytes_new_with_free_func (costs, n_stacks * sizeof (EmberCost), g_aligned_free, costs));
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

  g_aligned_free (self->self);
  g_aligned_free (self->total);
  g_aligned_free (self->other_self);
  g_aligned_free (self->other_total);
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
