#include "cli-live.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <locale.h>

#include "ember-capture-error.h"
#include "ember-error.h"
#include "ember-process-list.h"
#include "ember-quantity.h"
#include "ember-target.h"

#define DURATION_LIMIT (366 * 86400)
#define SIZE_LIMIT 1e15

static struct
{
  GSourceFunc func;
  gpointer object;
} interruption;

gboolean
cli_refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (EMBER_ERROR, EMBER_ERROR_USAGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

void
cli_target_clear (CliTarget *self)
{
  g_free (self->pid);
  g_free (self->name);
  g_free (self->socket);
}

void
cli_target_add_options (CliTarget *self, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    { "pid", 'p', 0, G_OPTION_ARG_STRING, &self->pid, N_ ("The process with this id"), "N" },
    { "name", 'n', 0, G_OPTION_ARG_STRING, &self->name, N_ ("The one process of this name"), N_ ("NAME") },
    { "socket", 0, 0, G_OPTION_ARG_FILENAME, &self->socket, N_ ("The runtime behind this diagnostics socket"),
      N_ ("PATH") },
    { NULL },
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

int
cli_target_count_choices (const CliTarget *self)
{
  return (self->pid != NULL) + (self->name != NULL) + (self->socket != NULL);
}

static EmberProcess *
find_by_name (const char *name, GError **error)
{
  g_autoptr (GPtrArray) processes = ember_list_processes (EMBER_LIST_NATIVE);
  g_autoptr (GString) pids = g_string_new (NULL);
  EmberProcess *first = NULL;
  guint n_equals = 0;

  /* The list has those that can be attached first. */
  for (guint i = 0; i < processes->len; i++)
    {
      EmberProcess *process = processes->pdata[i];

      if (g_ascii_strcasecmp (process->name, name) != 0 ||
          (first != NULL && process->obstacle != first->obstacle))
        continue;
      first = first != NULL ? first : process;
      g_string_append_printf (pids, "%s%d", n_equals++ > 0 ? ", " : "", process->pid);
    }
  if (n_equals == 1)
    return ember_process_ref (first);
  if (n_equals == 0)
    g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_EXITED,
                 _ ("No process is called “%s”. “emberline-cli ps --all” lists them."), name);
  else
    cli_refuse (error, _ ("Several processes are called “%s”. Choose one with --pid: %s"), name, pids->str);
  return NULL;
}

EmberProcess *
cli_target_find (const CliTarget *self, GError **error)
{
  guint64 pid;

  if (cli_target_count_choices (self) != 1)
    cli_refuse (error, _ ("Choose one process, with --pid, --name or --socket"));
  else if (self->socket != NULL)
    return ember_process_new_for_socket (self->socket, NULL, error);
  else if (self->name != NULL)
    return find_by_name (self->name, error);
  else if (g_ascii_string_to_unsigned (self->pid, 10, 1, G_MAXINT, &pid, NULL))
    return ember_process_new ((int) pid, error);
  else
    cli_refuse (error, _ ("--pid cannot be “%s”. “emberline-cli ps” lists the ids of processes."), self->pid);
  return NULL;
}

GOptionContext *
cli_live_options_new (const CliCommand *command, const GOptionEntry *options)
{
  GOptionContext *context = g_option_context_new (NULL);

  g_option_context_set_summary (context, _ (command->summary));
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  return context;
}

gboolean
cli_live_parse (CliInvocation *invocation,
                GOptionContext *context,
                gboolean takes_csv,
                GStrv *argv,
                GError **error)
{
  gboolean wants_json = FALSE;
  gboolean wants_csv = FALSE;
  const GOptionEntry entries[] = {
    { "csv", 0, 0, G_OPTION_ARG_NONE, &wants_csv, N_ ("Print CSV") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &wants_json, N_ ("Print JSON") },
    { NULL },
  };

  g_option_context_add_main_entries (context, takes_csv ? entries : entries + 1, GETTEXT_PACKAGE);
  if (!g_option_context_parse_strv (context, argv, error))
    return FALSE;
  if ((*argv)[1] != NULL)
    return cli_refuse (error, _ ("“%s” is not an option of this command"), (*argv)[1]);
  if (wants_json && wants_csv)
    return cli_refuse (error, _ ("Choose either --json or --csv"));

  invocation->output = wants_json ? CLI_JSON : wants_csv ? CLI_CSV : CLI_FOR_PEOPLE;
  if (invocation->output != CLI_FOR_PEOPLE)
    {
      setlocale (LC_NUMERIC, "C");
      setlocale (LC_MESSAGES, "C");
    }
  return TRUE;
}

gboolean
cli_parse_duration (const char *option, const char *text, gint64 *microseconds, GError **error)
{
  double seconds;

  if (text == NULL)
    return TRUE;
  if (!ember_parse_quantity (text, "s", &seconds) || seconds < 1e-3 || seconds > DURATION_LIMIT)
    return cli_refuse (error,
                       _ ("%s cannot be “%s”. It takes a time such as 250ms, 30s or 2m, up to a year."),
                       option, text);
  *microseconds = (gint64) (seconds * G_USEC_PER_SEC);
  return TRUE;
}

gboolean
cli_parse_size (const char *option, const char *text, guint64 *bytes, GError **error)
{
  double size;

  if (text == NULL)
    return TRUE;
  if (!ember_parse_quantity (text, "bytes", &size) || size < 1e3 || size > SIZE_LIMIT)
    return cli_refuse (error, _ ("%s cannot be “%s”. It takes a size such as 50MB or 2GiB, of 1kB or more."),
                       option, text);
  *bytes = (guint64) size;
  return TRUE;
}

static gboolean
on_signal (gpointer user_data)
{
  interruption.func (interruption.object);
  return G_SOURCE_CONTINUE;
}

void
cli_catch_signals (void)
{
  struct sigaction hang_up;

  g_unix_signal_add (SIGINT, on_signal, NULL);
  g_unix_signal_add (SIGTERM, on_signal, NULL);
  /* Under nohup it is to carry on. */
  if (sigaction (SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
    g_unix_signal_add (SIGHUP, on_signal, NULL);
  /* A limit on the size of files is then an error like a full disk. */
  (void) signal (SIGXFSZ, SIG_IGN);
}

void
cli_run_until (gpointer object, const char *signal, GSourceFunc interrupt)
{
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);

  interruption.func = interrupt;
  interruption.object = object;
  g_signal_connect_swapped (object, signal, G_CALLBACK (g_main_loop_quit), loop);
  g_main_loop_run (loop);
}
