#pragma once

#include "ember-pane.h"

/* The profile as tables: top down, bottom up, by method and by type. */
#define EMBER_TYPE_CALLS_PAGE (ember_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberCallsPage, ember_calls_page, EMBER, CALLS_PAGE, EmberPane)

/* Shows the list of types, as soon as the profile has any. */
void ember_calls_page_show_types (EmberCallsPage *self);
