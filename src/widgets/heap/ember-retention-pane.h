#pragma once

#include "ember-heap-pane.h"
#include "ember-retention-graph.h"

/* Why the type or object with the focus is alive: a sentence, over a graph or an outline. */
#define EMBER_TYPE_RETENTION_PANE (ember_retention_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberRetentionPane, ember_retention_pane, EMBER, RETENTION_PANE, EmberHeapPane)

/* Returns: (transfer none) */
EmberRetentionGraph *ember_retention_pane_get_graph (EmberRetentionPane *self);
