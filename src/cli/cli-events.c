#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-json.h"
#include "cli-table.h"
#include "ember-error.h"
#include "ember-event-list.h"
#include "ember-scorecard.h"
#include "ember-span-timing.h"
#include "ember-vocabulary.h"

/* For people. Programs get every row unless they ask for fewer. */
#define DEFAULT_LIMIT 50
#define LIMIT_NOT_GIVEN G_MAXINT

static const char *const kind_names[] = {
  "all",  "gc",      "gc-blocking", "gc-background", "lock", "wait", "io",       "http", "connect",
  "file", "request", "query",       "exception",     "pool", "jit",  "activity", NULL,
};
static const char *const sorts[] = { "time", "duration", NULL };
static const char *const groupings[] = { "none", "name", "stack", NULL };

typedef struct
{
  char *kind;
  char *name_pattern;
  char *text;
  char *sort;
  char *grouping;
  int request;
  gboolean wants_overlapping;
} Options;

typedef struct
{
  const CliInvocation *invocation;
  CliTable *table;
  guint n_rows;
} Listing;

static void
options_clear (Options *self)
{
  g_free (self->kind);
  g_free (self->name_pattern);
  g_free (self->text);
  g_free (self->sort);
  g_free (self->grouping);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static const CliColumn event_columns[] = {
  { "kind" },
  { "start_ms", N_ ("Start"), TRUE },
  { "duration_ms", NULL, TRUE },
  { "thread", N_ ("Thread"), TRUE },
  { "name", N_ ("Name") },
  { "fields", N_ ("Fields") },
  { NULL },
};

static gboolean
print_event (EmberRawEvent *event, gpointer user_data)
{
  Listing *listing = user_data;
  g_autofree char *name = ember_event_type_dup_name (event->type);

  if (listing->n_rows++ == listing->invocation->limit)
    return FALSE;
  cli_table_text (listing->table, "event");
  cli_table_time (listing->table, event->time);
  cli_table_figure (listing->table, FALSE, EMBER_UNIT_TIME, 0);
  cli_table_id (listing->table,
                ember_index_thread (listing->invocation->trace->index, event->thread)->system_id);
  cli_table_text (listing->table, name);
  cli_table_fields (listing->table, event->fields);
  return TRUE;
}

static const char *
name_of_culprit (const EmberTrace *trace, const EmberSpan *span, gboolean as_label)
{
  const EmberFunction *culprit = ember_trace_blame (trace, span->stack);

  return culprit == NULL ? NULL : as_label ? culprit->label : culprit->name;
}

static void
print_spans (const CliInvocation *invocation, const GPtrArray *spans, CliJson *json)
{
  static const CliColumn columns[] = {
    { "kind" },
    { "track" },
    { "start_ms", N_ ("Start"), TRUE },
    { "duration_ms", NULL, TRUE },
    { NULL, N_ ("Duration"), TRUE },
    { "timing" },
    { "thread", N_ ("Thread"), TRUE },
    { "request", NULL, TRUE },
    { "name", N_ ("Name") },
    { "method" },
    { NULL, N_ ("Method") },
    { "fields", N_ ("Fields") },
    { NULL },
  };
  const EmberTrace *trace = invocation->trace;
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "rows");

  for (guint i = 0; i < MIN (spans->len, invocation->limit); i++)
    {
      const EmberSpan *span = g_ptr_array_index (spans, i);
      g_autofree char *duration = ember_span_dup_duration (span);

      cli_table_text (table, ember_span_kinds[span->kind].family);
      cli_table_text (table, ember_span_kinds[span->kind].id);
      cli_table_time (table, span->start);
      cli_table_figure (table, !(span->flags & EMBER_SPAN_UNTIMED), EMBER_UNIT_TIME, span->duration);
      cli_table_text (table, duration);
      cli_table_text (table, ember_span_get_timing (span));
      cli_table_id (table, ember_index_thread (trace->index, span->thread)->system_id);
      cli_table_figure (table, span->request != 0, EMBER_UNIT_COUNT, span->request);
      cli_table_text (table, ember_trace_get_string (trace, span->name));
      cli_table_text (table, name_of_culprit (trace, span, FALSE));
      cli_table_text (table, name_of_culprit (trace, span, TRUE));
      cli_table_fields (table, ember_trace_get_string (trace, span->fields));
    }
}

static void
print_groups (const CliInvocation *invocation, const GArray *groups, CliJson *json)
{
  static const CliColumn columns[] = {
    { "kind" },
    { "count", N_ ("Count"), TRUE },
    { "per_second", N_ ("Rate"), TRUE },
    { "sum_ms", N_ ("Sum"), TRUE },
    { "p50_ms", N_ ("p50"), TRUE },
    { "p95_ms", N_ ("p95"), TRUE },
    { "p99_ms", N_ ("p99"), TRUE },
    { "max_ms", N_ ("Longest"), TRUE },
    { "errors", N_ ("Errors"), TRUE },
    { "name", N_ ("Name") },
    { "method" },
    { NULL, N_ ("Method") },
    { NULL },
  };
  const EmberTrace *trace = invocation->trace;
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "groups");

  for (guint i = 0; i < MIN (groups->len, invocation->limit); i++)
    {
      const EmberSpanGroup *group = &g_array_index (groups, EmberSpanGroup, i);
      const EmberSpanStatistics *figures = &group->statistics;
      const gint64 durations[] = { figures->sum, figures->p50, figures->p95, figures->p99, figures->max };

      cli_table_text (table, ember_span_kinds[group->longest->kind].family);
      cli_table_count (table, figures->count);
      cli_table_measure (table, ember_trace_rate (trace, &invocation->query, figures->count), "count/s");
      for (gsize j = 0; j < G_N_ELEMENTS (durations); j++)
        cli_table_figure (table, figures->max > 0, EMBER_UNIT_TIME, durations[j]);
      cli_table_figure (table, ember_span_kind_can_fail (group->longest->kind), EMBER_UNIT_COUNT,
                        figures->n_failed);
      cli_table_text (table, ember_trace_get_string (trace, group->longest->group));
      cli_table_text (table, name_of_culprit (trace, group->longest, FALSE));
      cli_table_text (table, name_of_culprit (trace, group->longest, TRUE));
    }
}

/* Without a kind, it lists what the timeline shows. */
static EmberSpanKinds
kinds_named (const CliInvocation *invocation, const char *name)
{
  EmberSpanKinds kinds;

  if (name == NULL)
    return EMBER_TIMELINE_KINDS;
  kinds = ember_span_kinds_named (name);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if ((kinds & EMBER_KIND (kind)) && invocation->trace->spans[kind]->len == 0)
      {
        g_autofree char *absence = ember_span_kind_dup_absence (invocation->trace, kind);

        cli_warn ("%s", absence);
      }
  return kinds;
}

static GPtrArray *
select_spans (const CliInvocation *invocation, const Options *options, GError **error)
{
  const EmberSpan *request = ember_trace_find_request (invocation->trace, options->request);

  if (options->request == 0)
    return ember_spans_list (invocation->trace, &invocation->query, kinds_named (invocation, options->kind),
                             options->wants_overlapping ? EMBER_SPANS_OVERLAPPING : EMBER_SPANS_STARTING);
  if (request != NULL)
    return ember_spans_of_request (invocation->trace, request);
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("The trace has no request %d. They are numbered from 1, in the order that they began."),
               options->request);
  return NULL;
}

static void
note_omission (const CliInvocation *invocation, guint n_rows)
{
  if (invocation->output == CLI_FOR_PEOPLE && n_rows > invocation->limit)
    cli_print_line ("%s", _ ("There are more rows; --limit 0 prints them all."));
}

static gboolean
list_spans (const CliInvocation *invocation, const Options *options, GError **error)
{
  g_autoptr (GPtrArray) spans = select_spans (invocation, options, error);
  g_autoptr (CliJson) json = spans != NULL && invocation->output == CLI_JSON ? cli_json_begin () : NULL;
  g_autoptr (GArray) groups = NULL;

  if (spans == NULL)
    return FALSE;
  if (options->text != NULL)
    ember_spans_keep_matching (invocation->trace, spans, options->text);
  if (g_strcmp0 (options->sort, "duration") == 0)
    ember_spans_sort_longest_first (spans);

  if (options->grouping != NULL && !g_str_equal (options->grouping, "none"))
    {
      groups = ember_spans_group (invocation->trace, spans,
                                  g_str_equal (options->grouping, "name") ? EMBER_GROUP_BY_NAME
                                                                          : EMBER_GROUP_BY_STACK);
      print_groups (invocation, groups, json);
    }
  else
    print_spans (invocation, spans, json);
  note_omission (invocation, groups != NULL ? groups->len : spans->len);
  return TRUE;
}

static gboolean
list_raw_events (const CliInvocation *invocation, const Options *options, GError **error)
{
  g_autoptr (CliJson) json = invocation->output == CLI_JSON ? cli_json_begin () : NULL;
  Listing listing = { invocation, cli_table_begin (invocation->output, event_columns, json, "rows") };
  gboolean succeeded = ember_raw_events_each (invocation->trace, &invocation->query,
                                              (EmberEventSearch){ options->name_pattern, options->text },
                                              print_event, &listing, NULL, error);

  cli_table_finish (listing.table);
  note_omission (invocation, listing.n_rows);
  return succeeded;
}

static gboolean
wants_raw_events (const Options *options)
{
  return options->name_pattern != NULL || g_strcmp0 (options->kind, "all") == 0;
}

static gboolean
check_options (const Options *options, GError **error)
{
  if (cli_choose ("--kind", options->kind, kind_names, error) < 0 ||
      cli_choose ("--sort", options->sort, sorts, error) < 0 ||
      cli_choose ("--group-by", options->grouping, groupings, error) < 0)
    return FALSE;
  if (!wants_raw_events (options) ||
      ((options->kind == NULL || g_str_equal (options->kind, "all")) && options->sort == NULL &&
       options->grouping == NULL && options->request == 0))
    return TRUE;
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                       _ ("--name and --kind all list raw events, which cannot be sorted, grouped or chosen "
                          "by kind. To find spans, use --search."));
  return FALSE;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (Options) options = { 0 };
  const GOptionEntry entries[] = {
    { "kind", 0, 0, G_OPTION_ARG_STRING, &options.kind,
      N_ ("gc, lock, wait, io, request, query, exception, pool, jit or activity; all for the raw events"),
      N_ ("KIND") },
    { "name", 0, 0, G_OPTION_ARG_STRING, &options.name_pattern,
      N_ ("List the raw events whose Provider/Name matches"), N_ ("GLOB") },
    { "search", 0, 0, G_OPTION_ARG_STRING, &options.text,
      N_ ("Only rows with this text in their name or fields"), N_ ("TEXT") },
    { "sort", 0, 0, G_OPTION_ARG_STRING, &options.sort, N_ ("List in time order, or the longest first"),
      "time|duration" },
    { "group-by", 0, 0, G_OPTION_ARG_STRING, &options.grouping,
      N_ ("Print counts and percentiles for each name or stack"), "name|stack" },
    { "request", 0, 0, G_OPTION_ARG_INT, &options.request,
      N_ ("List one request with all that happened in it"), "N" },
    { "overlapping", 0, 0, G_OPTION_ARG_NONE, &options.wants_overlapping,
      N_ ("Include spans that began before --from and reach past it") },
    { NULL },
  };

  if (!cli_invocation_parse (invocation, &cli_events_command, entries, LIMIT_NOT_GIVEN, argv, error) ||
      !check_options (&options, error) || !cli_invocation_open (invocation, error))
    return FALSE;

  if (invocation->limit == LIMIT_NOT_GIVEN && invocation->output == CLI_FOR_PEOPLE)
    invocation->limit = DEFAULT_LIMIT;
  cli_invocation_warn (invocation);
  return wants_raw_events (&options) ? list_raw_events (invocation, &options, error)
                                     : list_spans (invocation, &options, error);
}

const CliCommand cli_events_command = { "events",
                                        N_ ("List GC pauses, lock waits, requests and other events"), run };
