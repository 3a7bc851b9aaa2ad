#include "cli-recording.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "cli-table.h"
#include "ember-format.h"
#include "recording/ember-host.h"
#include "recording/ember-recording.h"

#define MEBIBYTE (1 << 20)

void
cli_recording_clear (CliRecording *self)
{
  cli_target_clear (&self->target);
  ember_recipe_free (self->recipe);
  g_free (self->output);
  g_free (self->buffer_size);
}

gboolean
cli_recording_parse (CliRecording *self,
                     CliInvocation *invocation,
                     GOptionContext *context,
                     GStrv *argv,
                     GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output, N_ ("The file to write: .ember or .nettrace"),
      N_ ("FILE") },
    { "force", 0, 0, G_OPTION_ARG_NONE, &self->replaces, N_ ("Replace the file if it exists") },
    { "label", 0, 0, G_OPTION_ARG_STRING, &self->recipe->label, N_ ("Keep these words with the capture"),
      N_ ("TEXT") },
    { "buffer-size", 0, 0, G_OPTION_ARG_STRING, &self->buffer_size,
      N_ ("The most memory that the process may use for events"), "S" },
    { "progress", 0, 0, G_OPTION_ARG_NONE, &self->shows_progress,
      N_ ("Show progress even without a terminal") },
    { "relay", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &self->relays_progress },
    { NULL },
  };
  g_autofree char *name = NULL;
  guint64 buffer_size = 0;

  cli_target_add_options (&self->target, context);
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!cli_live_parse (invocation, context, FALSE, argv, error) ||
      !cli_parse_size ("--buffer-size", self->buffer_size, &buffer_size, error))
    return FALSE;

  name = g_ascii_strdown (self->output != NULL ? self->output : "", -1);
  self->recipe->is_plain = g_str_has_suffix (name, ".nettrace");
  self->recipe->is_quiet = invocation->output == CLI_JSON;
  self->recipe->buffer_megabytes = (guint) ((buffer_size + MEBIBYTE - 1) / MEBIBYTE);
  return self->recipe->is_plain || g_str_has_suffix (name, ".ember") ||
         cli_refuse (error, _ ("Name the file to write with -o, ending in .ember or .nettrace"));
}

gboolean
cli_recording_aim (CliRecording *self, GError **error)
{
  if (!ember_recipe_check (self->recipe, error))
    return FALSE;
  if (self->recipe->command != NULL)
    return TRUE;
  self->recipe->process = cli_target_find (&self->target, error);
  return self->recipe->process != NULL;
}

/* A terminal gets one line that changes, and a log gets a line for each phase. */
static void
show_progress (EmberRecording *recording, int *last_phase)
{
  int phase = (int) ember_recording_get_progress (recording).phase;
  g_autofree char *status = ember_recording_dup_status (recording);
  g_autofree char *line = cli_make_printable (status);

  if (isatty (STDERR_FILENO))
    g_printerr ("\r%s\033[K", line);
  else if (phase != *last_phase)
    g_printerr ("%s\n", line);
  *last_phase = phase;
}

static void
relay_progress (EmberRecording *recording)
{
  g_autofree char *line = ember_host_format_progress (ember_recording_get_progress (recording));

  g_printerr ("\n%s\n", line);
}

/* Programs such as timeout send one signal twice, so only a later one gives up on the names. */
static gboolean
interrupt (gpointer recording)
{
  static gint64 first;
  gint64 now = g_get_monotonic_time ();

  first = first != 0 ? first : now;
  (now - first > G_TIME_SPAN_SECOND ? ember_recording_abandon : ember_recording_stop) (recording);
  return G_SOURCE_CONTINUE;
}

static void
print_result (EmberRecording *recording, CliOutput output)
{
  static const char *const endings[] = {
    [EMBER_ENDING_DURATION] = "duration", [EMBER_ENDING_SIZE] = "size", [EMBER_ENDING_STOP] = "signal",
    [EMBER_ENDING_EXIT] = "exit",         [EMBER_ENDING_DISK] = "disk", [EMBER_ENDING_FAILURE] = "failure",
  };
  const EmberRecordResult *result = ember_recording_get_result (recording);
  EmberRecordProgress progress = ember_recording_get_progress (recording);
  g_autofree char *name = g_file_get_parse_name (result->file);
  g_autofree char *duration = ember_format_duration (progress.elapsed * EMBER_MICROSECOND);
  g_autofree char *size = NULL;
  g_autoptr (CliJson) json = NULL;
  GStatBuf status = { 0 };

  g_stat (g_file_peek_path (result->file), &status);
  size = g_format_size (status.st_size);
  if (output != CLI_JSON)
    {
      /* Translators: a file, the time that was recorded, and the size of the file. */
      cli_print_line (_ ("Saved %s (%s, %s)"), name, duration, size);
      return;
    }

  json = cli_json_begin ();
  cli_json_text (json, "file", name);
  cli_json_integer (json, "size_bytes", status.st_size);
  cli_json_integer (json, "duration_ms", progress.elapsed / G_TIME_SPAN_MILLISECOND);
  cli_json_integer (json, "lost_events", (gint64) progress.n_lost);
  cli_json_text (json, "sampler", result->sampler);
  cli_json_text (json, "ended_by", endings[result->ending]);
  cli_json_open_array (json, "warnings");
  for (guint i = 0; i < result->warnings->len; i++)
    {
      g_autofree char *warning = cli_make_printable (result->warnings->pdata[i]);

      cli_json_text (json, NULL, warning);
    }
}

static gboolean
explain (const EmberRecordResult *result, GError **error)
{
  const GError *cause = result->error;

  if (cause == NULL)
    return TRUE;
  if (result->file != NULL)
    g_set_error (error, cause->domain, cause->code, _ ("%s is incomplete, but opens. %s"),
                 g_file_peek_path (result->file), cause->message);
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
    /* Translators: %s says that a file exists. */
    g_set_error (error, cause->domain, cause->code, _ ("%s --force replaces it."), cause->message);
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_set_error_literal (error, cause->domain, cause->code, _ ("Stopped before anything was recorded."));
  else
    g_propagate_error (error, g_error_copy (cause));
  return FALSE;
}

gboolean
cli_recording_run (const CliRecording *self, const CliInvocation *invocation, GError **error)
{
  g_autoptr (GFile) destination = g_file_new_for_path (self->output);
  g_autoptr (EmberRecording) recording = NULL;
  const EmberRecordResult *result;
  int last_phase = -1;

  cli_catch_signals ();
  recording = ember_recording_start (self->recipe, destination, self->replaces);
  if (self->shows_progress || isatty (STDERR_FILENO))
    g_signal_connect (recording, "progress", G_CALLBACK (show_progress), &last_phase);
  if (self->relays_progress)
    g_signal_connect (recording, "progress", G_CALLBACK (relay_progress), NULL);
  cli_run_until (recording, "finished", interrupt);
  if (last_phase >= 0 && isatty (STDERR_FILENO))
    g_printerr ("\r\033[K");

  result = ember_recording_get_result (recording);
  for (guint i = 0; i < result->warnings->len; i++)
    cli_warn ("%s", (const char *) result->warnings->pdata[i]);
  if (result->file != NULL)
    print_result (recording, invocation->output);
  return explain (result, error);
}
