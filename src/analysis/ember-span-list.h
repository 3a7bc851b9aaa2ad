#pragma once

#include "ember-trace.h"

/* A set of EmberSpanKind. */
typedef guint32 EmberSpanKinds;

#define EMBER_KIND(kind) ((EmberSpanKinds) 1 << (kind))

/* A blocking collection is shown as its pause. */
#define EMBER_TIMELINE_KINDS ((EMBER_KIND (EMBER_N_SPAN_KINDS) - 1) & ~EMBER_KIND (EMBER_SPAN_GC_BLOCKING))

/* What holds a thread up. Requests are longer than any of these, and would bury them. */
#define EMBER_STALL_KINDS                                                                           \
  (EMBER_KIND (EMBER_SPAN_GC_PAUSE) | EMBER_KIND (EMBER_SPAN_LOCK) | EMBER_KIND (EMBER_SPAN_WAIT) | \
   EMBER_KIND (EMBER_SPAN_FILE) | EMBER_KIND (EMBER_SPAN_SOCKET))

/* One kind, or one of the two sets above, as a viewpoint stores it. Any other set has the id "". */
const char *ember_span_kinds_to_id (EmberSpanKinds kinds);
EmberSpanKinds ember_span_kinds_from_id (const char *id, EmberSpanKinds fallback);

/* Returns: the kinds whose id or family is @name, as users type it. */
EmberSpanKinds ember_span_kinds_named (const char *name);

static inline gboolean
ember_span_kind_can_fail (EmberSpanKind kind)
{
  return kind >= EMBER_SPAN_REQUEST && kind <= EMBER_SPAN_QUERY;
}

/* Which spans of a range to take. Only by their start do adjacent ranges add up. */
typedef enum
{
  EMBER_SPANS_STARTING,
  EMBER_SPANS_OVERLAPPING
} EmberSpanReach;

/* Percentiles are by nearest rank. Spans whose duration is not known are counted, and no more. */
typedef struct
{
  guint count;
  guint n_timed;
  guint n_failed;
  guint n_with_status;
  gint64 sum;
  gint64 p50;
  gint64 p95;
  gint64 p99;
  gint64 max;
} EmberSpanStatistics;

typedef enum
{
  EMBER_GROUP_BY_NAME,
  EMBER_GROUP_BY_STACK
} EmberSpanGrouping;

typedef struct
{
  const EmberSpan *longest;
  EmberSpanStatistics statistics;
} EmberSpanGroup;

/* All of these block. Their lists are (transfer container), and point into the trace. */

/* Collections stop all threads, so a choice of threads leaves them in. No method of the user's
 * starts a collection or a request, so terms about frames leave those in.
 * Returns: the spans that @query selects, in time order. */
GPtrArray *ember_spans_select (const EmberTrace *trace,
                               const EmberQuery *query,
                               EmberSpanKinds kinds,
                               EmberSpanReach reach);

/* The same, less those that `event:` and `dur:` hide. This is for rows and tracks, not for figures. */
GPtrArray *ember_spans_list (const EmberTrace *trace,
                             const EmberQuery *query,
                             EmberSpanKinds kinds,
                             EmberSpanReach reach);
gboolean ember_span_is_listed (const EmberTrace *trace, EmberFilter *filter, const EmberSpan *span);

/* Keeps the spans that have @text in their name or fields, without regard to ASCII case. */
void ember_spans_keep_matching (const EmberTrace *trace, GPtrArray *spans, const char *text);
void ember_spans_sort_longest_first (GPtrArray *spans);
EmberSpanStatistics ember_spans_measure (const GPtrArray *spans);

/* Returns: an array of EmberSpanGroup, the largest sum first. */
GArray *ember_spans_group (EmberTrace *trace, const GPtrArray *spans, EmberSpanGrouping grouping);

/* Returns: @request, then in time order all that it did, and the pauses and lock waits in it. */
GPtrArray *ember_spans_of_request (const EmberTrace *trace, const EmberSpan *request);

/* Returns: (nullable): the request with that serial number. */
const EmberSpan *ember_trace_find_request (const EmberTrace *trace, guint32 serial);

/* The framework is never blamed, since its innermost frames only write the event.
 * Returns: (nullable): the innermost own function on @stack, or failing that a library's. */
const EmberFunction *ember_trace_blame (const EmberTrace *trace, guint32 stack);

/* Returns: the time that @span covers, or a little to each side of an instant. */
EmberRange ember_span_get_range (const EmberSpan *span);

/* Returns: (nullable): the span of @kind that comes @direction (-1 or 1) from @span, or from @time if
 * @span is not one of them. */
const EmberSpan *ember_trace_step_span (const EmberTrace *trace,
                                        EmberSpanKind kind,
                                        const EmberSpan *span,
                                        gint64 time,
                                        int direction);

static inline gboolean
ember_span_is_timed (const EmberSpan *span)
{
  return !(span->flags & (EMBER_SPAN_UNFINISHED | EMBER_SPAN_UNTIMED));
}
