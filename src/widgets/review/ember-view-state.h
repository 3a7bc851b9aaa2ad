#pragma once

#include "ember-pane.h"
#include "picture/ember-review.h"

/* What a tab shows, as a viewpoint (see ember-viewpoint.h). These take any pane of the tab. */

/* Returns: (transfer floating) */
GVariant *ember_pane_store_viewpoint (gpointer pane);

/* Returns: (transfer full): the tab as it is now, with its notes and baseline. */
EmberReview *ember_pane_dup_review (gpointer pane);

/* Returns: (transfer none): a worker for the two below. */
EmberWorker *ember_pane_hire_restorer (gpointer pane);

void ember_pane_restore_viewpoint (gpointer pane, EmberWorker *restorer, GVariant *viewpoint);

/* Shows what a bundle was saved with, its baseline included. Call once the notebook has loaded. */
void ember_pane_restore_bundle (gpointer pane, EmberWorker *restorer);
