#include <glib/gi18n.h>

#include "cli-heap.h"
#include "ember-error.h"
#include "ember-format.h"
#include "heap/ember-heap-caveats.h"
#include "heap/ember-retention-words.h"

gboolean
cli_require_snapshot (const EmberTrace *trace, const char *name, GError **error)
{
  if (trace->index->heaps->len == 0)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, "%s: %s", name, ember_heap_get_absence ());
  return trace->index->heaps->len > 0;
}

CliJson *
cli_begin_heap (const CliInvocation *invocation, const EmberHeapSide *side, const EmberHeapSide *base)
{
  const EmberHeapSnapshot *snapshot = side->snapshot;
  g_autofree char *summary = ember_heap_side_dup_summary (side, base);
  g_autofree char *caveat = ember_heap_side_dup_caveat (side, base);
  CliJson *json = invocation->output == CLI_JSON ? cli_json_begin () : NULL;

  if (caveat != NULL)
    cli_warn ("%s", caveat);
  if (invocation->output == CLI_FOR_PEOPLE)
    g_print ("%s\n\n", summary);
  if (json == NULL)
    return NULL;

  cli_json_integer (json, "objects", snapshot->n_objects);
  cli_json_integer (json, "bytes", snapshot->bytes);
  cli_json_integer (json, "references", snapshot->n_references);
  cli_json_integer (json, "unreachable_objects", side->heap->unreachable.count);
  cli_json_integer (json, "unreachable_bytes", side->heap->unreachable.bytes);
  cli_json_integer (json, "snapshot", snapshot->id);
  cli_json_integer (json, "snapshots", side->trace->index->heaps->len);
  cli_json_figure (json, "time_ms", snapshot->time >= 0, EMBER_UNIT_TIME, snapshot->time);
  cli_json_boolean (json, "sampled", (snapshot->flaws & EMBER_HEAP_SAMPLED) != 0);
  cli_json_boolean (json, "incomplete", (snapshot->flaws & (EMBER_HEAP_INCOMPLETE | EMBER_HEAP_CAPPED)) != 0);
  cli_json_text (json, "caveat", caveat);
  if (base->snapshot != NULL)
    {
      cli_json_integer (json, "delta_objects", snapshot->n_objects - base->snapshot->n_objects);
      cli_json_integer (json, "delta_bytes", snapshot->bytes - base->snapshot->bytes);
    }
  return json;
}

static void
add_growth (CliTable *table, EmberUnit unit, gint64 growth)
{
  g_autofree char *text = ember_format_growth (unit, growth);

  cli_table_count (table, growth);
  cli_table_text (table, text);
}

void
cli_name_heap_row (CliTable *table, const EmberHeapRow *row)
{
  cli_table_text (table, row->name);
  cli_table_text (table, row->symbol != NULL ? row->symbol->label : row->name);
  cli_table_text (table, row->symbol != NULL && row->symbol->module[0] != '\0' ? row->symbol->module : NULL);
}

static void
add_type (CliTable *table, const EmberHeapRow *row, gboolean is_compared, GHashTable *growing)
{
  EmberHeapFigures growth = ember_heap_row_get_growth (row);

  cli_name_heap_row (table, row);
  cli_table_count (table, row->now.count);
  cli_table_figure (table, TRUE, EMBER_UNIT_BYTES, row->now.bytes);
  cli_table_figure (table, TRUE, EMBER_UNIT_BYTES, row->now.retained);
  cli_table_count (table, row->unreachable.count);
  cli_table_count (table, row->unreachable.bytes);
  if (is_compared)
    {
      cli_table_count (table, row->base.count);
      cli_table_count (table, row->base.bytes);
      cli_table_count (table, row->base.retained);
      add_growth (table, EMBER_UNIT_COUNT, growth.count);
      add_growth (table, EMBER_UNIT_BYTES, growth.bytes);
      add_growth (table, EMBER_UNIT_BYTES, growth.retained);
      cli_table_text (table, growing == NULL || row->symbol == NULL       ? NULL
                             : g_hash_table_contains (growing, row->name) ? "always"
                                                                          : "not always");
    }
  cli_table_text (table, row->name);
}

void
cli_print_heap_types (const CliInvocation *invocation,
                      const EmberHeapTable *types,
                      GHashTable *growing,
                      CliJson *json)
{
  static const CliColumn figures[] = {
    { "name" },
    { "label" },
    { "module" },
    { "count", N_ ("Count"), TRUE },
    { "bytes", N_ ("Own size"), TRUE },
    { "retained_bytes", N_ ("Retained"), TRUE },
    { "unreachable_count", NULL, TRUE },
    { "unreachable_bytes", NULL, TRUE },
  };
  const CliColumn changes[] = {
    { "base_count", NULL, TRUE },          { "base_bytes", NULL, TRUE },
    { "base_retained_bytes", NULL, TRUE }, { "delta_count", NULL, TRUE },
    { NULL, N_ ("Δ Count"), TRUE },        { "delta_bytes", NULL, TRUE },
    { NULL, N_ ("Δ Own size"), TRUE },     { "delta_retained_bytes", NULL, TRUE },
    { NULL, N_ ("Δ Retained"), TRUE },     { "grows", growing != NULL ? N_ ("Grows") : NULL },
  };
  gboolean is_compared = types->base.snapshot != NULL;
  g_autoptr (GPtrArray) rows = ember_heap_table_list_top_level (types);
  g_autoptr (GArray) columns = g_array_new (TRUE, TRUE, sizeof (CliColumn));
  g_autoptr (CliTable) table = NULL;

  g_array_append_vals (columns, figures, G_N_ELEMENTS (figures));
  g_array_append_vals (columns, changes, is_compared ? G_N_ELEMENTS (changes) : 0);
  g_array_append_vals (columns, &(CliColumn){ NULL, N_ ("Name") }, 1);
  table = cli_table_begin (invocation->output, (const CliColumn *) columns->data, json, "types");
  for (guint i = 0; i < MIN (rows->len, invocation->limit); i++)
    add_type (table, rows->pdata[i], is_compared, growing);
}

static void
write_step (const EmberRetention *retention, const EmberHeapStep *step, CliJson *json)
{
  const EmberHeapType *type = ember_retention_type_of (retention, step);
  g_autofree char *title = ember_heap_type_dup_title (type);

  cli_json_open_object (json, NULL);
  cli_json_text (json, "name", type->symbol.name);
  cli_json_text (json, "label", title);
  cli_json_text (json, "root", ember_root_kind_get_id (type->root));
  cli_json_text (json, "field",
                 step->field != 0 ? ember_heap_get_edge_label (retention->side.heap, step->field) : NULL);
  cli_json_boolean (json, "chain", step->repeats);
  cli_json_close (json);
}

static void
write_path (const EmberRetention *retention, const EmberHeapPath *path, CliJson *json)
{
  g_autoptr (GPtrArray) steps = ember_retention_list_steps (retention, path);
  g_autofree char *sentence = ember_retention_dup_path_sentence (retention, path);
  gboolean is_compared = retention->has_baseline && !path->is_alternative;

  cli_json_open_object (json, NULL);
  cli_json_integer (json, "count", path->now.count);
  cli_json_integer (json, "bytes", path->now.bytes);
  cli_json_integer (json, "retained_bytes", path->now.retained);
  cli_json_figure (json, "delta_count", is_compared, EMBER_UNIT_COUNT, path->now.count - path->base.count);
  cli_json_figure (json, "delta_retained_bytes", is_compared, EMBER_UNIT_BYTES,
                   path->now.retained - path->base.retained);
  cli_json_text (json, "culprit", ember_culprit_get_id (ember_retention_find_culprit (retention, path)));
  cli_json_text (json, "summary", sentence);
  cli_json_open_array (json, "steps");
  for (guint i = 0; i < steps->len; i++)
    write_step (retention, steps->pdata[i], json);
  cli_json_close (json);
  cli_json_close (json);
}

static void
write_paths (const CliInvocation *invocation, const EmberRetention *retention, CliJson *json)
{
  g_autofree char *advice = ember_retention_dup_advice (retention);

  cli_json_text (json, "type",
                 ember_heap_snapshot_type (retention->side.snapshot, retention->type)->symbol.name);
  cli_json_text (json, "advice", advice);
  cli_json_open_array (json, "paths");
  for (guint i = 0; i < MIN (retention->n_main_paths, invocation->limit); i++)
    write_path (retention, ember_retention_path (retention, i), json);
  cli_json_close (json);
  cli_json_open_array (json, "other_paths");
  for (guint i = 0; i < MIN (retention->paths->len - retention->n_main_paths, invocation->limit); i++)
    write_path (retention, ember_retention_path (retention, retention->n_main_paths + i), json);
  cli_json_close (json);
}

/* A row for each step. */
static void
tabulate_paths (const CliInvocation *invocation, const EmberRetention *retention)
{
  static const CliColumn columns[] = { { "path", NULL, TRUE },
                                       { "count", NULL, TRUE },
                                       { "retained_bytes", NULL, TRUE },
                                       { "step", NULL, TRUE },
                                       { "name" },
                                       { "field" },
                                       { NULL } };
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, NULL, NULL);

  for (guint i = 0; i < MIN (retention->n_main_paths, invocation->limit); i++)
    {
      const EmberHeapPath *path = ember_retention_path (retention, i);
      g_autoptr (GPtrArray) steps = ember_retention_list_steps (retention, path);

      for (guint position = 0; position < steps->len; position++)
        {
          const EmberHeapStep *step = steps->pdata[position];

          cli_table_id (table, i + 1);
          cli_table_count (table, path->now.count);
          cli_table_count (table, path->now.retained);
          cli_table_id (table, position + 1);
          cli_table_text (table, ember_retention_type_of (retention, step)->symbol.name);
          cli_table_text (table, ember_heap_get_edge_label (retention->side.heap, step->field));
        }
    }
}

static void
print_path (const EmberRetention *retention, const EmberHeapPath *path)
{
  g_autoptr (GPtrArray) steps = ember_retention_list_steps (retention, path);
  g_autofree char *sentence = ember_retention_dup_path_sentence (retention, path);

  cli_print_line ("%s", sentence);
  for (guint i = 0; i < steps->len; i++)
    {
      const EmberHeapStep *step = steps->pdata[i];
      g_autofree char *title = ember_retention_dup_step_title (retention, step);
      g_autofree char *caption = ember_retention_dup_step_caption (retention, step);

      cli_print_line ("  %s%s  (%s)", i > 0 ? "→ " : "", title, caption);
    }
  g_print ("\n");
}

void
cli_print_heap_paths (const CliInvocation *invocation, const EmberRetention *retention, CliJson *json)
{
  guint n_shown = MIN (retention->paths->len, invocation->limit);
  guint n_left = retention->paths->len - n_shown;
  g_autofree char *sentence = ember_retention_dup_sentence (retention);
  g_autofree char *advice = ember_retention_dup_advice (retention);

  if (invocation->output != CLI_FOR_PEOPLE)
    {
      if (json != NULL)
        write_paths (invocation, retention, json);
      else
        tabulate_paths (invocation, retention);
      return;
    }
  for (guint i = 0; i < n_shown; i++)
    print_path (retention, ember_retention_path (retention, i));
  if (n_shown == 0)
    cli_print_line ("%s", sentence);
  if (n_left > 0)
    cli_print_line (ngettext ("%u more path is not shown.", "%u more paths are not shown.", n_left), n_left);
  if (advice[0] != '\0')
    cli_print_line ("%s", advice);
}
