#pragma once

#include "ember-index.h"

/* Notes are filed under this, so how it is computed must never change. Blocks; call from any thread.
 * Returns: (transfer full) (nullable): hexadecimal digits that stand for the content of @file,
 * wherever it lies; NULL unless it is a regular file that can be read. */
char *ember_file_dup_fingerprint (GFile *file, GCancellable *cancellable);

/* An index remembers what it was made of, so that a file which has changed since can be told. */
void ember_fingerprint_store (EmberDatabase *database, const char *fingerprint);
gboolean ember_index_was_made_of (const EmberIndex *index, GFile *file, GCancellable *cancellable);
