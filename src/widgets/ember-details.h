#pragma once

#include "ember-pane.h"

/* All about whatever has the focus. */
#define EMBER_TYPE_DETAILS (ember_details_get_type ())
G_DECLARE_FINAL_TYPE (EmberDetails, ember_details, EMBER, DETAILS, EmberPane)
