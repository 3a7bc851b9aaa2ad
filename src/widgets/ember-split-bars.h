#pragma once

#include "ember-canvas.h"
#include "findings/ember-diagnosis.h"

/* The bars that show where the time went. */
#define EMBER_TYPE_SPLIT_BARS (ember_split_bars_get_type ())
G_DECLARE_FINAL_TYPE (EmberSplitBars, ember_split_bars, EMBER, SPLIT_BARS, EmberCanvas)

/* Copies what it needs, and hides itself if that is nothing. */
void ember_split_bars_show (EmberSplitBars *self, const EmberDiagnosis *diagnosis);
