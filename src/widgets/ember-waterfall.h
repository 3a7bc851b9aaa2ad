#pragma once

#include "ember-canvas.h"
#include "ember-document.h"

/* One request, with a row for each thing that happened in it. */
#define EMBER_TYPE_WATERFALL (ember_waterfall_get_type ())
G_DECLARE_FINAL_TYPE (EmberWaterfall, ember_waterfall, EMBER, WATERFALL, EmberCanvas)

void ember_waterfall_show (EmberWaterfall *self, EmberDocument *document, const EmberSpan *request);
