#pragma once

#include "ember-pane.h"

/* The top of the Summary: the verdict, where the time went, and the findings. */
#define EMBER_TYPE_VERDICT_PANE (ember_verdict_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberVerdictPane, ember_verdict_pane, EMBER, VERDICT_PANE, EmberPane)
