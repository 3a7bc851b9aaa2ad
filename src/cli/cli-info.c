#include <glib/gi18n.h>
#include <math.h>

#include "cli-commands.h"
#include "cli-json.h"
#include "cli-table.h"
#include "ember-event-list.h"
#include "ember-fields.h"
#include "ember-format.h"
#include "ember-overview.h"
#include "ember-vocabulary.h"
#include "ember-warnings.h"

#define N_TOP_TYPES 15

static const char *
text_or_null (const char *text)
{
  return text[0] != '\0' ? text : NULL;
}

static gboolean
write_event_count (gpointer name, gpointer count, gpointer json)
{
  cli_json_integer (json, name, *(const gint64 *) count);
  return FALSE;
}

static void
write_context (CliJson *json, const char *context)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (context);

  cli_json_open_object (json, "context");
  while (ember_field_iter_next (&field))
    cli_json_text (json, field.key, field.value);
  cli_json_close (json);
}

static void
write_capture (CliJson *json, const EmberTrace *trace)
{
  const EmberFacts *facts = &trace->index->facts;
  gint64 n_events;
  g_autoptr (GTree) counts = ember_trace_count_events (trace, &n_events);

  cli_json_text (json, "format", facts->format);
  cli_json_figure (json, "duration_ms", TRUE, EMBER_UNIT_TIME, facts->duration);
  cli_json_figure (json, "timeline_ms", TRUE, EMBER_UNIT_TIME, facts->end);
  cli_json_integer (json, "events", n_events);
  cli_json_open_object (json, "events_by_name");
  g_tree_foreach (counts, write_event_count, json);
  cli_json_close (json);
  cli_json_integer (json, "lost_events", facts->flaws[EMBER_FLAW_LOST_EVENTS]);
  cli_json_boolean (json, "truncated",
                    facts->flaws[EMBER_FLAW_TRUNCATED] || facts->flaws[EMBER_FLAW_DAMAGED]);

  cli_json_open_object (json, "process");
  cli_json_text (json, "name", text_or_null (facts->process_name));
  cli_json_integer (json, "pid", facts->pid);
  cli_json_text (json, "command", text_or_null (facts->command_line));
  cli_json_text (json, "runtime", text_or_null (facts->runtime));
  cli_json_text (json, "os", text_or_null (facts->system));
  cli_json_text (json, "architecture", text_or_null (facts->architecture));
  cli_json_integer (json, "processors", facts->n_processors);
  cli_json_text (json, "recorded", text_or_null (facts->started));
  cli_json_close (json);

  write_context (json, facts->context);

  cli_json_open_array (json, "metrics");
  for (guint i = 0; i < trace->metrics->len; i++)
    cli_json_text (json, NULL, ((const EmberSeries *) g_ptr_array_index (trace->metrics, i))->name);
  cli_json_close (json);
}

static void
write_warnings (CliJson *json, const EmberTrace *trace)
{
  g_autoptr (GArray) warnings = ember_trace_list_warnings (trace);

  cli_json_open_array (json, "warnings");
  for (guint i = 0; i < warnings->len; i++)
    {
      g_autofree char *text = g_strconcat (g_array_index (warnings, EmberWarning, i).problem, " ",
                                           g_array_index (warnings, EmberWarning, i).remedy, NULL);

      cli_json_text (json, NULL, text);
    }
  cli_json_close (json);

  cli_json_open_array (json, "warning_codes");
  for (guint i = 0; i < warnings->len; i++)
    cli_json_text (json, NULL, g_array_index (warnings, EmberWarning, i).code);
  cli_json_close (json);
}

static void
write_samples (CliJson *json, const EmberTrace *trace, const EmberQuery *query)
{
  cli_json_open_object (json, "samples");
  cli_json_integer (json, "total", ember_trace_count_samples (trace, query, 0));
  cli_json_integer (json, "managed", ember_trace_count_samples (trace, query, EMBER_SAMPLE_MANAGED));
  cli_json_integer (json, "external", ember_trace_count_samples (trace, query, EMBER_SAMPLE_EXTERNAL));
  cli_json_close (json);
}

static void
write_collections (CliJson *json, const EmberTrace *trace, const EmberScorecard *card)
{
  gboolean is_known = ember_trace_has_recorded (trace, EMBER_SPAN_GC_PAUSE);

  cli_json_open_object (json, "gc");
  cli_json_figure (json, "count", is_known, EMBER_UNIT_COUNT,
                   card->collections[0] + card->collections[1] + card->collections[2]);
  if (is_known)
    {
      cli_json_open_array (json, "by_generation");
      for (gsize i = 0; i < G_N_ELEMENTS (card->collections); i++)
        cli_json_integer (json, NULL, card->collections[i]);
      cli_json_close (json);
    }
  else
    cli_json_text (json, "by_generation", NULL);
  cli_json_figure (json, "pause_total_ms", is_known, EMBER_UNIT_TIME, card->pause_total);
  cli_json_figure (json, "pause_max_ms", is_known, EMBER_UNIT_TIME, card->pause_max);
  cli_json_close (json);
}

static GArray *
list_object_types (EmberTrace *trace, const EmberQuery *query, const char *metric)
{
  g_autoptr (EmberProfile) profile = ember_profile_new (
      trace, &(EmberQuery){ metric, query->range, query->threads, .filter = query->filter });

  return ember_hot_spots_of_object_types (profile);
}

static void
write_allocations (CliJson *json, const CliInvocation *invocation, const EmberScorecard *card)
{
  g_autoptr (GArray) types = list_object_types (invocation->trace, &invocation->query, "alloc");

  cli_json_open_object (json, "alloc");
  cli_json_figure (json, "total_bytes", ember_trace_find_metric (invocation->trace, "alloc") != NULL,
                   EMBER_UNIT_BYTES, card->allocated.weight);
  cli_json_open_array (json, "top_types");
  for (guint i = 0; i < MIN (types->len, invocation->limit); i++)
    {
      cli_json_open_object (json, NULL);
      cli_json_text (json, "name", g_array_index (types, EmberHotSpot, i).name);
      cli_json_integer (json, "bytes", g_array_index (types, EmberHotSpot, i).total.weight);
      cli_json_close (json);
    }
  cli_json_close (json);
  cli_json_close (json);
}

static void
write_exceptions (CliJson *json, const CliInvocation *invocation, const EmberScorecard *card)
{
  g_autoptr (GArray) types = list_object_types (invocation->trace, &invocation->query, "exceptions");

  cli_json_open_object (json, "exceptions");
  cli_json_figure (json, "count", ember_trace_has_recorded (invocation->trace, EMBER_SPAN_EXCEPTION),
                   EMBER_UNIT_COUNT, card->exceptions.weight);
  cli_json_open_object (json, "by_type");
  for (guint i = 0; i < types->len; i++)
    cli_json_integer (json, g_array_index (types, EmberHotSpot, i).name,
                      g_array_index (types, EmberHotSpot, i).total.weight);
  cli_json_close (json);
  cli_json_close (json);
}

static void
write_contention (CliJson *json, gboolean is_known, EmberCost waits)
{
  cli_json_open_object (json, "contention");
  cli_json_figure (json, "count", is_known, EMBER_UNIT_COUNT, waits.samples);
  cli_json_figure (json, "total_ms", is_known, EMBER_UNIT_TIME, waits.weight);
  cli_json_close (json);
}

static void
write_requests (CliJson *json, gboolean is_known, const EmberScorecard *card)
{
  const EmberSpanStatistics *requests = &card->requests;

  cli_json_open_object (json, "requests");
  cli_json_figure (json, "count", is_known, EMBER_UNIT_COUNT, requests->count);
  cli_json_double (json, "per_second", is_known ? card->requests_per_second : NAN);
  cli_json_figure (json, "p50_ms", requests->n_timed > 0, EMBER_UNIT_TIME, requests->p50);
  cli_json_figure (json, "p95_ms", requests->n_timed > 0, EMBER_UNIT_TIME, requests->p95);
  cli_json_figure (json, "p99_ms", requests->n_timed > 0, EMBER_UNIT_TIME, requests->p99);
  cli_json_figure (json, "errors", is_known, EMBER_UNIT_COUNT, requests->n_failed);
  cli_json_figure (json, "with_status", is_known, EMBER_UNIT_COUNT, requests->n_with_status);
  cli_json_close (json);
}

static void
write_count (CliJson *json, const char *key, gboolean is_known, guint count)
{
  cli_json_open_object (json, key);
  cli_json_figure (json, "count", is_known, EMBER_UNIT_COUNT, count);
  cli_json_close (json);
}

static void
print_threads (const CliInvocation *invocation, CliJson *json)
{
  static const CliColumn columns[] = {
    { "id", N_ ("Thread"), TRUE },
    { "name", N_ ("Name") },
    { "active_ms", N_ ("Active time"), TRUE },
    { "wall_ms", N_ ("All thread time"), TRUE },
    { NULL },
  };
  const EmberTrace *trace = invocation->trace;
  g_autoptr (GArray) active = ember_trace_sum_by_thread (trace, &invocation->query, "active");
  g_autoptr (GArray) wall = ember_trace_sum_by_thread (trace, &invocation->query, "wall");
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "threads");

  for (guint32 id = 1; id < wall->len; id++)
    {
      const EmberThread *thread = ember_index_thread (trace->index, id);

      if (ember_cost_is_zero (g_array_index (wall, EmberCost, id)))
        continue;
      cli_table_id (table, thread->system_id);
      cli_table_text (table, text_or_null (thread->name));
      cli_table_figure (table, TRUE, EMBER_UNIT_TIME, g_array_index (active, EmberCost, id).weight);
      cli_table_figure (table, TRUE, EMBER_UNIT_TIME, g_array_index (wall, EmberCost, id).weight);
    }
}

static void
print_json (const CliInvocation *invocation, const EmberScorecard *card)
{
  const EmberTrace *trace = invocation->trace;
  g_autoptr (CliJson) json = cli_json_begin ();

  write_capture (json, trace);
  write_warnings (json, trace);
  write_samples (json, trace, &invocation->query);
  write_collections (json, trace, card);
  write_allocations (json, invocation, card);
  write_contention (json, ember_trace_has_recorded (trace, EMBER_SPAN_LOCK), card->lock_waits);
  write_exceptions (json, invocation, card);
  write_requests (json, ember_trace_has_recorded (trace, EMBER_SPAN_REQUEST), card);
  write_count (json, "http_out", ember_trace_has_recorded (trace, EMBER_SPAN_HTTP), card->http_calls.count);
  write_count (json, "queries", ember_trace_has_recorded (trace, EMBER_SPAN_QUERY), card->queries.count);
  print_threads (invocation, json);
}

static void
add_line (CliTable *table, const char *label, const char *value, const char *detail)
{
  g_autofree char *both = detail != NULL ? g_strdup_printf ("%s (%s)", value, detail) : g_strdup (value);

  cli_table_text (table, label);
  cli_table_text (table, both);
}

static void
add_lines (CliTable *table, const GArray *lines)
{
  for (guint i = 0; i < lines->len; i++)
    {
      const EmberOverviewLine *line = &g_array_index (lines, EmberOverviewLine, i);

      add_line (table, line->label, line->value, line->detail);
    }
}

static void
print_overview (const CliInvocation *invocation, const EmberScorecard *card)
{
  static const CliColumn columns[] = { { "item", N_ ("Item") }, { "value", N_ ("Value") }, { NULL } };
  const EmberTrace *trace = invocation->trace;
  gint64 n_events;
  g_autofree char *n_samples = ember_format_count (ember_trace_count_samples (trace, &invocation->query, 0));
  g_autofree char *events = NULL;
  g_autoptr (GArray) process = ember_overview_of_process (trace);
  g_autoptr (GArray) figures = ember_overview_of_scorecard (trace, card);
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, NULL, NULL);

  g_tree_unref (ember_trace_count_events (trace, &n_events));
  events = ember_format_count (n_events);
  add_line (table, _ ("File"), invocation->file_name, trace->index->facts.format);
  add_lines (table, process);
  add_line (table, _ ("Events"), events, NULL);
  add_line (table, _ ("Thread samples"), n_samples, NULL);
  add_lines (table, figures);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  EmberScorecard card;

  if (!cli_invocation_parse (invocation, &cli_info_command, (const GOptionEntry[]){ { NULL } }, N_TOP_TYPES,
                             argv, error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;

  cli_invocation_warn (invocation);
  card = ember_scorecard_compute (invocation->trace, &invocation->query);
  if (invocation->output == CLI_JSON)
    print_json (invocation, &card);
  else
    print_overview (invocation, &card);
  if (invocation->output == CLI_FOR_PEOPLE)
    {
      g_print ("\n");
      print_threads (invocation, NULL);
    }
  return TRUE;
}

const CliCommand cli_info_command = { "info", N_ ("Say what was captured, and how far to trust it"), run };
