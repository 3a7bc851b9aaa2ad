#pragma once

#include "ember-pane.h"

/* One note, edited in place. It reports through actions: "trace.put-note" with its id and new text,
 * and "trace.remove-note" and "trace.show-note" with its id. */
#define EMBER_TYPE_NOTE_ROW (ember_note_row_get_type ())
G_DECLARE_FINAL_TYPE (EmberNoteRow, ember_note_row, EMBER, NOTE_ROW, GtkListBoxRow)

GtkWidget *ember_note_row_new (const EmberNote *note, guint number, const EmberTrace *trace);
void ember_note_row_edit (EmberNoteRow *self);
