#pragma once

#include "ember-pane.h"

/* The flame graph of a large file's beginning, shown while the rest is indexed. */
#define EMBER_TYPE_GLIMPSE (ember_glimpse_get_type ())
G_DECLARE_FINAL_TYPE (EmberGlimpse, ember_glimpse, EMBER, GLIMPSE, EmberPane)

/* Returns: whether @document has loaded, with something worth showing. */
gboolean ember_glimpse_can_show (EmberDocument *document);
void ember_glimpse_set_progress (EmberGlimpse *self, double fraction);
