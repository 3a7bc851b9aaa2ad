#pragma once

#include "ember-canvas.h"
#include "ember-profile.h"

/* The methods that only the baseline has. A click gives one the focus. */
#define EMBER_TYPE_GONE_STRIP (ember_gone_strip_get_type ())
G_DECLARE_FINAL_TYPE (EmberGoneStrip, ember_gone_strip, EMBER, GONE_STRIP, EmberCanvas)

/* @gone is from ember_profile_list_gone(), and nullable. The strip hides while it is empty. */
void ember_gone_strip_show (EmberGoneStrip *self, EmberProfile *profile, GArray *gone);
