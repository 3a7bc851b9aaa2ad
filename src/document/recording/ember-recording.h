#pragma once

#include "ember-recorder.h"

/* A recording or a snapshot that is being taken, on a thread of its own. Its signals come on the
 * main thread: "progress" several times a second, and "finished" once. It lives until then. */
#define EMBER_TYPE_RECORDING (ember_recording_get_type ())
G_DECLARE_FINAL_TYPE (EmberRecording, ember_recording, EMBER, RECORDING, GObject)

typedef struct
{
  GFile *file;   /* NULL if nothing was saved */
  GError *error; /* why not, or what the file lacks; nullable */
  GPtrArray *warnings;
  EmberEnding ending;
  const char *sampler; /* its id; nullable */
} EmberRecordResult;

/* Copies @recipe, and starts. Unless @replaces, a @destination that exists is G_IO_ERROR_EXISTS.
 * Without one it goes to a new file in the user's data folder. */
EmberRecording *ember_recording_start (const EmberRecipe *recipe, GFile *destination, gboolean replaces);

/* Ends it, and completes the file. */
void ember_recording_stop (EmberRecording *self);
/* Ends it without waiting for the names of methods. What there is, is kept. */
void ember_recording_abandon (EmberRecording *self);

const EmberRecipe *ember_recording_get_recipe (EmberRecording *self);
EmberRecordProgress ember_recording_get_progress (EmberRecording *self);
/* Returns: (transfer full): what it is doing, with its figures, on one line. */
char *ember_recording_dup_status (EmberRecording *self);

/* For once it has finished. */
const EmberRecordResult *ember_recording_get_result (EmberRecording *self);

/* Returns: (transfer full): a name such as "shop-2025-03-14-092653.ember". */
char *ember_name_capture (const char *application, const char *suffix);
