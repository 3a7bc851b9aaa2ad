#pragma once

#include "ember-pane.h"

/* The scorecard, and the own methods that changed most. It is hidden without a comparison. */
#define EMBER_TYPE_COMPARISON_PANE (ember_comparison_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberComparisonPane, ember_comparison_pane, EMBER, COMPARISON_PANE, EmberPane)
