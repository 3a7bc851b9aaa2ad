/* A recording that `emberline-cli` makes on the host. */

#include <glib/gi18n.h>
#include <signal.h>

#include "recording/ember-host.h"

#define PROGRESS_WORD "emberline-progress"
#define ERROR_PREFIX "emberline-cli: "

char *
ember_host_format_progress (EmberRecordProgress progress)
{
  char reading[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup_printf (PROGRESS_WORD " %d %" G_GINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
                                        " %s",
                          progress.phase, progress.elapsed, progress.size, progress.n_lost,
                          g_ascii_dtostr (reading, sizeof reading, progress.reading));
}

static EmberRecordProgress
parse_progress (char *text)
{
  EmberRecordProgress progress;

  progress.phase = g_ascii_strtoull (text, &text, 10);
  progress.elapsed = g_ascii_strtoll (text, &text, 10);
  progress.size = g_ascii_strtoull (text, &text, 10);
  progress.n_lost = g_ascii_strtoull (text, &text, 10);
  progress.reading = g_ascii_strtod (text, NULL);
  return progress;
}

static void
add_text (GStrvBuilder *arguments, const char *option, const char *text)
{
  if (text != NULL)
    g_strv_builder_add_many (arguments, option, text, NULL);
}

static void
add_number (GStrvBuilder *arguments, const char *option, gint64 number, const char *unit)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT "%s", number, unit);

  add_text (arguments, option, text);
}

static GStrv
list_arguments (const EmberRecipe *recipe, GFile *destination)
{
  g_autoptr (GStrvBuilder) arguments = g_strv_builder_new ();

  g_strv_builder_add_many (arguments, recipe->is_snapshot ? "snapshot" : "record", "--relay", "--json",
                           "--output", g_file_peek_path (destination), NULL);
  add_text (arguments, "--label", recipe->label);
  if (!recipe->is_snapshot)
    {
      add_text (arguments, "--preset", recipe->preset != NULL ? recipe->preset->id : NULL);
      add_text (arguments, "--providers", recipe->providers);
      add_text (arguments, "--sampler", ember_sampling_ids[recipe->sampling]);
      add_text (arguments, "--when", recipe->trigger);
      add_number (arguments, "--duration", recipe->duration / G_TIME_SPAN_MILLISECOND, "ms");
      add_number (arguments, "--max-size", (gint64) recipe->max_size, "B");
    }
  if (recipe->process != NULL)
    add_number (arguments, "--pid", recipe->process->pid, "");
  else
    {
      g_strv_builder_add (arguments, "--");
      g_strv_builder_addv (arguments, (const char **) recipe->command);
    }
  return g_strv_builder_end (arguments);
}

/* The first signal stops the recording, and a later one gives up on the names. */
static void
interrupt (GCancellable *cancellable, gpointer program)
{
  g_subprocess_send_signal (program, SIGINT);
}

/* Returns: (transfer full) (nullable): the error that it gave. */
static char *
follow (const EmberRecorder *recorder, GSubprocess *program)
{
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (g_subprocess_get_stderr_pipe (program));
  gulong stopping = g_cancellable_connect (recorder->stop, G_CALLBACK (interrupt), program, NULL);
  gulong abandoning = g_cancellable_connect (recorder->abandon, G_CALLBACK (interrupt), program, NULL);
  char *problem = NULL;

  for (char *line; (line = g_data_input_stream_read_line (lines, NULL, NULL, NULL)) != NULL; g_free (line))
    if (g_str_has_prefix (line, PROGRESS_WORD))
      {
        EmberRecordProgress progress = parse_progress (line + strlen (PROGRESS_WORD));

        recorder->report (&progress, recorder->user_data);
      }
    else if (g_str_has_prefix (line, ERROR_PREFIX))
      {
        g_free (problem);
        problem = g_utf8_make_valid (line + strlen (ERROR_PREFIX), -1);
      }
  g_cancellable_disconnect (recorder->stop, stopping);
  g_cancellable_disconnect (recorder->abandon, abandoning);
  return problem;
}

void
ember_host_record (const EmberRecorder *recorder, GFile *destination, EmberRecordResult *result)
{
  g_auto (GStrv) arguments = list_arguments (recorder->recipe, destination);
  g_autoptr (GSubprocess) program =
      ember_host_spawn ((const char *const *) arguments, recorder->recipe->folder,
                        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, &result->error);
  g_autofree char *problem = program != NULL ? follow (recorder, program) : NULL;

  if (program != NULL && !g_subprocess_wait_check (program, NULL, NULL))
    result->error = g_error_new_literal (
        G_IO_ERROR, G_IO_ERROR_FAILED,
        problem != NULL ? problem : _ ("The recorder outside the sandbox ended unexpectedly."));
  if (g_file_query_exists (destination, NULL))
    result->file = g_object_ref (destination);
}
