#pragma once

#include "ember-canvas.h"

/* What the colours of frames mean, on one line. */
#define EMBER_TYPE_LEGEND_STRIP (ember_legend_strip_get_type ())
G_DECLARE_FINAL_TYPE (EmberLegendStrip, ember_legend_strip, EMBER, LEGEND_STRIP, EmberCanvas)
