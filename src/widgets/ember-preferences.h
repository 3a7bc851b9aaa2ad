#pragma once

#include "ember-pane.h"

/* The appearance, and the cache. */
#define EMBER_TYPE_PREFERENCES (ember_preferences_get_type ())
G_DECLARE_FINAL_TYPE (EmberPreferences, ember_preferences, EMBER, PREFERENCES, AdwPreferencesWindow)
