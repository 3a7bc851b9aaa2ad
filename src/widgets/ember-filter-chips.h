#pragma once

#include "ember-pane.h"

/* A chip for each term of the filter. It takes no room without any. */
#define EMBER_TYPE_FILTER_CHIPS (ember_filter_chips_get_type ())
G_DECLARE_FINAL_TYPE (EmberFilterChips, ember_filter_chips, EMBER, FILTER_CHIPS, EmberPane)
