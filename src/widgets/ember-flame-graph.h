#pragma once

#include "ember-canvas.h"
#include "ember-outline.h"
#include "ember-selection.h"

#define EMBER_TYPE_FLAME_GRAPH (ember_flame_graph_get_type ())
G_DECLARE_FINAL_TYPE (EmberFlameGraph, ember_flame_graph, EMBER, FLAME_GRAPH, EmberCanvas)

/* Shows @profile with the zoom and the focus of @selection, in which it also makes its changes. */
void ember_flame_graph_show (EmberFlameGraph *self, EmberProfile *profile, EmberSelection *selection);
void ember_flame_graph_reveal_focus (EmberFlameGraph *self);

/* Dims all but these symbols. @matches is nullable, and must last until the next call. */
void ember_flame_graph_set_matches (EmberFlameGraph *self, const guint8 *matches);
