#include "ember-summary.h"

#include <glib/gi18n.h>

#include "ember-filter.h"
#include "ember-format.h"
#include "ember-outline.h"
#include "findings/ember-counters.h"

#define N_OWN_METHODS 8
#define N_HEAP_TYPES 8
#define N_COUNTERS 12

static void
find_main_callee (const EmberProfile *folded, EmberOwnMethod *own)
{
  const EmberCallTree *tree = folded->tree;
  g_autofree gint64 *weights = g_new0 (gint64, tree->symbols->symbols->len);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      guint32 symbol = tree->symbol[node];

      if (tree->symbol[tree->parent[node]] != own->method.id ||
          ember_profile_symbol (folded, symbol)->owner == EMBER_OWNER_MINE)
        continue;
      weights[symbol] += folded->self[node].weight;
      if (weights[symbol] > own->callee_weight)
        {
          own->callee = symbol;
          own->callee_weight = weights[symbol];
        }
    }
}

static void
list_own_methods (EmberSummary *self, const EmberProfile *folded)
{
  g_autoptr (GArray) hot_spots = ember_hot_spots_of_symbols (self->profile, EMBER_SORT_SELF);

  for (guint i = 0; i < MIN (hot_spots->len, N_OWN_METHODS); i++)
    {
      EmberOwnMethod own = { g_array_index (hot_spots, EmberHotSpot, i) };

      if (own.method.self.weight == 0)
        break;
      find_main_callee (folded, &own);
      g_array_append_val (self->own_methods, own);
    }
}

static void
trace_hot_path (EmberSummary *self, EmberProfile *profile)
{
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, FALSE);

  for (const EmberBranch *branch = ember_outline_follow_hot_path (outline, ember_outline_get_root (outline));
       branch->depth > 0; branch = branch->parent)
    {
      const EmberSymbol *symbol = ember_profile_symbol (profile, branch->symbol);

      g_array_prepend_vals (
          self->hot_path,
          &(EmberHotSpot){ branch->symbol, symbol->name, symbol->label, branch->self, branch->total }, 1);
    }
}

static int
compare_retainers (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const EmberRetainer *) a)->retained;
  gint64 second = ((const EmberRetainer *) b)->retained;

  return (second > first) - (second < first);
}

static void
list_heap_types (EmberSummary *self, EmberTrace *trace, const EmberFilter *filter)
{
  g_autoptr (EmberHeap) heap = ember_heap_cache_get (trace->heaps, self->snapshot, NULL, NULL);

  for (guint32 id = 1; heap != NULL && id < self->snapshot->types->len; id++)
    {
      EmberRetainer retainer = { ember_heap_snapshot_type (self->snapshot, id), heap->type_retained[id] };

      if (retainer.type->root == EMBER_ROOT_NONE && retainer.retained > 0 &&
          ember_filter_keeps_symbol (filter, &retainer.type->symbol))
        g_array_append_val (self->heap_types, retainer);
    }
  g_array_sort (self->heap_types, compare_retainers);
  g_array_set_size (self->heap_types, MIN (self->heap_types->len, N_HEAP_TYPES));
}

static void
add_counter (GArray *figures, const EmberCounter *counter, EmberRange range)
{
  EmberReading reading = ember_counter_read (counter, range);
  g_autofree char *highest = ember_format_measure (reading.highest, counter->unit);
  g_autofree char *last = ember_format_measure (reading.last, counter->unit);
  EmberOverviewLine line = { counter->label, .is_recorded = TRUE, .kind = EMBER_N_SPAN_KINDS };

  line.value = reading.n_points > 0 ? ember_format_measure (reading.mean, counter->unit) : g_strdup ("–");
  line.detail = reading.n_points > 0 ? g_strdup_printf (_ ("on average; at most %s, last %s"), highest, last)
                                     : g_strdup (_ ("no readings in this range"));
  g_array_append_val (figures, line);
}

/* Those that the rules read say the most, and come first. */
static void
list_counters (GArray *figures, const EmberIndex *index, EmberRange range)
{
  for (int wants_signals = TRUE; wants_signals >= FALSE; wants_signals--)
    for (guint32 id = 1; id < index->counters->len && figures->len < N_COUNTERS; id++)
      if (ember_counter_is_signal (ember_index_counter (index, id)) == wants_signals)
        add_counter (figures, ember_index_counter (index, id), range);
}

static void
list_figures (EmberSummary *self, const EmberTrace *trace, EmberRange range)
{
  const EmberIndex *index = trace->index;

  self->figures = ember_overview_of_scorecard (trace, &self->scorecard);
  self->has_counter_figures = trace->metrics->len == 0 && index->facts.recorded_spans == 0;
  /* A file without events is not of a kind that could have had these. */
  if (index->event_types->len <= 1 || self->has_counter_figures)
    for (guint i = self->figures->len; i-- > 0;)
      if (!g_array_index (self->figures, EmberOverviewLine, i).is_recorded)
        g_array_remove_index (self->figures, i);
  if (self->has_counter_figures)
    list_counters (self->figures, index, range);
}

EmberSummary *
ember_summary_new (const EmberProfile *profile)
{
  EmberSummary *self = g_new0 (EmberSummary, 1);
  g_autoptr (EmberProfile) folded =
      ember_profile_reshape (profile, (EmberShape){ .frames = EMBER_FRAMES_FOLDED });
  const EmberQuery *query = &profile->query;
  const GPtrArray *snapshots = profile->trace->index->heaps;

  self->profile = ember_profile_reshape (profile, (EmberShape){ .frames = EMBER_FRAMES_MINE });
  self->own_methods = g_array_new (FALSE, FALSE, sizeof (EmberOwnMethod));
  self->hot_path = g_array_new (FALSE, FALSE, sizeof (EmberHotSpot));
  self->scorecard = ember_scorecard_compute (profile->trace, query);

  self->heap_types = g_array_new (FALSE, FALSE, sizeof (EmberRetainer));
  list_figures (self, profile->trace, query->range);
  if (snapshots->len > 0)
    {
      self->snapshot = g_ptr_array_index (snapshots, snapshots->len - 1);
      list_heap_types (self, profile->trace, query->filter);
    }
  list_own_methods (self, folded);
  if (self->own_methods->len > 0)
    trace_hot_path (self, self->profile);
  else
    {
      g_autoptr (EmberProfile) whole = ember_profile_reshape (profile, (EmberShape){ 0 });

      trace_hot_path (self, whole);
    }
  return self;
}

void
ember_summary_free (EmberSummary *self)
{
  ember_profile_unref (self->profile);
  g_array_unref (self->own_methods);
  g_array_unref (self->hot_path);
  g_array_unref (self->figures);
  g_array_unref (self->heap_types);
  g_free (self);
}
