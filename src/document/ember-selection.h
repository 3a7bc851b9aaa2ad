#pragma once

#include <glib-object.h>

#include "compare/ember-baseline.h"
#include "ember-event-list.h"

/* The one state of a tab. Views read it and ask for changes; none keeps a filter of its own.
 *
 * Signals: "scope-changed" when the query, the baseline or the flame graph's zoom has, which together
 * form the history, and "focus-changed", which changes no number. */
#define EMBER_TYPE_SELECTION (ember_selection_get_type ())
G_DECLARE_FINAL_TYPE (EmberSelection, ember_selection, EMBER, SELECTION, GObject)

typedef struct
{
  gboolean is_inverted;
  GArray *path; /* see ember-outline.h; nullable */
} EmberZoom;

/* At most one of a symbol, a span and an event. */
typedef struct
{
  guint32 symbol;
  GArray *path; /* top down, where the symbol was chosen in one place; nullable */
  const EmberSpan *span;
  EmberRawEvent event; /* its type is NULL for none */
} EmberFocus;

EmberSelection *ember_selection_new (void);

/* The getters are (transfer none), and the setters copy. */
const EmberQuery *ember_selection_get_query (EmberSelection *self);
void ember_selection_set_query (EmberSelection *self, const EmberQuery *query);
void ember_selection_set_range (EmberSelection *self, EmberRange range);
EmberBaseline *ember_selection_get_baseline (EmberSelection *self);
void ember_selection_set_baseline (EmberSelection *self, EmberBaseline *baseline);
const EmberZoom *ember_selection_get_zoom (EmberSelection *self);
void ember_selection_set_zoom (EmberSelection *self, const EmberZoom *zoom);
const EmberFocus *ember_selection_get_focus (EmberSelection *self);
void ember_selection_set_focus (EmberSelection *self, const EmberFocus *focus);

/* All changes between these two are one step of the history. */
void ember_selection_begin_gesture (EmberSelection *self);
void ember_selection_end_gesture (EmberSelection *self);

/* Ends the gesture, and takes back what it has changed. */
void ember_selection_cancel_gesture (EmberSelection *self);

/* @direction is -1 for back and 1 for forward. */
gboolean ember_selection_can_step (EmberSelection *self, int direction);
void ember_selection_step (EmberSelection *self, int direction);
