#pragma once

#include "ember-recorder.h"

/* From a recorder's folder to the one file that the user asked for. All of it blocks. */

/* Makes the folder to record into, beside @destination. Unless @replaces, it fails if that exists.
 * Returns: (transfer full): its path, or NULL with @error set. */
char *ember_recording_make_folder (GFile *destination, gboolean replaces, GError **error);
void ember_recording_remove_folder (const char *folder);

/* Names the samples, adds the context, and gives the result its name. That is another than
 * @destination if a file has appeared there, unless @replaces.
 * Returns: (transfer full): the file, or NULL with @error set, when the folder is all that there is. */
GFile *ember_recording_save (EmberRecorder *recorder, GFile *destination, gboolean replaces, GError **error);

/* Returns: (transfer full): the keys and values, in turn, that describe @process and its machine. */
GStrvBuilder *
ember_describe_process (const EmberProcess *process, guint n_processors, EmberCgroupState limits);
