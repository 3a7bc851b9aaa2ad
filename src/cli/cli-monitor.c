#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

#include "cli-bundle.h"
#include "cli-commands.h"
#include "cli-json.h"
#include "cli-live.h"
#include "ember-draft.h"
#include "ember-format.h"
#include "recording/ember-watch.h"

#define INTERVAL_LIMIT G_TIME_SPAN_HOUR
#define LINES_TO_A_HEADING 20
#define COLUMN_WIDTH 11

typedef struct
{
  CliOutput output;
  gint64 duration; /* 0 for no end, like limit */
  int limit;
  int n_lines;
  const char *caveat;
} Printing;

/* What fits on a terminal. */
static const EmberGauge shown[] = {
  EMBER_GAUGE_CPU,        EMBER_GAUGE_ALLOCATION,  EMBER_GAUGE_HEAP,         EMBER_GAUGE_GC_TIME,
  EMBER_GAUGE_CONTENTION, EMBER_GAUGE_EXCEPTIONS,  EMBER_GAUGE_POOL_THREADS, EMBER_GAUGE_POOL_QUEUE,
  EMBER_GAUGE_REQUESTS,   EMBER_GAUGE_LATENCY_P95, EMBER_GAUGE_RESIDENT,
};

static void
print_json (const EmberGaugeReading *reading, GDateTime *start)
{
  g_autoptr (CliJson) json = cli_json_begin ();
  g_autofree char *utc = ember_reading_dup_utc (reading, start);

  cli_json_text (json, "utc", utc);
  cli_json_integer (json, "time_ms", reading->time / G_TIME_SPAN_MILLISECOND);
  cli_json_integer (json, "interval_ms", reading->span / G_TIME_SPAN_MILLISECOND);
  for (int i = 0; i < EMBER_N_GAUGES; i++)
    cli_json_double (json, ember_gauges[i].key, round (reading->values[i] * 1000) / 1000);
}

static void
print_csv (const EmberGaugeReading *reading, GDateTime *start, gboolean is_first)
{
  g_autofree char *header = ember_reading_csv_header ();
  g_autofree char *line = ember_reading_to_csv (reading, start);

  g_print ("%s%s", is_first ? header : "", line);
}

static void
print_cell (const char *text)
{
  g_print (" %*s%s", MAX (COLUMN_WIDTH - 1 - (int) g_utf8_strlen (text, -1), 0), "", text);
}

/* The headings are the names that triggers use. */
static void
print_line (const EmberGaugeReading *reading, gboolean has_heading)
{
  for (gsize i = 0; has_heading && i < G_N_ELEMENTS (shown); i++)
    print_cell (ember_gauges[shown[i]].id);
  g_print ("%s", has_heading ? "\n" : "");
  for (gsize i = 0; i < G_N_ELEMENTS (shown); i++)
    {
      double value = reading->values[shown[i]];
      g_autofree char *text =
          isnan (value) ? NULL : ember_format_measure (value, ember_gauges[shown[i]].unit);

      print_cell (text != NULL ? text : "–");
    }
  g_print ("\n");
}

static void
on_read (EmberWatch *watch, Printing *self)
{
  const GArray *history = ember_watch_get_history (watch);
  const EmberGaugeReading *reading = &g_array_index (history, EmberGaugeReading, history->len - 1);

  if (ember_watch_get_caveat (watch) != self->caveat)
    cli_warn ("%s", self->caveat = ember_watch_get_caveat (watch));
  if (self->output == CLI_JSON)
    print_json (reading, ember_watch_get_start (watch));
  else if (self->output == CLI_CSV)
    print_csv (reading, ember_watch_get_start (watch), self->n_lines == 0);
  else
    print_line (reading, self->n_lines % LINES_TO_A_HEADING == 0);

  if (++self->n_lines == self->limit || fflush (stdout) != 0 || ferror (stdout) ||
      (self->duration > 0 && reading->time + reading->span / 4 >= self->duration))
    ember_watch_stop (watch);
}

static gboolean
stop (gpointer watch)
{
  ember_watch_stop (watch);
  return G_SOURCE_CONTINUE;
}

static EmberDraft *
prepare_output (const char *path, gboolean replaces, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  EmberDraft *draft = NULL;

  if (!replaces && g_file_query_exists (file, NULL))
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("It exists already. --force replaces it."));
  else
    draft = ember_draft_new (file, error);
  cli_blame_output (draft != NULL, path, error);
  return draft;
}

static gboolean
save (EmberWatch *watch, EmberDraft *draft, const char *path, gboolean replaces, GError **error)
{
  g_autoptr (GBytes) bytes = ember_watch_export (watch, path);

  return cli_blame_output (
      ember_draft_append (draft, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error) &&
          ember_draft_commit (draft, replaces, error),
      path, error);
}

/* A process that exits while it is watched is the end, and no failure. */
static gboolean
check_ending (EmberWatch *watch, GError **error)
{
  const GError *cause = ember_watch_get_error (watch);
  const EmberProcess *process = ember_watch_get_process (watch);

  if (cause == NULL)
    return TRUE;
  if (ember_watch_get_history (watch)->len > 0)
    {
      cli_warn ("%s: %s", process->name, cause->message);
      return TRUE;
    }
  g_propagate_error (error, g_error_copy (cause));
  ember_process_prefix_error (process, error);
  return FALSE;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (CliTarget) target = { 0 };
  g_autofree char *interval_text = NULL;
  g_autofree char *duration_text = NULL;
  g_autofree char *output = NULL;
  gboolean replaces = FALSE;
  gint64 interval = G_TIME_SPAN_SECOND;
  Printing printing = { 0 };
  const GOptionEntry options[] = {
    { "interval", 0, 0, G_OPTION_ARG_STRING, &interval_text, N_ ("Whole seconds between readings (1s)"),
      "T" },
    { "duration", 0, 0, G_OPTION_ARG_STRING, &duration_text, N_ ("Stop after this long"), "T" },
    { "limit", 0, 0, G_OPTION_ARG_INT, &printing.limit, N_ ("Stop after N readings"), "N" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Also save the readings, as .nettrace or .csv"),
      N_ ("FILE") },
    { "force", 0, 0, G_OPTION_ARG_NONE, &replaces, N_ ("Replace the file if it exists") },
    { NULL },
  };
  g_autoptr (GOptionContext) context = cli_live_options_new (&cli_monitor_command, options);
  g_autoptr (EmberProcess) process = NULL;
  g_autoptr (EmberDraft) draft = NULL;
  g_autoptr (EmberWatch) watch = NULL;

  cli_target_add_options (&target, context);
  if (!cli_live_parse (invocation, context, TRUE, argv, error) ||
      !cli_parse_duration ("--interval", interval_text, &interval, error) ||
      !cli_parse_duration ("--duration", duration_text, &printing.duration, error))
    return FALSE;
  if (interval % G_TIME_SPAN_SECOND != 0 || interval > INTERVAL_LIMIT)
    return cli_refuse (error, _ ("--interval takes whole seconds, up to an hour"));
  if (printing.limit < 0)
    return cli_refuse (error, _ ("--limit cannot be negative"));
  if ((process = cli_target_find (&target, error)) == NULL ||
      (output != NULL && (draft = prepare_output (output, replaces, error)) == NULL))
    return FALSE;

  printing.output = invocation->output;
  cli_catch_signals ();
  watch = ember_watch_start (process, (guint) (interval / G_TIME_SPAN_SECOND));
  g_signal_connect (watch, "read", G_CALLBACK (on_read), &printing);
  cli_run_until (watch, "ended", stop);
  return check_ending (watch, error) && (draft == NULL || save (watch, draft, output, replaces, error));
}

const CliCommand cli_monitor_command = { "monitor", N_ ("Print the counters of a running process"), run };
