#pragma once

#include "ember-heap-pane.h"

/* The dominator tree as a flame graph. Choosing a frame gives the focus to its type. */
#define EMBER_TYPE_DOMINATOR_PANE (ember_dominator_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberDominatorPane, ember_dominator_pane, EMBER, DOMINATOR_PANE, EmberHeapPane)
