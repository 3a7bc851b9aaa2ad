#include <glib/gi18n.h>

#include "cli-bundle.h"
#include "cli-commands.h"
#include "cli-exhibit.h"
#include "ember-error.h"

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (CliExhibit) flags = { 0 };
  g_auto (EmberPictureOptions) options = { 0 };
  const GOptionEntry own[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output,
      N_ ("The Markdown file to write; its pictures go beside it"), N_ ("FILE") },
    { NULL },
  };
  g_autofree GOptionEntry *entries = cli_exhibit_add_options (&flags, own);
  g_autoptr (EmberExhibit) exhibit = NULL;
  g_autoptr (GFile) destination = NULL;

  if (!cli_invocation_parse (invocation, &cli_report_command, entries, 0, argv, error))
    return FALSE;
  if (flags.output == NULL || g_str_equal (flags.output, "-") ||
      g_file_test (flags.output, G_FILE_TEST_IS_DIR))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("Give -o the name of a file, such as review.md"));
      return FALSE;
    }
  exhibit = cli_exhibit_open (&flags, invocation, &options, error);
  destination = g_file_new_for_path (flags.output);
  return exhibit != NULL &&
         cli_blame_output (ember_exhibit_write_report (exhibit, &options, destination, NULL, error),
                           flags.output, error);
}

const CliCommand cli_report_command = { "report", N_ ("Write a summary for a review, with pictures"), run };
