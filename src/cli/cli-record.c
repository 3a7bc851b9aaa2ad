#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-recording.h"
#include "ember-symbol-search.h"

/* Returns: (transfer full) (nullable): the words after "--", which are taken from @argv. */
static GStrv
take_command (GStrv argv)
{
  for (; *argv != NULL; argv++)
    if (g_str_equal (*argv, "--"))
      {
        GStrv command = argv[1] != NULL ? g_strdupv (argv + 1) : NULL;

        for (; *argv != NULL; argv++)
          g_clear_pointer (argv, g_free);
        return command;
      }
  return NULL;
}

/* Providers alone are all that is recorded, as with dotnet-trace. */
static gboolean
choose_preset (EmberRecipe *recipe, const char *id, GError **error)
{
  g_autoptr (GPtrArray) ids = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  int position;

  for (const EmberPreset *preset = ember_presets; preset->id != NULL; preset++)
    g_ptr_array_add (ids, (gpointer) preset->id);
  position = cli_choose ("--preset", id, (const char *const *) ids->pdata, error);
  recipe->preset =
      position < 0 || (id == NULL && recipe->providers != NULL) ? NULL : &ember_presets[position];
  return position >= 0;
}

static gboolean
choose_sampling (EmberRecipe *recipe, const char *id, GError **error)
{
  int position = cli_choose ("--sampler", id, ember_sampling_ids, error);

  recipe->sampling = MAX (position, 0);
  if (recipe->sampling == EMBER_SAMPLING_PERF && recipe->is_plain)
    cli_warn ("%s", _ ("A .nettrace cannot hold the kernel’s samples, so the runtime’s sampler is used. "
                       "Record into an .ember file to have them."));
  return position >= 0;
}

static char *
describe_presets (void)
{
  GString *text = g_string_new (_ ("Presets:"));

  for (const EmberPreset *preset = ember_presets; preset->id != NULL; preset++)
    g_string_append_printf (text, "\n  %-9s %s\n  %-9s %s", preset->id, _ (preset->question), "",
                            _ (preset->overhead));
  g_string_append_printf (text, "\n\n%s\n",
                          _ ("To launch a program and record it from its start, end with: -- COMMAND…"));
  return g_string_free (text, FALSE);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (CliRecording) recording = { .recipe = ember_recipe_new () };
  EmberRecipe *recipe = recording.recipe;
  g_autofree char *preset = NULL;
  g_autofree char *sampler = NULL;
  g_autofree char *duration = NULL;
  g_autofree char *max_size = NULL;
  g_autofree char *patience = NULL;
  g_autofree char *presets = describe_presets ();
  const GOptionEntry options[] = {
    { "preset", 0, 0, G_OPTION_ARG_STRING, &preset, N_ ("What to record (cpu)"), N_ ("NAME") },
    { "providers", 0, 0, G_OPTION_ARG_STRING, &recipe->providers,
      N_ ("Providers in dotnet-trace’s syntax, alone or besides a preset"), N_ ("SPEC") },
    { "sampler", 0, 0, G_OPTION_ARG_STRING, &sampler, N_ ("Who takes the samples (auto)"),
      "auto|perf|runtime" },
    { "duration", 0, 0, G_OPTION_ARG_STRING, &duration, N_ ("Stop after this long (30s)"), "T" },
    { "max-size", 0, 0, G_OPTION_ARG_STRING, &max_size, N_ ("Stop at this size (500MB)"), "S" },
    { "when", 0, 0, G_OPTION_ARG_STRING, &recipe->trigger, N_ ("Start once this holds, such as 'cpu>80%'"),
      N_ ("TRIGGER") },
    { "wait", 0, 0, G_OPTION_ARG_STRING, &patience, N_ ("Give up on the trigger after this long"), "T" },
    { NULL },
  };
  g_autoptr (GOptionContext) context = cli_live_options_new (&cli_record_command, options);

  g_option_context_set_description (context, presets);
  g_option_context_add_group (context, ember_symbol_search_options_new ());
  recipe->command = take_command (*argv);
  if (!cli_recording_parse (&recording, invocation, context, argv, error) ||
      !choose_preset (recipe, preset, error) || !choose_sampling (recipe, sampler, error) ||
      !cli_parse_duration ("--duration", duration, &recipe->duration, error) ||
      !cli_parse_duration ("--wait", patience, &recipe->patience, error) ||
      !cli_parse_size ("--max-size", max_size, &recipe->max_size, error))
    return FALSE;
  if (cli_target_count_choices (&recording.target) + (recipe->command != NULL) != 1)
    return cli_refuse (error,
                       _ ("Choose one process with --pid, --name or --socket, or else a command after --"));
  if (patience != NULL && recipe->trigger == NULL)
    return cli_refuse (error, _ ("--wait needs --when"));
  return cli_recording_aim (&recording, error) && cli_recording_run (&recording, invocation, error);
}

const CliCommand cli_record_command = { "record", N_ ("Record a running process, or launch one"), run };
