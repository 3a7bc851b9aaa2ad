#pragma once

#include "ember-answer.h"
#include "ember-lanes.h"
#include "ember-method-report.h"
#include "ember-notebook.h"
#include "ember-selection.h"
#include "ember-worker.h"

/* One open trace. It loads in the background, and keeps a profile up to date with its selection.
 * For the main thread.
 *
 * Signals: "loaded", once, whether or not it failed; "profile-changed"; "report-changed";
 * "lanes-changed", after which the former lanes are gone.
 * The property "busy" says whether any result is still to come. */
#define EMBER_TYPE_DOCUMENT (ember_document_get_type ())
G_DECLARE_FINAL_TYPE (EmberDocument, ember_document, EMBER, DOCUMENT, GObject)

/* Begins loading at once. Disposing of the document cancels all of its work. */
EmberDocument *ember_document_new (GFile *file);
/* The same for the beginning of @file alone, which takes a fraction of a second. */
EmberDocument *ember_document_new_glimpse (GFile *file);

/* All getters are (transfer none). */
GFile *ember_document_get_file (EmberDocument *self);
EmberSelection *ember_document_get_selection (EmberDocument *self);
EmberNotebook *ember_document_get_notebook (EmberDocument *self);
GActionMap *ember_document_get_actions (EmberDocument *self); /* which views fill, and offer as "trace" */
double ember_document_get_progress (EmberDocument *self);
gboolean ember_document_is_busy (EmberDocument *self);

/* These are NULL until it has loaded. Then either the error is set, or all of the others are. */
const GError *ember_document_get_error (EmberDocument *self);
EmberTrace *ember_document_get_trace (EmberDocument *self);
const EmberLanes *ember_document_get_lanes (EmberDocument *self);
const GArray *ember_document_get_warnings (EmberDocument *self);
EmberProfile *ember_document_get_profile (EmberDocument *self);
const EmberAnswer *ember_document_get_answer (EmberDocument *self);

/* Both are nullable. The baseline is the selection's; the comparison follows it, as the profile does. */
EmberBaseline *ember_document_get_baseline (EmberDocument *self);
EmberComparison *ember_document_get_comparison (EmberDocument *self);

/* Returns: (nullable): the report on the symbol that has the focus. */
const EmberMethodReport *ember_document_get_report (EmberDocument *self);

/* Returns: (transfer full): a worker whose work counts towards "busy". */
EmberWorker *ember_document_hire (EmberDocument *self, const EmberWork *work, gpointer owner);
