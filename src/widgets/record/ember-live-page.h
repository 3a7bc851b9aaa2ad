#pragma once

#include "ember-process.h"
#include "ember-window.h"

/* The counters of a running process, as they come, with what they suggest. */
#define EMBER_TYPE_LIVE_PAGE (ember_live_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberLivePage, ember_live_page, EMBER, LIVE_PAGE, AdwBin)

void ember_live_page_open (EmberWindow *window, EmberProcess *process);
