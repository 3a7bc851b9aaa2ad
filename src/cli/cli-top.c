#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-heap-commands.h"
#include "cli-profile.h"
#include "cli-table.h"
#include "ember-hot-spots.h"
#include "ember-vocabulary.h"

#define DEFAULT_LIMIT 20

static const char *const sorts[] = { "self", "total", NULL };

static const char *const traits[] = { NULL, "closure", "delegate", "async-state" };

static void
print_symbols (const CliInvocation *invocation, const EmberProfile *profile, EmberSort sort, CliJson *json)
{
  static const CliColumn columns[] = {
    { "name" },
    { "label" },
    { "module" },
    { "self", N_ ("Exclusive"), TRUE },
    { NULL, "", TRUE },
    { "total", N_ ("Inclusive"), TRUE },
    { NULL, "", TRUE },
    { "self_samples", NULL, TRUE },
    { "total_samples", NULL, TRUE },
    { "owner" },
    { NULL, N_ ("Name") },
    { NULL, N_ ("Module") },
    { NULL },
  };
  g_autoptr (GArray) rows = ember_hot_spots_of_symbols (profile, sort);
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "rows");

  for (guint i = 0; i < MIN (rows->len, invocation->limit); i++)
    {
      const EmberHotSpot *row = &g_array_index (rows, EmberHotSpot, i);
      const EmberSymbol *symbol = ember_profile_symbol (profile, row->id);
      const char *module = symbol->module[0] != '\0' && profile->query.shape.grouping != EMBER_BY_NAMESPACE
                               ? symbol->module
                               : NULL;
      g_autofree char *qualified = ember_symbol_dup_qualified_label (symbol);

      cli_table_text (table, row->name);
      cli_table_text (table, row->label);
      cli_table_text (table, module);
      cli_table_figure (table, TRUE, profile->unit, row->self.weight);
      cli_table_share (table, ember_profile_share (profile, row->self.weight));
      cli_table_figure (table, TRUE, profile->unit, row->total.weight);
      cli_table_share (table, ember_profile_share (profile, row->total.weight));
      cli_table_count (table, row->self.samples);
      cli_table_count (table, row->total.samples);
      cli_table_text (table, ember_owner_names[symbol->owner]);
      cli_table_text (table, qualified);
      cli_table_text (table, module);
    }
}

/* A type has no callees, so scripts find its cost under both of the usual keys. */
static void
print_object_types (const CliInvocation *invocation, const EmberProfile *profile, CliJson *json)
{
  gboolean has_sizes = profile->unit == EMBER_UNIT_BYTES;
  const CliColumn columns[] = {
    { "name" },
    { "label" },
    { "module" },
    { "self", NULL, TRUE },
    { "total", N_ ("Total"), TRUE },
    { NULL, "", TRUE },
    { "self_samples", NULL, TRUE },
    { "total_samples", NULL, TRUE },
    { "large_objects", has_sizes ? N_ ("Large objects") : NULL, TRUE },
    { "trait" },
    { NULL, N_ ("Type") },
    { NULL, "" },
    { NULL },
  };
  g_autoptr (GArray) rows = ember_hot_spots_of_object_types (profile);
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "rows");

  for (guint i = 0; i < MIN (rows->len, invocation->limit); i++)
    {
      const EmberHotSpot *row = &g_array_index (rows, EmberHotSpot, i);
      EmberTrait trait = ember_index_object_type (profile->trace->index, row->id)->trait;

      cli_table_text (table, row->name);
      cli_table_text (table, row->label);
      cli_table_text (table, NULL);
      cli_table_figure (table, TRUE, profile->unit, row->total.weight);
      cli_table_figure (table, TRUE, profile->unit, row->total.weight);
      cli_table_share (table, ember_profile_share (profile, row->total.weight));
      cli_table_count (table, row->total.samples);
      cli_table_count (table, row->total.samples);
      cli_table_figure (table, has_sizes, profile->unit, row->self.weight);
      cli_table_text (table, traits[trait]);
      cli_table_text (table, row->name);
      cli_table_text (table, ember_trait_get_label (trait));
    }
}

static gboolean
print_top (CliInvocation *invocation, EmberSort sort, int grouping, GError **error)
{
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (CliJson) json = NULL;

  if (grouping != CLI_BY_OBJECT_TYPE && cli_is_about_heap (invocation, NULL))
    return cli_print_heap_top (invocation, sort == EMBER_SORT_TOTAL, grouping, error);
  if (!cli_apply_grouping (invocation, grouping, error))
    return FALSE;

  profile = ember_profile_new (invocation->trace, &invocation->query);
  json = cli_begin_profile (invocation, profile);
  if (grouping == CLI_BY_OBJECT_TYPE)
    print_object_types (invocation, profile, json);
  else
    print_symbols (invocation, profile, sort, json);
  return TRUE;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *sort_name = NULL;
  g_autofree char *grouping_name = NULL;
  const GOptionEntry options[] = {
    { "sort", 0, 0, G_OPTION_ARG_STRING, &sort_name, N_ ("Sort by exclusive or by inclusive cost"),
      "self|total" },
    { "by", 0, 0, G_OPTION_ARG_STRING, &grouping_name,
      N_ ("What a row is: method, signature, type, namespace, module or object-type"), N_ ("KIND") },
    { NULL },
  };
  int sort;
  int grouping;

  if (!cli_invocation_parse (invocation, &cli_top_command, options, DEFAULT_LIMIT, argv, error))
    return FALSE;
  sort = cli_choose ("--sort", sort_name, sorts, error);
  grouping = sort >= 0 ? cli_choose_grouping (grouping_name, error) : -1;
  return grouping >= 0 && cli_invocation_open (invocation, error) &&
         print_top (invocation, sort, grouping, error);
}

const CliCommand cli_top_command = { "top", N_ ("List the hot spots"), run };
