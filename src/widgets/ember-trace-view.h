#pragma once

#include "ember-pane.h"

/* All the views of one trace that has loaded. */
#define EMBER_TYPE_TRACE_VIEW (ember_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberTraceView, ember_trace_view, EMBER, TRACE_VIEW, EmberPane)

/* Both are (transfer none). The actions go by the prefix "trace". */
AdwViewStack *ember_trace_view_get_pages (EmberTraceView *self);
GActionGroup *ember_trace_view_get_actions (EmberTraceView *self);
