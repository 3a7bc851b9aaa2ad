#include "ember-method-report.h"

typedef struct
{
  EmberCost *costs;
  guint32 *counted_until;
} Neighbours;

static void
count_once (Neighbours *neighbours, guint32 symbol, const EmberProfile *profile, guint32 node)
{
  if (node < neighbours->counted_until[symbol])
    return;
  ember_cost_add (&neighbours->costs[symbol], profile->total[node]);
  neighbours->counted_until[symbol] = profile->tree->end[node];
}

static void
find_neighbours (EmberMethodReport *self)
{
  const EmberProfile *profile = self->profile;
  const EmberCallTree *tree = profile->tree;
  gsize n_symbols = tree->symbols->symbols->len;
  g_autofree EmberCost *costs = g_new0 (EmberCost, n_symbols * 2);
  g_autofree guint32 *counted_until = g_new0 (guint32, n_symbols * 2);
  Neighbours callers = { costs, counted_until };
  Neighbours callees = { costs + n_symbols, counted_until + n_symbols };

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      guint32 caller = tree->symbol[tree->parent[node]];

      if (tree->symbol[node] == self->symbol)
        {
          ember_cost_add (&self->self, profile->self[node]);
          count_once (&callers, caller, profile, node);
        }
      if (caller == self->symbol)
        count_once (&callees, tree->symbol[node], profile, node);
    }
  self->callers = ember_hot_spots_of_costs (profile, callers.costs);
  self->callees = ember_hot_spots_of_costs (profile, callees.costs);
}

/* Returns: (transfer full): a byte for each stack, 1 if the symbol is on it. */
static guint8 *
mark_stacks (EmberMethodReport *self)
{
  const EmberCallTree *tree = self->profile->tree;
  const EmberIndex *index = self->profile->trace->index;
  g_autofree guint8 *nodes = g_malloc0 (tree->n_nodes);
  const EmberCost *costs = g_bytes_get_data (self->profile->cost_by_stack, NULL);
  guint8 *stacks = g_malloc0 (index->stacks->len);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    nodes[node] = tree->symbol[node] == self->symbol || nodes[tree->parent[node]];
  for (guint32 stack = 1; stack < index->stacks->len; stack++)
    {
      guint32 node = tree->node_of_stack[stack];

      stacks[stack] = nodes[node];
      if (tree->symbol[node] == self->symbol && !ember_cost_is_zero (costs[stack]) &&
          ember_index_function (index, ember_index_stack (index, stack)->function)->role ==
              EMBER_ROLE_SAFE_POINT)
        self->has_safe_points = TRUE;
    }
  return stacks;
}

static void
find_threads (EmberMethodReport *self, const guint8 *stacks)
{
  const EmberProfile *profile = self->profile;
  const EmberIndex *index = profile->trace->index;
  g_autofree EmberCost *costs = g_new0 (EmberCost, index->threads->len);

  ember_tally (profile->series, &profile->query, stacks, profile->series->thread, costs);
  for (guint32 id = 0; id < index->threads->len; id++)
    {
      const char *name = ember_index_thread (index, id)->name;

      ember_cost_add (&self->total, costs[id]);
      if (!ember_cost_is_zero (costs[id]))
        g_array_append_vals (self->threads, &(EmberHotSpot){ id, name, name, costs[id], costs[id] }, 1);
    }
  ember_hot_spots_sort (self->threads, EMBER_SORT_TOTAL);
}

static void
find_occurrences (EmberMethodReport *self, const guint8 *stacks)
{
  const EmberSeries *series = self->profile->series;

  for (gsize i = 0; i < series->length; i++)
    if (stacks[series->stack[i]] &&
        ember_query_selects (&self->profile->query, series->thread[i], series->stack[i]))
      ember_density_add (self->occurrences,
                         series->time[i] -
                             (series->unit == EMBER_UNIT_TIME ? ember_series_weight (series, i) : 0),
                         series->time[i], (double) ember_series_weight (series, i));
}

static void
find_changes (EmberMethodReport *self)
{
  const EmberProfile *profile = self->profile;
  EmberCost other_self = { 0 };
  EmberCost other_total = { 0 };
  guint32 counted_until = 0;

  for (guint32 node = 1; node < profile->tree->n_nodes; node++)
    {
      if (profile->tree->symbol[node] != self->symbol)
        continue;
      ember_cost_add (&other_self, profile->other_self[node]);
      if (node < counted_until)
        continue;
      ember_cost_add (&other_total, profile->other_total[node]);
      counted_until = profile->tree->end[node];
    }
  self->self_change = ember_profile_judge (profile, self->self, other_self);
  self->total_change = ember_profile_judge (profile, self->total, other_total);
}

EmberMethodReport *
ember_method_report_new (EmberProfile *profile, guint32 symbol)
{
  EmberMethodReport *self = g_new0 (EmberMethodReport, 1);

  self->profile = ember_profile_ref (profile);
  self->symbol = symbol;
  self->threads = g_array_new (FALSE, FALSE, sizeof (EmberHotSpot));
  self->occurrences = ember_density_new (profile->trace->index->facts.end);
  find_neighbours (self);
  if (profile->series != NULL)
    {
      g_autofree guint8 *stacks = mark_stacks (self);

      find_threads (self, stacks);
      find_occurrences (self, stacks);
    }
  if (ember_profile_is_compared (profile))
    find_changes (self);
  ember_density_seal (self->occurrences);
  return self;
}

void
ember_method_report_free (EmberMethodReport *self)
{
  g_array_unref (self->callers);
  g_array_unref (self->callees);
  g_array_unref (self->threads);
  ember_density_free (self->occurrences);
  ember_profile_unref (self->profile);
  g_free (self);
}
