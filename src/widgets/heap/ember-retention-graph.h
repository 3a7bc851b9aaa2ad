#pragma once

#include "ember-canvas.h"
#include "heap/ember-retention.h"

/* The paths from the roots to a type or an object. It activates "heap.list-instances" with a type. */
#define EMBER_TYPE_RETENTION_GRAPH (ember_retention_graph_get_type ())
G_DECLARE_FINAL_TYPE (EmberRetentionGraph, ember_retention_graph, EMBER, RETENTION_GRAPH, EmberCanvas)

/* @retention is nullable. */
void ember_retention_graph_show (EmberRetentionGraph *self, EmberRetention *retention);

/* Returns: (nullable): the type of the box that has the focus. */
const EmberHeapType *ember_retention_graph_get_focus (EmberRetentionGraph *self);
/* Gives the focus to the first box of the type with that name, once there is one. */
void ember_retention_graph_focus_type (EmberRetentionGraph *self, const char *name);
