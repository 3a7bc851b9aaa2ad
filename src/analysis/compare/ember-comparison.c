#include "compare/ember-comparison.h"

#include <glib/gi18n.h>

#include "compare/ember-symbol-match.h"
#include "ember-error.h"
#include "ember-query-terms.h"
#include "ember-span-list.h"
#include "ember-vocabulary.h"

static gint64
duration_of (const EmberProfile *profile)
{
  EmberRange range = ember_trace_clamp (profile->trace, profile->query.range);

  return profile->trace->index->facts.is_untimed ? 0 : range.to - range.from;
}

/* A request's work moves between threads, so all requests of the range count. */
static guint
count_requests (const EmberProfile *profile)
{
  g_autoptr (GPtrArray) requests =
      ember_spans_select (profile->trace, &(EmberQuery){ .range = profile->query.range },
                          EMBER_KIND (EMBER_SPAN_REQUEST), EMBER_SPANS_STARTING);

  return requests->len;
}

double
ember_basis_get_divisor (EmberBasis basis, EmberSide side, const EmberProfile *profile)
{
  switch (basis.per)
    {
    case EMBER_PER_SECOND:
      return (double) duration_of (profile) / EMBER_SECOND;
    case EMBER_PER_SHARE:
      return (double) MAX (profile->total[0].weight, 1);
    case EMBER_PER_REQUEST:
      return count_requests (profile);
    case EMBER_PER_OPERATION:
      return basis.operations[side];
    default:
      return 1;
    }
}

static EmberPer
choose_default (GPtrArray *const profiles[])
{
  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    for (guint i = 0; i < profiles[side]->len; i++)
      if (count_requests (g_ptr_array_index (profiles[side], i)) == 0)
        return EMBER_PER_NONE;
  return EMBER_PER_REQUEST;
}

static gboolean
refuse_metric (const EmberProfile *profile, const EmberProfile *other, EmberSide side, GError **error)
{
  g_autoptr (GString) shared = g_string_new (NULL);

  for (guint i = 0; i < profile->trace->metrics->len; i++)
    {
      const EmberSeries *series = g_ptr_array_index (profile->trace->metrics, i);

      if (ember_trace_find_metric (other->trace, series->name) != NULL)
        g_string_append_printf (shared, "%s%s", shared->len > 0 ? ", " : "", series->name);
    }
  g_set_error (
      error, EMBER_ERROR, EMBER_ERROR_USAGE,
      /* Translators: a metric such as "CPU time", and then a list of metrics. */
      side == EMBER_BASELINE
          ? _ ("%s cannot be compared: the baseline did not record it. Metrics on both sides: %s.")
          : _ ("%s cannot be compared: the current trace did not record it. Metrics on both sides: %s."),
      ember_metric_describe (profile->query.metric).label, shared->len > 0 ? shared->str : _ ("none"));
  return FALSE;
}

static gboolean
check_run (const EmberComparedRun *run,
           const EmberProfile *other,
           EmberSide side,
           EmberPer per,
           GError **error)
{
  const char *reason = NULL;

  if (run->profile->series == NULL)
    return refuse_metric (run->profile, other, side, error);
  if (other->series != NULL && run->profile->unit != other->unit)
    reason = _ ("The two sides measure this metric in different units, so it cannot be compared.");
  else if (run->divisor == 0 && per == EMBER_PER_REQUEST)
    reason = side == EMBER_BASELINE
                 ? _ ("Costs cannot be per request: the baseline holds no requests.")
                 : _ ("Costs cannot be per request: the current selection holds no requests.");
  else if (run->divisor == 0)
    reason = _ ("Costs cannot be per second: one side has no timestamps, or an empty range.");

  if (reason != NULL)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, reason);
  return reason == NULL;
}

static void
run_clear (gpointer data)
{
  EmberComparedRun *run = data;

  ember_profile_unref (run->profile);
  g_free (run->symbols);
}

static gboolean
add_runs (EmberComparison *self, GPtrArray *const profiles[], EmberSide side, GError **error)
{
  for (guint i = 0; i < profiles[side]->len; i++)
    {
      EmberProfile *profile = g_ptr_array_index (profiles[side], i);
      EmberComparedRun run = { ember_profile_ref (profile),
                               ember_basis_get_divisor (self->basis, side, profile) };

      g_array_append_val (self->runs[side], run);
      if (!check_run (&run, g_ptr_array_index (profiles[!side], 0), side, self->basis.per, error))
        return FALSE;
      self->scales.sides[side].divisor += run.divisor;
      self->scales.sides[side].is_summed |= profile->trace->index->facts.is_summed != 0;
    }
  return TRUE;
}

/* The runtime's sampler ticks for all threads at once, so its rate is that of the whole trace.
 * Returns: no cost for a metric that comes from elsewhere. */
static EmberCost
sum_ticks (const GArray *runs, const char *metric)
{
  EmberCost sum = { 0 };

  for (guint i = 0; i < runs->len && (g_strcmp0 (metric, "active") == 0 || g_strcmp0 (metric, "wall") == 0);
       i++)
    {
      const EmberSeries *wall =
          ember_trace_find_metric (g_array_index (runs, EmberComparedRun, i).profile->trace, "wall");

      if (wall != NULL)
        ember_cost_add (&sum, (EmberCost){ wall->sum, (gint64) wall->length });
    }
  return sum;
}

void
ember_scales_calibrate (EmberScales *self,
                        const EmberComparison *comparison,
                        const char *metric,
                        const EmberCost totals[EMBER_N_SIDES])
{
  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    {
      EmberScale *scale = &self->sides[side];
      EmberCost ticks = sum_ticks (comparison->runs[side], metric);
      EmberCost total = ticks.weight > 0 ? ticks : totals[totals[side].weight > 0 ? side : !side];

      scale->resolution = (double) MAX (total.weight, 1) / (double) MAX (total.samples, 1);
      if (scale->is_summed && self->unit == EMBER_UNIT_COUNT)
        scale->resolution = 1;
    }
}

/* Returns: (transfer full): the draft's node for each of the run's. With @is_whole, also for those without a
 * cost. */
static guint32 *
merge_run (EmberTreeDraft *draft, const EmberComparedRun *run, gboolean is_whole)
{
  const EmberCallTree *tree = run->profile->tree;
  guint32 *nodes = g_new0 (guint32, tree->n_nodes);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    if (is_whole || !ember_cost_is_zero (run->profile->total[node]))
      nodes[node] =
          ember_tree_draft_intern (draft, nodes[tree->parent[node]], run->symbols[tree->symbol[node]]);
  return nodes;
}

static void
match_run (EmberComparedRun *run, EmberSymbolTable *symbols, const EmberSymbolTable *origin)
{
  if (run->profile->tree->symbols == origin)
    run->symbols = g_memdup2 (origin->symbol_of_function, origin->n_functions * sizeof (guint32));
  else
    run->symbols = ember_symbols_match (symbols, run->profile->tree->symbols);
}

/* Fills @nodes with the tree's node for each node of each run. Returns: (transfer full) */
static EmberCallTree *
merge_trees (EmberComparison *self, GPtrArray *const nodes[])
{
  const EmberProfile *first = ember_comparison_run (self, EMBER_CURRENT, 0)->profile;
  g_autoptr (EmberSymbolTable) symbols = ember_symbol_table_copy (first->tree->symbols);
  g_autofree guint32 *numbers = NULL;
  EmberTreeDraft draft = { 0 };
  EmberCallTree *tree;

  for (int side = EMBER_CURRENT; side >= EMBER_BASELINE; side--)
    for (guint i = 0; i < self->runs[side]->len; i++)
      {
        EmberComparedRun *run = &g_array_index (self->runs[side], EmberComparedRun, i);

        match_run (run, symbols, first->tree->symbols);
        g_ptr_array_add (nodes[side], merge_run (&draft, run, run->profile == first));
      }
  tree = ember_tree_draft_finish (&draft, symbols, &numbers);

  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    for (guint i = 0; i < nodes[side]->len; i++)
      {
        guint32 *of_run = g_ptr_array_index (nodes[side], i);

        for (guint32 node = 0; node < ember_comparison_run (self, side, i)->profile->tree->n_nodes; node++)
          of_run[node] = numbers[of_run[node]];
      }
  tree->node_of_stack = g_new (guint32, first->trace->index->stacks->len);
  for (guint32 stack = 0; stack < first->trace->index->stacks->len; stack++)
    tree->node_of_stack[stack] =
        ((const guint32 *) g_ptr_array_index (nodes[EMBER_CURRENT], 0))[first->tree->node_of_stack[stack]];
  return tree;
}

/* Returns: (transfer full): each node's own cost, over all runs of @side. */
static EmberCost *
sum_side (const EmberComparison *self,
          EmberSide side,
          const GPtrArray *nodes,
          guint32 n_nodes,
          EmberCost *total)
{
  EmberCost *costs = g_new0 (EmberCost, n_nodes);

  for (guint i = 0; i < nodes->len; i++)
    {
      const EmberProfile *profile = ember_comparison_run (self, side, i)->profile;
      const guint32 *of_run = g_ptr_array_index (nodes, i);

      for (guint32 node = 0; node < profile->tree->n_nodes; node++)
        ember_cost_add (&costs[of_run[node]], profile->self[node]);
      ember_cost_add (total, profile->total[0]);
    }
  return costs;
}

static guint
count_symbols_with_cost (const EmberCallTree *tree, const EmberCost *before, const EmberCost *after)
{
  g_autofree guint8 *is_counted = g_malloc0 (tree->symbols->symbols->len);
  g_autofree guint8 *has_cost = g_malloc0 (tree->n_nodes);
  guint count = 0;

  for (guint32 node = tree->n_nodes - 1; node > 0; node--)
    if (has_cost[node] || !ember_cost_is_zero (before[node]) || !ember_cost_is_zero (after[node]))
      {
        count += !is_counted[tree->symbol[node]];
        is_counted[tree->symbol[node]] = has_cost[tree->parent[node]] = TRUE;
      }
  return count;
}

static void
weigh_sides (EmberComparison *self)
{
  g_autoptr (GPtrArray) nodes_before = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) nodes_after = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (EmberCallTree) tree = merge_trees (self, (GPtrArray *[]){ nodes_before, nodes_after });
  EmberCost totals[EMBER_N_SIDES] = { 0 };
  g_autofree EmberCost *before =
      sum_side (self, EMBER_BASELINE, nodes_before, tree->n_nodes, &totals[EMBER_BASELINE]);
  g_autofree EmberCost *after =
      sum_side (self, EMBER_CURRENT, nodes_after, tree->n_nodes, &totals[EMBER_CURRENT]);
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  ember_scales_calibrate (&self->scales, self,
                          ember_comparison_run (self, EMBER_CURRENT, 0)->profile->query.metric, totals);
  self->scales.n_tests = count_symbols_with_cost (tree, before, after);
  for (int side = EMBER_CURRENT; side >= EMBER_BASELINE; side--)
    for (guint i = 0; i < self->runs[side]->len; i++)
      g_ptr_array_add (runs, ember_profile_ref (ember_comparison_run (self, side, i)->profile));
  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    self->profiles[side] =
        ember_profile_new_compared (runs, tree, (const EmberCost *[]){ before, after }, &self->scales, side);
}

EmberComparison *
ember_comparison_new (GPtrArray *before, GPtrArray *after, EmberBasis basis, GError **error)
{
  g_autoptr (EmberComparison) self = g_atomic_rc_box_new0 (EmberComparison);
  GPtrArray *const profiles[] = { before, after };

  self->basis = basis;
  self->basis.per = basis.per == EMBER_PER_DEFAULT ? choose_default (profiles) : basis.per;
  self->scales =
      (EmberScales){ self->basis.per, ((const EmberProfile *) g_ptr_array_index (after, 0))->unit };
  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    {
      self->runs[side] = g_array_new (FALSE, FALSE, sizeof (EmberComparedRun));
      g_array_set_clear_func (self->runs[side], run_clear);
      if (!add_runs (self, profiles, side, error))
        return NULL;
    }
  weigh_sides (self);
  return g_steal_pointer (&self);
}

static gboolean
add_profiles (GPtrArray *profiles,
              const EmberProfile *model,
              GPtrArray *traces,
              const char *terms,
              GError **error)
{
  for (guint i = 0; traces != NULL && i < traces->len; i++)
    {
      g_auto (EmberQuery) query = EMBER_QUERY_INIT;

      if (!ember_query_translate (&model->query, model->trace, g_ptr_array_index (traces, i), terms, &query,
                                  error))
        return FALSE;
      g_ptr_array_add (profiles, ember_profile_new (g_ptr_array_index (traces, i), &query));
    }
  return TRUE;
}

EmberComparison *
ember_compare (EmberProfile *current, GPtrArray *other_runs, const EmberBaseline *baseline, GError **error)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autofree char *range =
      ember_query_dup_terms (current->trace, &(EmberQuery){ .range = current->query.range });

  g_ptr_array_add (after, ember_profile_ref (current));
  if (!add_profiles (before, current, baseline->runs, baseline->terms, error) ||
      !add_profiles (after, current, other_runs, range, error))
    return NULL;
  return ember_comparison_new (before, after, baseline->basis, error);
}

EmberComparison *
ember_comparison_reshape (const EmberComparison *self, EmberShape shape)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    for (guint i = 0; i < self->runs[side]->len; i++)
      g_ptr_array_add (side == EMBER_BASELINE ? before : after,
                       ember_profile_reshape (ember_comparison_run (self, side, i)->profile, shape));
  return ember_comparison_new (before, after, self->basis, NULL);
}

EmberComparison *
ember_comparison_ref (EmberComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
comparison_clear (gpointer data)
{
  EmberComparison *self = data;

  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    {
      g_clear_pointer (&self->profiles[side], ember_profile_unref);
      g_clear_pointer (&self->runs[side], g_array_unref);
    }
}

void
ember_comparison_unref (EmberComparison *self)
{
  g_atomic_rc_box_release_full (self, comparison_clear);
}

gint64
ember_comparison_get_duration (const EmberComparison *self, EmberSide side)
{
  gint64 mean = 0;

  for (guint i = 0; i < self->runs[side]->len; i++)
    mean += duration_of (ember_comparison_run (self, side, i)->profile) / self->runs[side]->len;
  return mean;
}
