#pragma once

#include "ember-canvas.h"
#include "ember-document.h"
#include "ember-tracks.h"

#define EMBER_TYPE_TIMELINE (ember_timeline_get_type ())
G_DECLARE_FINAL_TYPE (EmberTimeline, ember_timeline, EMBER, TIMELINE, EmberCanvas)

/* Call once, with a document that has loaded. */
void ember_timeline_set_document (EmberTimeline *self, EmberDocument *document);

/* Each catches up with one part of the document. */
void ember_timeline_show_scope (EmberTimeline *self);
void ember_timeline_show_focus (EmberTimeline *self);

/* Returns: (transfer none): its state. Invalidate the canvas after changing it. */
EmberTimelineView *ember_timeline_get_view (EmberTimeline *self);
