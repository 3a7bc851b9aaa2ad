#pragma once

#include "ember-import.h"

/* The parts of one of Emberline's own recordings, which become one trace on one clock. Each is nullable. */
typedef struct
{
  EmberSource *nettrace;
  EmberSource *perf;
  EmberSource *proc;
} NativeRecording;

/* Leaves @writer unfinished, as an importer does. Blocks; call from any thread. */
gboolean native_recording_import (const NativeRecording *parts, EmberIndexWriter *writer, GError **error);

/* Replaces the perf.data in @folder, if there is one, by a copy that is unwound and carries its
 * names. Binaries are looked for under the root of @pid while that process lives. On failure the
 * file stays as it was. Blocks; call from any thread. */
gboolean native_recording_seal (const char *folder, GPid pid, GCancellable *cancellable, GError **error);
