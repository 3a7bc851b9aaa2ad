/* A service or a query that requests wait for: always slow, or with a long tail. */

#include <glib/gi18n.h>

#include "findings/ember-call-shape.h"
#include "findings/ember-rules.h"

#define SLOW_CALL (100 * EMBER_MILLISECOND)
#define SLOW_MEDIAN (250 * EMBER_MILLISECOND)
#define TAIL_FACTOR 5
#define LEAST_SLOW_CALLS 3
#define SHARE_OF_REQUESTS 0.2

/* The calls that begin before any has ended pay for connecting and compiling. */
static GPtrArray *
list_warm_calls (const EmberCallGroup *group)
{
  GPtrArray *calls = g_ptr_array_new ();
  gint64 warm = G_MAXINT64;

  for (guint i = 0; i < group->calls->len; i++)
    {
      EmberSpan *call = g_ptr_array_index (group->calls, i);

      if (!ember_span_is_timed (call))
        continue;
      if (call->start >= warm)
        g_ptr_array_add (calls, call);
      warm = MIN (warm, ember_span_end (call));
    }
  return calls;
}

static void
examine (EmberInquiry *inquiry, const EmberCallGroup *group)
{
  g_autoptr (GPtrArray) calls = list_warm_calls (group);
  EmberSpanStatistics statistics = ember_spans_measure (calls);
  gboolean is_always_slow = statistics.p50 >= SLOW_MEDIAN && inquiry->requests->len > 0;
  gint64 limit = is_always_slow ? SLOW_CALL : MAX (SLOW_CALL, TAIL_FACTOR * statistics.p50);
  g_auto (EmberLedger) slow = { 0 };
  const EmberSpan *longest = NULL;
  EmberFinding *finding;

  if (statistics.max < limit)
    return;
  slow = ember_ledger_new (inquiry);
  for (guint i = 0; i < calls->len; i++)
    {
      const EmberSpan *call = g_ptr_array_index (calls, i);
      EmberRange range = { call->start, ember_span_end (call) };

      /* A slow call that no request waits for may be a long poll. */
      if (call->duration - ember_inquiry_sum_pauses (inquiry, range) < limit ||
          (is_always_slow && call->request == 0))
        continue;
      ember_ledger_add (&slow, ember_inquiry_stack (inquiry, call->stack)->method, call->duration, 1, range);
      longest = longest == NULL || call->duration > longest->duration ? call : longest;
    }
  if (longest == NULL || slow.total.count < LEAST_SLOW_CALLS ||
      ember_ratio (slow.total.weight, inquiry->requests->len > 0 ? inquiry->request_statistics.sum
                                                                 : statistics.sum) < SHARE_OF_REQUESTS ||
      ember_inquiry_find_explanation (inquiry, slow.top) != NULL)
    return;

  finding = ember_inquiry_report (inquiry, EMBER_FINDING_BLOCKING_IO, EMBER_SEVERITY_WARNING, slow.top,
                                  slow.total, NULL);
  finding->remedy =
      longest->kind == EMBER_SPAN_QUERY
          ? _ ("Look at the query’s plan and indexes, and at what else holds locks in the database.")
          : _ ("Look into that service; here, set a timeout, keep its answers, or stop waiting for it within "
               "the request.");
  if (is_always_slow)
    ember_finding_add_clause (
        finding, _ ("%s waits for %s, whose %s calls take %s at the median and up to %s"),
        ember_say_method (inquiry, slow.top), ember_say_shape (inquiry, group),
        ember_say_count (inquiry, statistics.count), ember_say_time (inquiry, statistics.p50),
        ember_say_time (inquiry, statistics.max));
  else
    ember_finding_add_clause (
        finding,
        _ ("%s waits for %s, which takes %s at the median but over %s in %s of %s calls, and up to %s"),
        ember_say_method (inquiry, slow.top), ember_say_shape (inquiry, group),
        ember_say_time (inquiry, statistics.p50), ember_say_time (inquiry, limit),
        ember_say_count (inquiry, (double) slow.total.count), ember_say_count (inquiry, statistics.count),
        ember_say_time (inquiry, statistics.max));
  ember_finding_point_to_events (finding, longest->kind, longest);
  ember_inquiry_explain (inquiry, slow.top, finding);
}

void
ember_rule_slow_dependency (EmberInquiry *inquiry)
{
  g_autoptr (GPtrArray) groups = NULL;

  /* With no thread free to take the answer, every call looks slow. */
  if (ember_inquiry_find_warning (inquiry, EMBER_FINDING_STARVATION) != NULL)
    return;
  groups = ember_inquiry_group_calls (inquiry, FALSE);
  for (guint i = 0; i < groups->len; i++)
    examine (inquiry, g_ptr_array_index (groups, i));
}
