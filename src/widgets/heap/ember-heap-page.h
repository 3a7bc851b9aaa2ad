#pragma once

#include "ember-pane.h"

/* What is on the heap, why it is alive, and what grew. It adds the tab's actions "show-snapshot", with a
 * position among the trace's snapshots, and "show-heap-type", with a type's name. */
#define EMBER_TYPE_HEAP_PAGE (ember_heap_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberHeapPage, ember_heap_page, EMBER, HEAP_PAGE, EmberPane)

void ember_heap_page_start_search (EmberHeapPage *self);
