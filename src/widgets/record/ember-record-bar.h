#pragma once

#include "ember-pane.h"
#include "ember-recipe.h"

/* Runs a window's recordings, one at a time, shows their progress and opens what they capture. */
#define EMBER_TYPE_RECORD_BAR (ember_record_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberRecordBar, ember_record_bar, EMBER, RECORD_BAR, AdwBin)

/* Returns: (transfer none): the bar of the window that @widget, or its dialog, belongs to. */
EmberRecordBar *ember_record_bar_find (gpointer widget);

/* With @baseline, which is nullable, the result opens compared with it. */
void ember_record_bar_start (EmberRecordBar *self, const EmberRecipe *recipe, GFile *baseline);

/* Starts once the user has accepted that the process will pause. */
void ember_record_bar_confirm_snapshot (EmberRecordBar *self, EmberProcess *process);

/* Both are (transfer none) (nullable): the latest recording that was saved, and how it was made. */
GFile *ember_record_bar_get_last_file (EmberRecordBar *self);
const EmberRecipe *ember_record_bar_get_last_recipe (EmberRecordBar *self);

/* The signal "changed" says when this, or the above, has. */
gboolean ember_record_bar_is_active (EmberRecordBar *self);
void ember_record_bar_stop (EmberRecordBar *self);
