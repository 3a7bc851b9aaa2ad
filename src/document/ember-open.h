#pragma once

#include "ember-draft.h"
#include "ember-trace.h"

typedef struct
{
  gboolean bypasses_cache;    /* index afresh, and keep nothing */
  EmberProgressFunc progress; /* nullable */
  gpointer progress_data;
  gboolean is_glimpse; /* read only the beginning, as if the file were cut short, and keep nothing */
} EmberOpenOptions;

/* Loads the index of @file from the cache, or imports the file and stores its index there.
 * Blocks; call from any thread.
 * Returns: (transfer full): the trace, or NULL with @error set to the cause, without the file's name. */
EmberTrace *
ember_trace_open (GFile *file, const EmberOpenOptions *options, GCancellable *cancellable, GError **error);

/* A bundle's baseline is named as if the bundle were a folder, "review.ember/before.nettrace", and opens so.
 * Returns: (transfer full) (nullable): its content, if @file is such a name. */
EmberDraft *ember_bundle_extract_run (GFile *file, GCancellable *cancellable);
