#pragma once

#include "ember-heap-pane.h"

/* The table of a snapshot's types, with its search and its groupings. */
#define EMBER_TYPE_HEAP_TYPES (ember_heap_types_get_type ())
G_DECLARE_FINAL_TYPE (EmberHeapTypes, ember_heap_types, EMBER, HEAP_TYPES, EmberHeapPane)

void ember_heap_types_start_search (EmberHeapTypes *self);
