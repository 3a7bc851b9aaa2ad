#pragma once

#include "picture/ember-review.h"

typedef enum
{
  EMBER_REDACT_KEEP_EVENTS, /* without their payloads */
  EMBER_REDACT_DROP_EVENTS, /* which is quicker, for what shows no raw events */
} EmberRedaction;

/* Copies @trace without paths, URLs, SQL, messages, command lines, host names and payloads. Every
 * number stays, as do the ids of the index and the order of spans, so a query serves both.
 * Blocks; call from any thread. Returns: (transfer full): the copy, or NULL with @error set. */
EmberTrace *
ember_trace_redact (EmberTrace *trace, EmberRedaction what, GCancellable *cancellable, GError **error);

/* Returns: whether redaction would change the name of any method, type or thread. */
gboolean ember_trace_has_private_names (const EmberTrace *trace);

/* Redacts the trace and the baseline, and brings the notes and the viewpoint into line with them.
 * The notes' own words stay. Blocks. Returns: (transfer full): the copy, or NULL with @error set. */
EmberReview *ember_review_redact (const EmberReview *review,
                                  EmberRedaction what,
                                  GCancellable *cancellable,
                                  GError **error);

/* Returns: whether redaction would change any name in @review but those of spans and counters. */
gboolean ember_review_has_private_names (const EmberReview *review);
