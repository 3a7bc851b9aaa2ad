#include "ember-summary.h"

#include "ember-outline.h"

#define N_OWN_METHODS 8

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

EmberSummary *
ember_summary_new (const EmberProfile *profile)
{
  EmberSummary *self = g_new0 (EmberSummary, 1);
  g_autoptr (EmberProfile) folded =
      ember_profile_reshape (profile, (EmberShape){ .frames = EMBER_FRAMES_FOLDED });
  const EmberQuery *query = &profile->query;

  self->profile = ember_profile_reshape (profile, (EmberShape){ .frames = EMBER_FRAMES_MINE });
  self->own_methods = g_array_new (FALSE, FALSE, sizeof (EmberOwnMethod));
  self->hot_path = g_array_new (FALSE, FALSE, sizeof (EmberHotSpot));
  self->scorecard = ember_scorecard_compute (profile->trace, query);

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
  g_free (self);
}
