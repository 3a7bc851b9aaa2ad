#pragma once

#include "cli-live.h"
#include "ember-recipe.h"

/* What `record` and `snapshot` share: the file, the progress, the signals and the result. */
typedef struct
{
  CliTarget target;
  EmberRecipe *recipe;
  char *output;
  char *buffer_size;
  gboolean replaces;
  gboolean shows_progress;
  gboolean relays_progress; /* to a window in a sandbox */
} CliRecording;

void cli_recording_clear (CliRecording *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CliRecording, cli_recording_clear)

/* Adds the shared options to @context, and parses @argv. */
gboolean cli_recording_parse (CliRecording *self,
                              CliInvocation *invocation,
                              GOptionContext *context,
                              GStrv *argv,
                              GError **error);

/* Finds the process, unless the recipe has a command. */
gboolean cli_recording_aim (CliRecording *self, GError **error);

gboolean cli_recording_run (const CliRecording *self, const CliInvocation *invocation, GError **error);
