#pragma once

#include "ember-pane.h"

/* The first page: the user's own costliest methods, the scorecard and the process. */
#define EMBER_TYPE_SUMMARY_PAGE (ember_summary_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberSummaryPage, ember_summary_page, EMBER, SUMMARY_PAGE, EmberPane)
