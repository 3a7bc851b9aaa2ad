#pragma once

#include "ember-pane.h"

/* Where terms are typed. It completes them, previews them, and explains a bad one in place. */
#define EMBER_TYPE_FILTER_ENTRY (ember_filter_entry_get_type ())
G_DECLARE_FINAL_TYPE (EmberFilterEntry, ember_filter_entry, EMBER, FILTER_ENTRY, EmberPane)
