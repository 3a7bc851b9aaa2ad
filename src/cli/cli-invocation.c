#include "cli-invocation.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "cli-table.h"
#include "ember-error.h"
#include "ember-open.h"
#include "ember-symbol-search.h"
#include "ember-warnings.h"

static GOptionGroup *
output_options_new (CliInvocation *self)
{
  GOptionGroup *group =
      g_option_group_new ("output", _ ("Output Options:"), _ ("Show the options for output"), NULL, NULL);
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &self->wants_json, N_ ("Print one JSON object") },
    { "csv", 0, 0, G_OPTION_ARG_NONE, &self->wants_csv, N_ ("Print CSV") },
    { "limit", 0, 0, G_OPTION_ARG_INT, &self->limit_option, N_ ("Print at most N rows; 0 means all"), "N" },
    { "no-cache", 0, 0, G_OPTION_ARG_NONE, &self->bypasses_cache,
      N_ ("Index the file afresh, and keep nothing") },
    { NULL },
  };

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, entries);
  return group;
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, message);
  return FALSE;
}

static char *
dup_display_name (const char *path)
{
  return g_str_equal (path, "-") ? g_strdup (_ ("standard input")) : g_filename_display_name (path);
}

gboolean
cli_invocation_parse (CliInvocation *self,
                      const CliCommand *command,
                      const GOptionEntry *options,
                      int default_limit,
                      GStrv *argv,
                      GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_auto (GStrv) files = NULL;
  const GOptionEntry operands[] = { { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files, NULL,
                                      self->takes_baseline    ? N_ ("BASELINE FILE")
                                      : self->takes_statement ? N_ ("FILE QUERY")
                                                              : N_ ("FILE") },
                                    { NULL } };
  const char *path;

  self->limit_option = default_limit;
  g_option_context_set_summary (context, _ (command->summary));
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  g_option_context_add_main_entries (context, operands, GETTEXT_PACKAGE);
  g_option_context_add_group (context, output_options_new (self));
  g_option_context_add_group (context, ember_symbol_search_options_new ());
  g_option_context_add_group (context, cli_selection_options_new (&self->selection));
  if (!g_option_context_parse_strv (context, argv, error) || !cli_selection_check (&self->selection, error))
    return FALSE;

  if (self->takes_statement && (files == NULL || g_strv_length (files) != 2))
    return refuse (error, _ ("Name one trace file, and then give the query in quotes"));
  if (self->takes_statement)
    self->statement = g_steal_pointer (&files[1]);
  if (files == NULL || g_strv_length (files) != (self->takes_baseline ? 2 : 1))
    return refuse (error, self->takes_baseline
                              ? _ ("Name two trace files: the baseline, and then the current one")
                              : _ ("Name one trace file"));
  if (self->wants_json && self->wants_csv)
    return refuse (error, _ ("Choose either --json or --csv"));
  if (self->limit_option < 0)
    return refuse (error, _ ("--limit cannot be negative"));

  path = files[self->takes_baseline ? 1 : 0];
  self->baseline_path = self->takes_baseline ? g_strdup (files[0]) : NULL;
  self->path = g_strdup (path);
  self->file_name = dup_display_name (path);
  self->limit = self->limit_option > 0 ? (guint) self->limit_option : G_MAXUINT;
  self->output = self->wants_json ? CLI_JSON : self->wants_csv ? CLI_CSV : CLI_FOR_PEOPLE;

  /* What programs read is the same everywhere, down to the words in it. */
  if (self->output != CLI_FOR_PEOPLE)
    {
      setlocale (LC_NUMERIC, "C");
      setlocale (LC_MESSAGES, "C");
    }
  return TRUE;
}

static void
show_progress (double fraction, gpointer user_data)
{
  *(gboolean *) user_data = TRUE;
  g_printerr ("\r%s %3.0f%%", _ ("Indexing…"), fraction * 100);
}

EmberTrace *
cli_invocation_open_file (const CliInvocation *self, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (g_str_equal (path, "-") ? "/dev/stdin" : path);
  g_autofree char *name = dup_display_name (path);
  gboolean has_shown_progress = FALSE;
  EmberOpenOptions options = { self->bypasses_cache, isatty (STDERR_FILENO) ? show_progress : NULL,
                               &has_shown_progress };
  EmberTrace *trace = ember_trace_open (file, &options, NULL, error);

  if (has_shown_progress)
    g_printerr ("\r\033[K");
  if (trace == NULL)
    g_prefix_error (error, "%s: ", name);
  return trace;
}

gboolean
cli_invocation_open (CliInvocation *self, GError **error)
{
  self->trace = cli_invocation_open_file (self, self->path, error);
  return self->trace != NULL && cli_selection_make_query (&self->selection, self->trace, &self->query, error);
}

void
cli_invocation_warn (const CliInvocation *self)
{
  g_autoptr (GArray) warnings = ember_trace_list_warnings (self->trace);

  for (guint i = 0; i < warnings->len; i++)
    cli_warn ("%s %s", g_array_index (warnings, EmberWarning, i).problem,
              g_array_index (warnings, EmberWarning, i).remedy);
}

void
cli_invocation_clear (CliInvocation *self)
{
  g_clear_pointer (&self->trace, ember_trace_unref);
  ember_query_clear (&self->query);
  cli_selection_clear (&self->selection);
  g_free (self->file_name);
  g_free (self->path);
  g_free (self->baseline_path);
  g_free (self->statement);
}

int
cli_choose (const char *option, const char *value, const char *const *choices, GError **error)
{
  g_autofree char *list = g_strjoinv (", ", (char **) choices);

  for (int i = 0; choices[i] != NULL; i++)
    if (value == NULL || g_str_equal (choices[i], value))
      return i;
  /* Translators: an option, the value that was given, and a list of those that it takes. */
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("%s cannot be “%s”. It takes: %s"), option, value,
               list);
  return -1;
}

void
cli_warn (const char *format, ...)
{
  g_autofree char *message = NULL;
  g_autofree char *printable = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  printable = cli_make_printable (message);
  g_printerr (_ ("Warning: %s\n"), printable);
}
