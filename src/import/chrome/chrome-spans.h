#pragma once

#include "chrome/chrome-event.h"
#include "stacks/stacks-draft.h"

/* The events that are no part of a thread's stack: asynchronous operations and instants. */
typedef struct _ChromeSpans ChromeSpans;

ChromeSpans *chrome_spans_new (StacksDraft *draft);
void chrome_spans_free (ChromeSpans *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ChromeSpans, chrome_spans_free)

void chrome_spans_begin (ChromeSpans *self, const ChromeEvent *event, guint32 thread);
void chrome_spans_end (ChromeSpans *self, const ChromeEvent *event);
void chrome_spans_add_instant (ChromeSpans *self, const ChromeEvent *event, guint32 thread);

/* Pairs begins with ends. What is left open lasts until @end, in microseconds. */
void chrome_spans_write (ChromeSpans *self, double end);
