#pragma once

#include "ember-model.h"

/* Offsets in a module without symbols tell a reader nothing, and split one call path into hundreds.
 * So views show a run of them as one frame: "libcoreclr.so (6 frames, no symbols)".
 *
 * Appends a function for each length of run in each module to @functions, with its name in @texts.
 * Returns: (transfer full): @stacks, but where one ends in such a run, it has that function, and
 * for its parent the stack that called the run. */
GArray *ember_fold_unresolved_runs (GArray *stacks, GArray *functions, GStringChunk *texts);
