#pragma once

#include "ember-pane.h"

/* An SQL query over the trace's views, and its result. */
#define EMBER_TYPE_QUERY_PAGE (ember_query_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberQueryPage, ember_query_page, EMBER, QUERY_PAGE, EmberPane)
