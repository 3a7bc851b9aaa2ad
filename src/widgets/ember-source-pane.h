#pragma once

#include "ember-pane.h"

/* The part of Details that is about native code: the focused function's cost by source line, or
 * why it has no name. It provides the action "symbols". */
#define EMBER_TYPE_SOURCE_PANE (ember_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberSourcePane, ember_source_pane, EMBER, SOURCE_PANE, EmberPane)
