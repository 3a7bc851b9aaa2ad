#include "ember-hot-spots.h"

#include <string.h>

static int
compare (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberHotSpot *first = a;
  const EmberHotSpot *second = b;
  EmberSort sort = GPOINTER_TO_INT (user_data);
  gint64 difference = sort == EMBER_SORT_SELF ? second->self.weight - first->self.weight : 0;

  if (sort == EMBER_SORT_LABEL)
    difference = g_ascii_strcasecmp (first->label, second->label);
  if (difference == 0)
    difference = second->total.weight - first->total.weight;
  return difference != 0 ? (difference > 0) - (difference < 0) : strcmp (first->name, second->name);
}

void
ember_hot_spots_sort (GArray *hot_spots, EmberSort sort)
{
  g_array_sort_with_data (hot_spots, compare, GINT_TO_POINTER (sort));
}

static GArray *
list_symbols (const EmberProfile *profile, const EmberCost *self, const EmberCost *total, EmberSort sort)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberHotSpot));

  for (guint32 id = 1; id < profile->tree->symbols->symbols->len; id++)
    {
      const EmberSymbol *symbol = ember_profile_symbol (profile, id);
      gboolean is_stray_marker =
          symbol->role == EMBER_ROLE_CUT_MARKER && profile->query.shape.frames == EMBER_FRAMES_MINE;

      if (!ember_cost_is_zero (total[id]) && !is_stray_marker)
        g_array_append_vals (rows, &(EmberHotSpot){ id, symbol->name, symbol->label, self[id], total[id] },
                             1);
    }
  ember_hot_spots_sort (rows, sort);
  return rows;
}

GArray *
ember_hot_spots_of_symbols (const EmberProfile *profile, EmberSort sort)
{
  const EmberCallTree *tree = profile->tree;
  guint n_symbols = tree->symbols->symbols->len;
  g_autofree EmberCost *self = g_new0 (EmberCost, n_symbols);
  g_autofree EmberCost *total = g_new0 (EmberCost, n_symbols);
  g_autofree guint32 *counted_until = g_new0 (guint32, n_symbols);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      guint32 symbol = tree->symbol[node];

      ember_cost_add (&self[symbol], profile->self[node]);
      if (node >= counted_until[symbol])
        {
          ember_cost_add (&total[symbol], profile->total[node]);
          counted_until[symbol] = tree->end[node];
        }
    }
  return list_symbols (profile, self, total, sort);
}

GArray *
ember_hot_spots_of_costs (const EmberProfile *profile, const EmberCost *costs)
{
  return list_symbols (profile, costs, costs, EMBER_SORT_TOTAL);
}

static void
add_large_objects (const EmberProfile *profile, EmberCost *costs)
{
  const EmberSeries *series = profile->series;
  gsize end = ember_series_find (series, profile->query.range.to);

  for (gsize i = ember_series_find (series, profile->query.range.from); i < end; i++)
    if ((series->flags[i] & EMBER_SAMPLE_LARGE_OBJECT) &&
        ember_query_selects (&profile->query, series->thread[i], series->stack[i]))
      ember_cost_add (&costs[series->object_type[i]], (EmberCost){ ember_series_weight (series, i), 1 });
}

GArray *
ember_hot_spots_of_object_types (const EmberProfile *profile)
{
  const EmberIndex *index = profile->trace->index;
  g_autofree EmberCost *all = g_new0 (EmberCost, index->object_types->len);
  g_autofree EmberCost *large = g_new0 (EmberCost, index->object_types->len);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberHotSpot));

  if (profile->series == NULL)
    return rows;

  ember_tally (profile->series, &profile->query, NULL, profile->series->object_type, all);
  add_large_objects (profile, large);
  for (guint32 id = 1; id < index->object_types->len; id++)
    {
      const EmberObjectType *type = ember_index_object_type (index, id);

      if (!ember_cost_is_zero (all[id]))
        g_array_append_vals (rows, &(EmberHotSpot){ id, type->name, type->label, large[id], all[id] }, 1);
    }
  ember_hot_spots_sort (rows, EMBER_SORT_TOTAL);
  return rows;
}

guint32
ember_hot_spots_step (const EmberProfile *profile, const guint8 *symbols, guint32 symbol, int direction)
{
  g_autoptr (GArray) rows = ember_hot_spots_of_symbols (profile, EMBER_SORT_TOTAL);
  guint position = direction > 0 ? rows->len - 1 : 0;

  for (guint i = 0; i < rows->len; i++)
    if (g_array_index (rows, EmberHotSpot, i).id == symbol && symbols[symbol])
      position = i;
  for (guint i = 0; i < rows->len; i++)
    {
      position = (position + rows->len + direction) % rows->len;
      if (symbols[g_array_index (rows, EmberHotSpot, position).id])
        return g_array_index (rows, EmberHotSpot, position).id;
    }
  return 0;
}
