#pragma once

#include "ember-note.h"

/* The user's notes: a file for each trace, under $XDG_DATA_HOME/emberline/notes. @seed is what a
 * trace has until its file exists, such as the notes in a bundle; it is nullable.
 * All of it blocks; call from any thread. Errors name the file. */

/* Returns: (transfer full): the notes, or NULL with @error set. */
GPtrArray *ember_note_store_load (const char *fingerprint, const GPtrArray *seed, GError **error);

typedef struct
{
  EmberNote *note;
  guint position; /* where to insert it, if it is new */
  gboolean removes;
} EmberNoteChange;

void ember_note_change_apply (const EmberNoteChange *self, GPtrArray *notes);

/* Makes one change, and keeps those that other windows and processes have made. The file is whole
 * at every moment, and one that cannot be read is never written over. */
gboolean ember_note_store_change (const char *fingerprint,
                                  const GPtrArray *seed,
                                  const EmberNoteChange *change,
                                  GError **error);
