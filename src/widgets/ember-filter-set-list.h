#pragma once

#include "ember-pane.h"

/* The filters that the user has saved under a name. */
#define EMBER_TYPE_FILTER_SET_LIST (ember_filter_set_list_get_type ())
G_DECLARE_FINAL_TYPE (EmberFilterSetList, ember_filter_set_list, EMBER, FILTER_SET_LIST, EmberPane)
