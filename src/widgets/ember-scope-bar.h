#pragma once

#include "ember-pane.h"

/* Shows all that narrows the numbers, and lets each part be undone. */
#define EMBER_TYPE_SCOPE_BAR (ember_scope_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberScopeBar, ember_scope_bar, EMBER, SCOPE_BAR, EmberPane)
