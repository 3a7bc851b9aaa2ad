#pragma once

#include "picture/ember-review.h"

/* Saves a trace with its notes, its viewpoint and its baseline as one .ember file, in one step.
 * With @redacts, or if a trace's file has gone or changed, the bundle holds the index in place of
 * the original. Blocks; call from any thread. Errors do not name @destination. */
gboolean ember_bundle_save (const EmberReview *review,
                            gboolean redacts,
                            GFile *destination,
                            GCancellable *cancellable,
                            GError **error);

/* Writes the .nettrace that @file is or holds, whole and unpacked. Otherwise as above. */
gboolean ember_nettrace_save (GFile *file,
                              gboolean redacts,
                              GFile *destination,
                              GCancellable *cancellable,
                              GError **error);
