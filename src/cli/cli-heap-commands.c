#include "cli-heap-commands.h"

#include <glib/gi18n.h>

#include "cli-heap.h"
#include "ember-format.h"
#include "heap/ember-retention-words.h"

#define PATHS_OF_GROWTH 3

gboolean
cli_is_about_heap (const CliInvocation *invocation, const EmberTrace *baseline)
{
  return invocation->query.metric == NULL && (ember_trace_is_about_heap (invocation->trace) ||
                                              (baseline != NULL && ember_trace_is_about_heap (baseline)));
}

static EmberHeapTable *
make_table (const CliInvocation *invocation,
            EmberTrace *baseline,
            int grouping,
            EmberHeapSort sort,
            GError **error)
{
  g_auto (EmberHeapSide) side = ember_heap_side_new (invocation->trace, -1);
  g_auto (EmberHeapSide) base = ember_heap_side_new (baseline, -1);
  EmberHeapTableOptions options = { grouping == EMBER_BY_NAMESPACE ? EMBER_HEAP_BY_NAMESPACE
                                    : grouping == EMBER_BY_MODULE  ? EMBER_HEAP_BY_MODULE
                                                                   : EMBER_HEAP_BY_TYPE,
                                    sort, .query = &invocation->query };

  if (!ember_heap_side_analyse (&side, NULL, error) || !ember_heap_side_analyse (&base, NULL, error))
    return NULL;
  return ember_heap_table_new (&side, &base, &options);
}

gboolean
cli_print_heap_top (const CliInvocation *invocation, gboolean by_retained, int grouping, GError **error)
{
  static const CliColumn columns[] = {
    { "name" },
    { "label" },
    { "module" },
    { "self", N_ ("Own size"), TRUE },
    { "total", N_ ("Retained"), TRUE },
    { "self_samples", N_ ("Count"), TRUE },
    { "total_samples", NULL, TRUE },
    { NULL, N_ ("Name") },
    { NULL },
  };
  g_autoptr (EmberHeapTable) types = make_table (
      invocation, NULL, grouping, by_retained ? EMBER_HEAP_SORT_RETAINED : EMBER_HEAP_SORT_BYTES, error);
  g_autoptr (GPtrArray) rows = types != NULL ? ember_heap_table_list_top_level (types) : NULL;
  g_autoptr (CliJson) json = types != NULL ? cli_begin_heap (invocation, &types->side, &types->base) : NULL;
  g_autoptr (CliTable) table = NULL;

  if (types == NULL)
    return FALSE;
  if (json != NULL)
    {
      cli_json_text (json, "metric", "heap");
      cli_json_text (json, "unit", "bytes");
      cli_json_integer (json, "total", types->side.snapshot->bytes);
      cli_json_integer (json, "samples", types->side.snapshot->n_objects);
    }
  table = cli_table_begin (invocation->output, columns, json, "rows");
  for (guint i = 0; i < MIN (rows->len, invocation->limit); i++)
    {
      const EmberHeapRow *row = rows->pdata[i];

      cli_name_heap_row (table, row);
      cli_table_figure (table, TRUE, EMBER_UNIT_BYTES, row->now.bytes);
      cli_table_figure (table, TRUE, EMBER_UNIT_BYTES, row->now.retained);
      cli_table_count (table, row->now.count);
      cli_table_figure (table, FALSE, EMBER_UNIT_COUNT, 0);
      cli_table_text (table, row->name);
    }
  return TRUE;
}

static void
print_growth_paths (const CliInvocation *invocation, const EmberHeapTable *table, CliJson *json)
{
  const EmberHeapRow *suspect = ember_heap_table_find_suspect (table);
  gboolean has_grown = suspect != NULL && MAX (ember_heap_row_get_growth (suspect).retained,
                                               ember_heap_row_get_growth (suspect).bytes) > 0;
  g_autoptr (EmberRetention) retention =
      has_grown ? ember_retention_new (&table->side, &table->base, suspect->type, EMBER_NO_NODE) : NULL;
  g_autofree char *summary =
      has_grown ? ember_retention_dup_sentence (retention) : g_strdup (_ ("No type has grown."));

  if (json != NULL)
    cli_json_text (json, "summary", summary);
  if (has_grown)
    cli_print_heap_paths (&(CliInvocation){ .output = invocation->output, .limit = PATHS_OF_GROWTH },
                          retention, json);
  else if (json == NULL)
    cli_print_line ("%s", summary);
}

static void
check_rise (CliInvocation *invocation, const char *name, gint64 growth, gint64 whole, double largest_rise)
{
  g_autofree char *size = NULL;
  g_autofree char *share = NULL;
  g_autofree char *printable = NULL;

  if ((double) growth <= largest_rise * (double) whole)
    return;
  size = ember_format_value (EMBER_UNIT_BYTES, growth);
  share = ember_format_share ((double) growth / (double) MAX (whole, 1));
  printable = cli_make_printable (name);
  /* Translators: a type or "The heap", a size and a percentage. */
  g_printerr (_ ("Gate failed: %s grew by %s, which is %s of the baseline’s heap\n"), printable, size, share);
  invocation->has_failed_gate = TRUE;
}

static void
run_gate (CliInvocation *invocation, const EmberHeapTable *table, double largest_rise)
{
  gint64 whole = table->base.snapshot->bytes;

  check_rise (invocation, _ ("The heap"), table->side.snapshot->bytes - whole, whole, largest_rise);
  for (guint i = 0; i < table->rows->len; i++)
    {
      const EmberHeapRow *row = ember_heap_table_row (table, i);

      if (row->symbol != NULL && row->symbol->owner == EMBER_OWNER_MINE)
        check_rise (invocation, row->name, ember_heap_row_get_growth (row).retained, whole, largest_rise);
    }
}

gboolean
cli_print_heap_diff (CliInvocation *invocation,
                     EmberTrace *baseline,
                     int grouping,
                     double largest_rise,
                     GError **error)
{
  g_autofree char *baseline_name = g_filename_display_name (invocation->baseline_path);
  g_autoptr (EmberHeapTable) table = NULL;
  g_autoptr (CliJson) json = NULL;

  if (!cli_require_snapshot (invocation->trace, invocation->file_name, error) ||
      !cli_require_snapshot (baseline, baseline_name, error))
    return FALSE;
  table = make_table (invocation, baseline, grouping, EMBER_HEAP_SORT_CHANGE, error);
  if (table == NULL)
    return FALSE;

  json = cli_begin_heap (invocation, &table->side, &table->base);
  cli_print_heap_types (invocation, table, NULL, json);
  if (invocation->output == CLI_FOR_PEOPLE)
    g_print ("\n");
  if (invocation->output != CLI_CSV)
    print_growth_paths (invocation, table, json);
  if (largest_rise >= 0)
    run_gate (invocation, table, largest_rise);
  return TRUE;
}
