#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-recording.h"

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (CliRecording) recording = { .recipe = ember_recipe_new () };
  g_autoptr (GOptionContext) context =
      cli_live_options_new (&cli_snapshot_command, (const GOptionEntry[]){ { NULL } });

  recording.recipe->is_snapshot = TRUE;
  if (!cli_recording_parse (&recording, invocation, context, argv, error) ||
      !cli_recording_aim (&recording, error))
    return FALSE;
  if (recording.recipe->process->obstacle == EMBER_OBSTACLE_NONE)
    cli_warn ("%s", ember_snapshot_get_warning ());
  return cli_recording_run (&recording, invocation, error);
}

const CliCommand cli_snapshot_command = { "snapshot", N_ ("Take a heap snapshot, which pauses the process"),
                                          run };
