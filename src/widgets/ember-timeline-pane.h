#pragma once

#include "ember-pane.h"

/* The timeline, with the menu of its tracks. */
#define EMBER_TYPE_TIMELINE_PANE (ember_timeline_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberTimelinePane, ember_timeline_pane, EMBER, TIMELINE_PANE, EmberPane)
