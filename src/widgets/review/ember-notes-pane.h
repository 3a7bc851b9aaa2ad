#pragma once

#include "ember-pane.h"

/* The notes, under Details. It adds the tab's action "add-note", and shows a bundle as it was saved. */
#define EMBER_TYPE_NOTES_PANE (ember_notes_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberNotesPane, ember_notes_pane, EMBER, NOTES_PANE, EmberPane)
