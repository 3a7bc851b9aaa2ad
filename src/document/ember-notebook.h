#pragma once

#include "ember-attachments.h"
#include "ember-note-store.h"

/* The notes on one trace, and what else came with its file. Each change is stored at once, in the
 * background. For the main thread.
 *
 * Signals: "loaded", once; "changed"; and "failed", with a message. */
#define EMBER_TYPE_NOTEBOOK (ember_notebook_get_type ())
G_DECLARE_FINAL_TYPE (EmberNotebook, ember_notebook, EMBER, NOTEBOOK, GObject)

EmberNotebook *ember_notebook_new (GFile *file);

/* Returns: (transfer none): NULL until it has loaded. Its notes follow the changes. */
const EmberAttachments *ember_notebook_get_attachments (EmberNotebook *self);

/* Returns: (transfer none): an array of EmberNote, empty until it has loaded. */
const GPtrArray *ember_notebook_get_notes (EmberNotebook *self);

/* Call once it has loaded. */
void ember_notebook_change (EmberNotebook *self, EmberNoteChange change);
