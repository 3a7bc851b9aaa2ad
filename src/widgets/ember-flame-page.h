#pragma once

#include "ember-pane.h"

/* The flame graph, with its search and its legend. */
#define EMBER_TYPE_FLAME_PAGE (ember_flame_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberFlamePage, ember_flame_page, EMBER, FLAME_PAGE, EmberPane)

void ember_flame_page_start_search (EmberFlamePage *self);
