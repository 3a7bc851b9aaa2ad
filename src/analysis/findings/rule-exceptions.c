/* Exceptions that are thrown too often to be exceptional. */

#include <glib/gi18n.h>

#include "findings/ember-rules.h"

#define LEAST_THROWS 30
#define NOTABLE_RATE 10.0 /* these rates are per second */
#define WARNING_RATE 50.0
#define CRITICAL_RATE 5000.0
#define THROWS_PER_REQUEST 1.0
#define COST_OF_A_THROW (20 * EMBER_MICROSECOND)
/* Per second that the method runs. */
#define EXPLAINING_RATE 1000.0
#define EXPLAINING_PART 0.3

/* A helper that only throws, such as Guard.ThrowIfEmpty, stands for its caller. */
static guint32
find_caller_of_helper (const EmberInquiry *inquiry, const GPtrArray *throws, guint32 method)
{
  g_auto (EmberLedger) callers = ember_ledger_new (inquiry);

  if (!g_str_has_prefix (ember_inquiry_method (inquiry, method)->short_label, "Throw"))
    return method;
  for (guint i = 0; i < throws->len; i++)
    {
      guint32 stack = ((const EmberSpan *) g_ptr_array_index (throws, i))->stack;

      if (ember_inquiry_stack (inquiry, stack)->method != method)
        continue;
      while (ember_inquiry_stack (inquiry, stack)->method == method)
        stack = ember_index_stack (inquiry->trace->index, stack)->parent;
      ember_ledger_add (&callers, ember_inquiry_stack (inquiry, stack)->method, 1, 1, inquiry->range);
    }
  return callers.top != 0 ? callers.top : method;
}

/* Unwinding is charged to the method that catches as well as to the one that throws. */
static void
explain_running (EmberInquiry *inquiry, const EmberLedger *thrown, EmberFinding *finding)
{
  const EmberLedger *running = &inquiry->doing[EMBER_DOING_RUN];

  for (guint32 method = 1; method < inquiry->methods->symbols->len; method++)
    {
      gint64 time = running->by_method[method].weight;

      if (ember_ratio (time, running->total.weight) >= 0.1 &&
          (ember_ratio (thrown->by_method[method].weight, time) * EMBER_SECOND >= EXPLAINING_RATE ||
           ember_ratio (
               ember_inquiry_break_down (inquiry, EMBER_DOING_RUN, method).works[EMBER_WORK_THROWING],
               time) >= EXPLAINING_PART))
        ember_inquiry_explain (inquiry, method, finding);
    }
}

static guint
count_requests_that_throw (const EmberInquiry *inquiry, const GPtrArray *throws, guint32 method)
{
  g_autoptr (GHashTable) requests = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < throws->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (throws, i);

      if (span->request != 0 && ember_inquiry_stack (inquiry, span->stack)->method == method)
        g_hash_table_add (requests, GUINT_TO_POINTER (span->request));
    }
  return g_hash_table_size (requests);
}

void
ember_rule_exceptions (EmberInquiry *inquiry)
{
  const EmberSeries *series = ember_trace_find_metric (inquiry->trace, "exceptions");
  g_auto (EmberLedger) thrown = ember_ledger_of_events (inquiry, series, 0);
  g_autoptr (GPtrArray) throws = NULL;
  guint32 thrower = thrown.by_method[thrown.top].weight * 10 >= thrown.by_method[0].weight ? thrown.top : 0;
  EmberCharge charge = thrown.by_method[thrower];
  double rate = ember_inquiry_per_second (inquiry, charge.weight);
  gboolean is_in_every_request = ember_ratio (charge.weight, inquiry->requests->len) >= THROWS_PER_REQUEST;
  EmberFinding *finding;
  guint32 method;
  guint32 type;
  guint n_requests;
  gint64 n_of_type;

  if (charge.weight < LEAST_THROWS || (rate < NOTABLE_RATE && !is_in_every_request))
    return;
  throws = ember_inquiry_list_spans (inquiry, EMBER_KIND (EMBER_SPAN_EXCEPTION));
  method = thrower != 0 ? find_caller_of_helper (inquiry, throws, thrower) : 0;
  finding = ember_inquiry_report (
      inquiry, EMBER_FINDING_EXCEPTIONS,
      ember_severity_if (rate >= WARNING_RATE || is_in_every_request, rate >= CRITICAL_RATE), method, charge,
      "exceptions");
  finding->cost = thrown.total.weight * COST_OF_A_THROW;
  finding->remedy = ember_known_work_get_remedy (EMBER_WORK_THROWING);
  ember_finding_add_clause (
      finding, _ ("%s throws %s exceptions (%s a second)"), ember_say_method (inquiry, method),
      ember_say_count (inquiry, (double) charge.weight), ember_say_count (inquiry, rate));

  n_requests = count_requests_that_throw (inquiry, throws, thrower);
  if (n_requests > 1)
    ember_finding_add_clause (finding, _ ("that is %s in each of %s requests"),
                              ember_say_count (inquiry, ember_ratio (charge.weight, n_requests)),
                              ember_say_count (inquiry, n_requests));
  type = ember_inquiry_find_main_type (inquiry, series, thrower, &n_of_type);
  if (type != 0)
    /* Translators: such as "80% are FormatException". */
    ember_finding_add_clause (finding, _ ("%s are %s"),
                              ember_say_share (inquiry, ember_ratio (n_of_type, charge.weight)),
                              ember_index_object_type (inquiry->trace->index, type)->label);
  if (finding->severity > EMBER_SEVERITY_INFO)
    explain_running (inquiry, &thrown, finding);
}
