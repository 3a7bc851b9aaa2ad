#pragma once

#include "ember-canvas.h"

/* What the colours of frames mean, on one line. */
#define EMBER_TYPE_LEGEND_STRIP (ember_legend_strip_get_type ())
G_DECLARE_FINAL_TYPE (EmberLegendStrip, ember_legend_strip, EMBER, LEGEND_STRIP, EmberCanvas)

/* Chooses between the colours of ownership and those of a comparison. */
void ember_legend_strip_set_of_changes (EmberLegendStrip *self, gboolean is_of_changes);
