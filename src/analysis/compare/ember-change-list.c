#include "compare/ember-change-list.h"

#include <math.h>
#include <string.h>

#include "ember-hot-spots.h"

/* Costs by row, then by run, with the baseline's runs first. */
typedef struct
{
  const EmberComparison *comparison;
  guint n_runs;
  GArray *rows;
  GArray *self;
  GArray *total;
} Ledger;

static guint
count_runs (const EmberComparison *comparison)
{
  return comparison->runs[EMBER_BASELINE]->len + comparison->runs[EMBER_CURRENT]->len;
}

static const EmberComparedRun *
run_at (const EmberComparison *comparison, guint position)
{
  guint n_before = comparison->runs[EMBER_BASELINE]->len;

  return position < n_before ? ember_comparison_run (comparison, EMBER_BASELINE, position)
                             : ember_comparison_run (comparison, EMBER_CURRENT, position - n_before);
}

static EmberChange
judge_runs (const EmberComparison *comparison, const EmberCost *costs)
{
  g_autoptr (GArray) before = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) after = g_array_new (FALSE, FALSE, sizeof (double));
  EmberCost sums[EMBER_N_SIDES] = { 0 };
  EmberChange change;

  for (guint i = 0; i < count_runs (comparison); i++)
    {
      gboolean is_before = i < comparison->runs[EMBER_BASELINE]->len;

      ember_cost_add (&sums[is_before ? EMBER_BASELINE : EMBER_CURRENT], costs[i]);
      g_array_append_vals (is_before ? before : after,
                           &(double){ (double) costs[i].weight / run_at (comparison, i)->divisor }, 1);
    }
  change = ember_change_judge (&comparison->scales, sums[EMBER_BASELINE], sums[EMBER_CURRENT]);
  ember_change_allow_for_runs (&change, before, after);
  return change;
}

EmberChange
ember_comparison_judge (const EmberComparison *comparison, EmberMeasureFunc measure, gconstpointer user_data)
{
  g_autofree EmberCost *costs = g_new0 (EmberCost, count_runs (comparison));

  for (guint i = 0; i < count_runs (comparison); i++)
    costs[i] = measure (run_at (comparison, i)->profile, user_data);
  return judge_runs (comparison, costs);
}

static EmberCost
measure_total (const EmberProfile *run, gconstpointer user_data)
{
  return run->total[0];
}

EmberChange
ember_comparison_judge_total (const EmberComparison *comparison)
{
  return ember_comparison_judge (comparison, measure_total, NULL);
}

static Ledger
ledger_open (const EmberComparison *comparison)
{
  return (Ledger){ comparison, count_runs (comparison), g_array_new (FALSE, FALSE, sizeof (EmberChangeRow)),
                   g_array_new (FALSE, TRUE, sizeof (EmberCost)),
                   g_array_new (FALSE, TRUE, sizeof (EmberCost)) };
}

/* Returns: the row's position, plus 1. */
static guint
ledger_add_row (Ledger *self, EmberChangeRow row)
{
  g_array_append_val (self->rows, row);
  g_array_set_size (self->self, self->rows->len * self->n_runs);
  g_array_set_size (self->total, self->rows->len * self->n_runs);
  return self->rows->len;
}

static void
ledger_enter (Ledger *self, guint row, guint run, EmberCost own, EmberCost total)
{
  ember_cost_add (&g_array_index (self->self, EmberCost, row * self->n_runs + run), own);
  ember_cost_add (&g_array_index (self->total, EmberCost, row * self->n_runs + run), total);
}

static GArray *
ledger_close (Ledger *self)
{
  for (gsize i = 0; i < self->rows->len; i++)
    {
      EmberChangeRow *row = &g_array_index (self->rows, EmberChangeRow, i);

      row->self = judge_runs (self->comparison, &g_array_index (self->self, EmberCost, i * self->n_runs));
      row->total = judge_runs (self->comparison, &g_array_index (self->total, EmberCost, i * self->n_runs));
    }
  g_array_unref (self->self);
  g_array_unref (self->total);
  ember_changes_sort (self->rows, EMBER_ORDER_DELTA, FALSE);
  return self->rows;
}

GArray *
ember_changes_of_symbols (const EmberComparison *comparison)
{
  const EmberSymbolTable *symbols = comparison->profiles[EMBER_CURRENT]->tree->symbols;
  g_autofree guint *positions = g_new0 (guint, symbols->symbols->len);
  Ledger ledger = ledger_open (comparison);

  for (guint run = 0; run < ledger.n_runs; run++)
    {
      g_autoptr (GArray) spots =
          ember_hot_spots_of_symbols (run_at (comparison, run)->profile, EMBER_SORT_SELF);

      for (guint i = 0; i < spots->len; i++)
        {
          const EmberHotSpot *spot = &g_array_index (spots, EmberHotSpot, i);
          guint32 id = run_at (comparison, run)->symbols[spot->id];
          const EmberSymbol *symbol = ember_symbol_table_get (symbols, id);

          if (positions[id] == 0)
            positions[id] = ledger_add_row (&ledger, (EmberChangeRow){ id, symbol->name, symbol->label });
          ledger_enter (&ledger, positions[id] - 1, run, spot->self, spot->total);
        }
    }
  return ledger_close (&ledger);
}

GArray *
ember_changes_of_object_types (const EmberComparison *comparison)
{
  g_autoptr (GHashTable) positions = g_hash_table_new (g_str_hash, g_str_equal);
  Ledger ledger = ledger_open (comparison);

  for (guint run = 0; run < ledger.n_runs; run++)
    {
      g_autoptr (GArray) spots = ember_hot_spots_of_object_types (run_at (comparison, run)->profile);

      for (guint i = 0; i < spots->len; i++)
        {
          const EmberHotSpot *spot = &g_array_index (spots, EmberHotSpot, i);
          guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, spot->name));

          if (position == 0)
            position = ledger_add_row (&ledger, (EmberChangeRow){ 0, spot->name, spot->label });
          g_hash_table_insert (positions, (gpointer) spot->name, GUINT_TO_POINTER (position));
          if (run == comparison->runs[EMBER_BASELINE]->len)
            g_array_index (ledger.rows, EmberChangeRow, position - 1).id = spot->id;
          ledger_enter (&ledger, position - 1, run, spot->total, spot->total);
        }
    }
  return ledger_close (&ledger);
}

static double
size_of (const EmberChange *change, EmberChangeOrder order)
{
  double delta = fabs (ember_change_delta (change));

  switch (order)
    {
    case EMBER_ORDER_BEFORE:
      return change->before;
    case EMBER_ORDER_AFTER:
      return change->after;
    case EMBER_ORDER_RATIO:
      return delta > 0 ? delta / change->before : 0;
    default:
      return delta;
    }
}

int
ember_change_compare (const EmberChange *a, const EmberChange *b, EmberChangeOrder order)
{
  return (size_of (a, order) < size_of (b, order)) - (size_of (a, order) > size_of (b, order));
}

typedef struct
{
  EmberChangeOrder order;
  gboolean is_inclusive;
} Sorting;

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberChangeRow *first = a;
  const EmberChangeRow *second = b;
  const Sorting *sorting = user_data;
  int result = 0;

  if (sorting->order == EMBER_ORDER_LABEL)
    result = g_ascii_strcasecmp (first->label, second->label);
  else if (!sorting->is_inclusive)
    result = ember_change_compare (&first->self, &second->self, sorting->order);
  if (result == 0)
    result = ember_change_compare (&first->total, &second->total, sorting->order);
  return result != 0 ? result : strcmp (first->name, second->name);
}

void
ember_changes_sort (GArray *rows, EmberChangeOrder order, gboolean is_inclusive)
{
  g_array_sort_with_data (rows, compare_rows, &(Sorting){ order, is_inclusive });
}

GArray *
ember_profile_list_gone (const EmberProfile *profile)
{
  const EmberCallTree *tree = profile->tree;
  const EmberCost *before = profile->side == EMBER_BASELINE ? profile->total : profile->other_total;
  const EmberCost *after = profile->side == EMBER_BASELINE ? profile->other_total : profile->total;
  g_autofree guint8 *remains = g_malloc0 (tree->symbols->symbols->len);
  g_autofree EmberCost *lost = g_new0 (EmberCost, tree->symbols->symbols->len);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberChangeRow));

  for (guint32 node = 1; node < tree->n_nodes; node++)
    remains[tree->symbol[node]] |= !ember_cost_is_zero (after[node]);
  for (guint32 node = 1; node < tree->n_nodes; node++)
    if (!remains[tree->symbol[node]])
      {
        ember_cost_add (&lost[tree->symbol[node]], before[node]);
        node = tree->end[node] - 1;
      }

  for (guint32 id = 1; id < tree->symbols->symbols->len; id++)
    {
      EmberChange change = ember_change_judge (&profile->scales, lost[id], (EmberCost){ 0 });
      const EmberSymbol *symbol = ember_profile_symbol (profile, id);

      if (change.is_significant)
        g_array_append_vals (rows, &(EmberChangeRow){ id, symbol->name, symbol->label, change, change }, 1);
    }
  ember_changes_sort (rows, EMBER_ORDER_BEFORE, TRUE);
  return rows;
}
