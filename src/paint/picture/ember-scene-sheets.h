#pragma once

#include "ember-outline.h"
#include "picture/ember-picture-options.h"
#include "picture/ember-scene.h"
#include "picture/ember-sheet.h"

/* The tables of a scene, with the baseline's figures where it has one. Each has its first @limit
 * rows, and any other that a note is about. All block, and return (transfer full) a sheet that
 * points into the scene. */

EmberSheet *ember_sheet_of_methods (EmberScene *scene, gboolean only_own, guint limit);
EmberSheet *ember_sheet_of_object_types (EmberScene *scene, guint limit);
EmberSheet *ember_sheet_of_scorecard (EmberScene *scene);
EmberSheet *ember_sheet_of_heap_types (EmberScene *scene, const EmberHeapTable *table, guint limit);
EmberSheet *ember_sheet_of_events (EmberScene *scene, const EmberPictureOptions *options, guint limit);

/* The costliest branches of @outline, in about @limit rows. */
EmberSheet *ember_sheet_of_tree (EmberScene *scene, EmberOutline *outline, guint limit);

/* For the makers of those. */
void ember_sheet_add_cost_columns (EmberSheet *self, const EmberProfile *profile);
void ember_sheet_add_cost (EmberSheet *self, const EmberProfile *profile, gint64 weight);
void ember_sheet_add_change (EmberSheet *self, EmberUnit unit, EmberPer per, const EmberChange *change);
