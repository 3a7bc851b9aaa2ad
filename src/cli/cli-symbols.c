#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-profile.h"
#include "cli-table.h"
#include "ember-module-list.h"

static const char *
unless_empty (const char *text)
{
  return text[0] != '\0' ? text : NULL;
}

static void
print_table (const CliInvocation *invocation, const EmberProfile *profile, const GArray *rows, CliJson *json)
{
  static const CliColumn columns[] = {
    { "name", N_ ("Module") },
    { "path" },
    { "build_id" },
    { "file" },
    { "state" },
    { "self", N_ ("Exclusive"), TRUE },
    { NULL, "", TRUE },
    { "total", N_ ("Inclusive"), TRUE },
    { NULL, "", TRUE },
    { "self_samples", NULL, TRUE },
    { "total_samples", NULL, TRUE },
    { NULL, N_ ("Status") },
    { "remedy" },
    { NULL },
  };
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "modules");

  for (guint i = 0; i < MIN (rows->len, invocation->limit); i++)
    {
      const EmberModuleRow *row = &g_array_index (rows, EmberModuleRow, i);

      cli_table_text (table, row->module.name);
      cli_table_text (table, unless_empty (row->module.path));
      cli_table_text (table, unless_empty (row->module.build_id));
      cli_table_text (table, unless_empty (row->module.file));
      cli_table_text (table, ember_module_row_get_code (row));
      cli_table_figure (table, TRUE, profile->unit, row->self.weight);
      cli_table_share (table, ember_profile_share (profile, row->self.weight));
      cli_table_figure (table, TRUE, profile->unit, row->total.weight);
      cli_table_share (table, ember_profile_share (profile, row->total.weight));
      cli_table_count (table, row->self.samples);
      cli_table_count (table, row->total.samples);
      cli_table_text (table, ember_module_row_get_status (row));
      cli_table_text (table, ember_module_row_get_remedy (row));
    }
}

static void
print_remedies (const CliInvocation *invocation, const GArray *rows)
{
  for (guint i = 0; i < MIN (rows->len, invocation->limit); i++)
    {
      const EmberModuleRow *row = &g_array_index (rows, EmberModuleRow, i);

      if (ember_module_row_get_remedy (row) == NULL)
        continue;
      g_print ("\n");
      cli_print_line ("%s", row->module.path[0] != '\0' ? row->module.path : row->module.name);
      if (row->module.build_id[0] != '\0')
        cli_print_line (_ ("  Build id: %s"), row->module.build_id);
      if (row->module.state == EMBER_MODULE_MISMATCHED)
        cli_print_line (_ ("  Refused: %s"), row->module.file);
      cli_print_line ("  %s", ember_module_row_get_remedy (row));
    }
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (CliJson) json = NULL;
  g_autoptr (GArray) rows = NULL;

  if (!cli_invocation_parse (invocation, &cli_symbols_command, (GOptionEntry[]){ { NULL } }, 0, argv,
                             error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;
  profile = ember_profile_new (invocation->trace, &invocation->query);
  rows = ember_module_list_new (profile);
  json = cli_begin_profile (invocation, profile);
  if (rows->len == 0 && invocation->output == CLI_FOR_PEOPLE)
    cli_print_line ("%s", _ ("The trace lists no native modules."));
  else
    print_table (invocation, profile, rows, json);
  if (rows->len > 0 && invocation->output == CLI_FOR_PEOPLE)
    cli_print_line ("%s", _ ("The costs are those of frames whose names are missing or in doubt."));
  if (invocation->output == CLI_FOR_PEOPLE)
    print_remedies (invocation, rows);
  return TRUE;
}

const CliCommand cli_symbols_command = { "symbols", N_ ("List the native modules, and which lack symbols"),
                                         run };
