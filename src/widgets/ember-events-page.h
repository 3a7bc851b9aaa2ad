#pragma once

#include "ember-pane.h"

/* Spans, their groups, raw events, and the waterfall of one request. */
#define EMBER_TYPE_EVENTS_PAGE (ember_events_page_get_type ())
G_DECLARE_FINAL_TYPE (EmberEventsPage, ember_events_page, EMBER, EVENTS_PAGE, EmberPane)

void ember_events_page_start_search (EmberEventsPage *self);
/* EMBER_N_SPAN_KINDS stands for the raw events. */
void ember_events_page_show_kind (EmberEventsPage *self, EmberSpanKind kind);
void ember_events_page_show_request (EmberEventsPage *self, guint32 serial);
