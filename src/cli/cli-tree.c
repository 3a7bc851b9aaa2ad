#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-profile.h"
#include "cli-table.h"
#include "ember-error.h"
#include "ember-outline.h"

/* For people. Programs get the whole tree, so that its parts add up. */
#define DEFAULT_MIN_PERCENT 1.0

typedef struct
{
  const EmberProfile *profile;
  CliJson *json;
  CliTable *table;
  guint open_depth; /* of the branch whose children are being written as JSON */
} Printer;

static void
print_json_branch (Printer *printer, const EmberBranch *branch, const EmberSymbol *symbol)
{
  CliJson *json = printer->json;

  for (; printer->open_depth >= branch->depth; printer->open_depth--)
    {
      cli_json_close (json);
      cli_json_close (json);
    }
  printer->open_depth = branch->depth;
  cli_json_open_object (json, NULL);
  cli_json_text (json, "name", symbol->name);
  cli_json_text (json, "label", symbol->label);
  cli_json_figure (json, "self", TRUE, printer->profile->unit, branch->self.weight);
  cli_json_figure (json, "total", TRUE, printer->profile->unit, branch->total.weight);
  cli_json_integer (json, "self_samples", branch->self.samples);
  cli_json_integer (json, "total_samples", branch->total.samples);
  cli_json_open_array (json, "children");
}

static const CliColumn columns[] = {
  { "depth", NULL, TRUE },
  { "name" },
  { "label" },
  { "total", N_ ("Inclusive"), TRUE },
  { NULL, "", TRUE },
  { "self", N_ ("Exclusive"), TRUE },
  { NULL, "", TRUE },
  { NULL, N_ ("Name") },
  { NULL },
};

static void
print_table_row (Printer *printer, const EmberBranch *branch, const EmberSymbol *symbol)
{
  const EmberProfile *profile = printer->profile;
  g_autofree char *indented = g_strdup_printf ("%*s%s", (int) branch->depth - 1, "", symbol->label);

  cli_table_count (printer->table, branch->depth - 1);
  cli_table_text (printer->table, symbol->name);
  cli_table_text (printer->table, symbol->label);
  cli_table_figure (printer->table, TRUE, profile->unit, branch->total.weight);
  cli_table_share (printer->table, ember_profile_share (profile, branch->total.weight));
  cli_table_figure (printer->table, TRUE, profile->unit, branch->self.weight);
  cli_table_share (printer->table, ember_profile_share (profile, branch->self.weight));
  cli_table_text (printer->table, indented);
}

static void
print_tree (const CliInvocation *invocation, gboolean is_inverted, double min_percent)
{
  g_autoptr (EmberProfile) profile = ember_profile_new (invocation->trace, &invocation->query);
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, is_inverted);
  g_autoptr (GPtrArray) branches = ember_outline_list (outline, min_percent / 100);
  g_autoptr (CliJson) json = cli_begin_profile (invocation, profile);
  g_autoptr (CliTable) table =
      json == NULL ? cli_table_begin (invocation->output, columns, NULL, NULL) : NULL;
  Printer printer = { profile, json, table };

  if (json != NULL)
    cli_json_open_array (json, "roots");
  for (guint i = 0; i < MIN (branches->len, invocation->limit); i++)
    {
      const EmberBranch *branch = g_ptr_array_index (branches, i);

      (json != NULL ? print_json_branch : print_table_row) (&printer, branch,
                                                            ember_profile_symbol (profile, branch->symbol));
    }
}

static gboolean
parse_percentage (const char *text, double *percent, GError **error)
{
  char *end;

  *percent = g_ascii_strtod (text, &end);
  if (end > text && (g_str_equal (end, "") || g_str_equal (end, "%")) && *percent >= 0 && *percent <= 100)
    return TRUE;
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("--min-percent cannot be “%s”. It takes a number from 0 to 100, such as 0.5."), text);
  return FALSE;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *percentage = NULL;
  gboolean is_inverted = FALSE;
  const GOptionEntry options[] = {
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &is_inverted,
      N_ ("Begin at the innermost frames, with their callers beneath") },
    { "min-percent", 0, 0, G_OPTION_ARG_STRING, &percentage,
      N_ ("Leave out branches below this share of the total"), "P" },
    { NULL },
  };
  double min_percent;

  if (!cli_invocation_parse (invocation, &cli_tree_command, options, 0, argv, error))
    return FALSE;
  min_percent = invocation->output == CLI_FOR_PEOPLE ? DEFAULT_MIN_PERCENT : 0;
  if ((percentage != NULL && !parse_percentage (percentage, &min_percent, error)) ||
      !cli_invocation_open (invocation, error))
    return FALSE;
  print_tree (invocation, is_inverted, min_percent);
  return TRUE;
}

const CliCommand cli_tree_command = { "tree", N_ ("Print the call tree"), run };
