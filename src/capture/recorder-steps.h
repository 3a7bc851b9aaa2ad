#pragma once

#include "ember-recorder.h"

/* The two things that a recorder does, and the steps that they share. */

gboolean recorder_trace (EmberRecorder *self, GError **error);
gboolean recorder_snapshot (EmberRecorder *self, GError **error);

/* Makes @process the target, and notes its limits while it lives. */
void recorder_aim (EmberRecorder *self, EmberProcess *process);

/* Starts a session of the recorder's providers, whose events go to its file.
 * Returns: (transfer full): the session, or NULL with @error set. */
EmberSession *recorder_start_session (EmberRecorder *self,
                                      EmberSessionOptions options,
                                      EmberEventFunc watch,
                                      gpointer watch_data,
                                      GError **error);

/* Stops @session and reads the names that follow. A failure becomes the recorder's loss. */
void recorder_stop_session (EmberRecorder *self, EmberSession *session);
