#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-profile.h"
#include "cli-table.h"
#include "ember-error.h"
#include "ember-hot-spots.h"
#include "ember-source-lines.h"

/* With @name NULL it is the costliest. Returns: the symbol, or 0. */
static guint32
find_function (const EmberProfile *profile, const char *name)
{
  g_autoptr (GArray) rows = ember_hot_spots_of_symbols (profile, EMBER_SORT_SELF);

  for (guint i = 0; i < rows->len; i++)
    {
      const EmberHotSpot *row = &g_array_index (rows, EmberHotSpot, i);

      if (name == NULL || g_str_equal (row->name, name) || g_str_equal (row->label, name))
        return row->id;
    }
  return 0;
}

static void
print_table (const CliInvocation *invocation,
             const EmberProfile *profile,
             const EmberSourceLines *source,
             CliJson *json)
{
  static const CliColumn columns[] = {
    { "file" },
    { "line", NULL, TRUE },
    { "self", N_ ("Exclusive"), TRUE },
    { NULL, "", TRUE },
    { "total", N_ ("Inclusive"), TRUE },
    { NULL, "", TRUE },
    { "self_samples", NULL, TRUE },
    { "total_samples", NULL, TRUE },
    { NULL, N_ ("Line") },
    { "text", N_ ("Source") },
    { NULL },
  };
  g_autoptr (GArray) chosen = ember_source_lines_choose (source, invocation->limit);
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "rows");

  for (guint i = 0; i < chosen->len; i++)
    {
      const EmberLineCost *line =
          &g_array_index (source->lines, EmberLineCost, g_array_index (chosen, guint, i));
      g_autofree char *name = g_path_get_basename (line->file);
      g_autofree char *place = g_strdup_printf ("%s:%u", name, line->line);

      cli_table_text (table, line->file);
      cli_table_id (table, line->line);
      cli_table_figure (table, TRUE, profile->unit, line->self.weight);
      cli_table_share (table, ember_profile_share (profile, line->self.weight));
      cli_table_figure (table, TRUE, profile->unit, line->total.weight);
      cli_table_share (table, ember_profile_share (profile, line->total.weight));
      cli_table_count (table, line->self.samples);
      cli_table_count (table, line->total.samples);
      cli_table_text (table, place);
      cli_table_text (table, line->text);
    }
}

static void
print_lines (const CliInvocation *invocation, const EmberProfile *profile, guint32 symbol)
{
  const char *name = ember_profile_symbol (profile, symbol)->name;
  g_autoptr (EmberSourceLines) source = ember_source_lines_new (profile, symbol);
  g_autoptr (CliJson) json = cli_begin_profile (invocation, profile);

  if (source->lines->len == 0)
    cli_warn (
        _ ("The trace has no source lines for %s. They come from the debug information of native code."),
        name);
  if (source->may_be_edited)
    cli_warn ("%s", _ ("The source is newer than the binary, so its lines may have moved."));
  if (json != NULL)
    cli_json_text (json, "name", name);
  else if (invocation->output == CLI_FOR_PEOPLE)
    cli_print_line ("%s", name);
  print_table (invocation, profile, source, json);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *name = NULL;
  const GOptionEntry options[] = {
    { "function", 0, 0, G_OPTION_ARG_STRING, &name,
      N_ ("Its name as “top” gives it; by default the costliest"), N_ ("NAME") },
    { NULL },
  };
  g_autoptr (EmberProfile) profile = NULL;
  guint32 symbol;

  if (!cli_invocation_parse (invocation, &cli_lines_command, options, 0, argv, error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;
  profile = ember_profile_new (invocation->trace, &invocation->query);
  symbol = find_function (profile, name);
  if (symbol == 0 && name != NULL)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("No function called “%s” has any cost in the selection"), name);
      return FALSE;
    }
  print_lines (invocation, profile, symbol);
  return TRUE;
}

const CliCommand cli_lines_command = { "lines", N_ ("Show a native function’s cost by source line"), run };
