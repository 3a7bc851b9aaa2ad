#pragma once

#include "ember-container.h"
#include "ember-import.h"

/* Makes one trace, on one clock, of the capture, the samples and the log of /proc in @container,
 * which was read from @outer. Any of them may be absent. Leaves @writer unfinished, as an importer
 * does. Blocks; call from any thread. */
gboolean native_recording_import (EmberContainer *container,
                                  EmberSource *outer,
                                  EmberIndexWriter *writer,
                                  GError **error);

/* Replaces the perf.data in @folder, if there is one, by a copy that is unwound and carries its
 * names. Binaries are looked for under the root of @pid while that process lives. On failure the
 * file stays as it was. Blocks; call from any thread. */
gboolean native_recording_seal (const char *folder, GPid pid, GCancellable *cancellable, GError **error);
