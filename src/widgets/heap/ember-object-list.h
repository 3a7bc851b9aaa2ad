#pragma once

#include "ember-heap-pane.h"

/* The objects that go with the focus. Its property "kind" is an EmberHeapObjectKind. */
#define EMBER_TYPE_OBJECT_LIST (ember_object_list_get_type ())
G_DECLARE_FINAL_TYPE (EmberObjectList, ember_object_list, EMBER, OBJECT_LIST, EmberHeapPane)
