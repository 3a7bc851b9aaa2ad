#include <glib/gi18n.h>
#include <sys/stat.h>

#include "cli-bundle.h"
#include "cli-commands.h"
#include "ember-error.h"
#include "ember-export.h"

enum
{
  FORMAT_NETTRACE = EMBER_N_EXPORT_FORMATS,
  FORMAT_EMBER
};

static const char *const formats[] = { EMBER_EXPORT_FORMAT_NAMES, "nettrace", "ember", NULL };

static gboolean
export_profile (const CliInvocation *invocation,
                EmberExportOptions options,
                const char *output,
                GError **error)
{
  g_autoptr (GFile) destination = g_file_new_for_path (g_str_equal (output, "-") ? "/dev/stdout" : output);

  if (!ember_export_check (invocation->trace, &invocation->query, options.format, error))
    return FALSE;
  cli_invocation_warn (invocation);
  return cli_blame_output (
      ember_export (invocation->trace, &invocation->query, options, destination, NULL, error), output, error);
}

static gboolean
is_the_input (const CliInvocation *invocation, const char *output)
{
  struct stat from;
  struct stat to;

  return stat (invocation->path, &from) == 0 && stat (output, &to) == 0 && S_ISREG (from.st_mode) &&
         from.st_dev == to.st_dev && from.st_ino == to.st_ino;
}

static gboolean
check_output (const CliInvocation *invocation,
              const CliBaseline *baseline,
              int format,
              const char *output,
              GError **error)
{
  const char *problem = NULL;

  if (output == NULL)
    problem = _ ("Give -o the name of the file to write");
  else if (g_str_equal (output, "-") && format >= FORMAT_NETTRACE)
    problem = _ ("This format cannot be written to standard output. Give -o the name of a file.");
  else if (baseline->paths != NULL && format != FORMAT_EMBER)
    problem = _ ("Only --format ember can hold a baseline");
  else if (is_the_input (invocation, output))
    problem = _ ("-o names the trace itself, which would be lost. Give it another name.");
  if (problem != NULL)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, problem);
  return problem == NULL;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *name = NULL;
  g_autofree char *output = NULL;
  gboolean redacts = FALSE;
  g_auto (CliBaseline) baseline = { 0 };
  const GOptionEntry own[] = {
    { "format", 0, 0, G_OPTION_ARG_STRING, &name,
      N_ ("What to write: speedscope, collapsed, pprof, chrome, nettrace or ember"), N_ ("FORMAT") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The file to write, or - for standard output"),
      N_ ("FILE") },
    { "redact", 0, 0, G_OPTION_ARG_NONE, &redacts,
      N_ ("Leave out paths, URLs, SQL, messages, command lines, host names and payloads") },
    { NULL },
  };
  g_autofree GOptionEntry *entries = cli_baseline_add_options (&baseline, own);
  int format;

  if (!cli_invocation_parse (invocation, &cli_export_command, entries, 0, argv, error))
    return FALSE;
  if (name == NULL)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("Choose a --format: speedscope, collapsed, pprof, chrome, nettrace or ember"));
      return FALSE;
    }
  format = cli_choose ("--format", name, formats, error);
  if (format < 0 || !check_output (invocation, &baseline, format, output, error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;

  if (format == FORMAT_EMBER)
    return cli_export_ember (invocation, &baseline, redacts, output, error);
  if (format == FORMAT_NETTRACE)
    return cli_export_nettrace (invocation, redacts, output, error);
  return export_profile (invocation, (EmberExportOptions){ format, redacts }, output, error);
}

const CliCommand cli_export_command = { "export", N_ ("Write the selection for another tool"), run };
