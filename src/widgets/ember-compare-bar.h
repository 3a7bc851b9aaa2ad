#pragma once

#include "ember-pane.h"

/* Names both sides of a comparison and its basis, and has the actions that change them.
 * It takes no room without a baseline. */
#define EMBER_TYPE_COMPARE_BAR (ember_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberCompareBar, ember_compare_bar, EMBER, COMPARE_BAR, EmberPane)
