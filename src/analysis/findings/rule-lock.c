/* Threads that wait for a lock, and the code that holds it meanwhile. */

#include <glib/gi18n.h>

#include "ember-fields.h"
#include "findings/ember-rules.h"

#define NOTABLE_LOAD 0.03
#define WARNING_LOAD 0.1
#define CRITICAL_LOAD 1.0
#define NOTABLE_SHARE 0.15
#define LONG_WAIT (250 * EMBER_MILLISECOND)
/* Events are exact, but only samples show waits for a semaphore or a reader-writer lock. */
#define SHARE_IN_EVENTS 0.5
#define PROBE_LIMIT 500

/* What threads were doing while they held the lock. */
typedef struct
{
  EmberLedger methods;
  EmberLedger blocking_calls;
} Holders;

static void
add_holder (const EmberInquiry *inquiry, Holders *holders, gsize sample, gint64 weight)
{
  const EmberStackFacts *facts = ember_inquiry_stack (inquiry, inquiry->samples->stack[sample]);
  EmberDoing doing = ember_inquiry_doing (inquiry, sample);

  if (doing == EMBER_DOING_LOCK || doing == EMBER_DOING_IDLE)
    return;
  ember_ledger_add (&holders->methods, facts->method, weight, 1, inquiry->range);
  ember_ledger_add (&holders->blocking_calls,
                    doing != EMBER_DOING_RUN && doing != EMBER_DOING_PREEMPTED ? facts->callee : 0, weight, 1,
                    inquiry->range);
}

static guint32
find_owner (const EmberInquiry *inquiry, const EmberSpan *wait)
{
  g_autofree char *text =
      ember_fields_lookup (ember_trace_get_string (inquiry->trace, wait->fields), "owner_thread");
  gint64 system_id = text != NULL ? g_ascii_strtoll (text, NULL, 10) : 0;

  for (guint32 thread = 1; system_id != 0 && thread < inquiry->trace->index->threads->len; thread++)
    if (ember_index_thread (inquiry->trace->index, thread)->system_id == system_id)
      return thread;
  return 0;
}

/* An event names the owner when the wait began. In a convoy that changes soon, so the start counts most. */
static void
find_holders_by_events (const EmberInquiry *inquiry, const GPtrArray *waits, guint32 method, Holders *holders)
{
  for (guint i = 0; i < waits->len; i += waits->len / PROBE_LIMIT + 1)
    {
      const EmberSpan *wait = g_ptr_array_index (waits, i);
      gsize sample;

      if (ember_inquiry_stack (inquiry, wait->stack)->method == method &&
          ember_inquiry_find_sample (inquiry, find_owner (inquiry, wait),
                                     MAX (wait->start, inquiry->range.from + 1), &sample))
        add_holder (inquiry, holders, sample, wait->duration);
    }
}

/* A thread that is in the same method and does not wait is most likely past the lock. */
static void
find_holders_by_samples (const EmberInquiry *inquiry, guint32 method, Holders *holders)
{
  for (gsize i = inquiry->first; i < inquiry->end; i++)
    if (ember_inquiry_doing (inquiry, i) > EMBER_DOING_IDLE &&
        ember_inquiry_doing (inquiry, i) != EMBER_DOING_LOCK &&
        ember_inquiry_stack_has (inquiry, inquiry->samples->stack[i], method))
      add_holder (inquiry, holders, i, ember_inquiry_get_weight (inquiry, i));
}

static void
name_holder (EmberInquiry *inquiry, EmberFinding *finding, const GPtrArray *waits, guint32 method)
{
  g_auto (EmberLedger) methods = ember_ledger_new (inquiry);
  g_auto (EmberLedger) calls = ember_ledger_new (inquiry);
  Holders holders = { methods, calls };
  guint32 call;
  gboolean is_known;

  find_holders_by_events (inquiry, waits, method, &holders);
  is_known = holders.methods.top != 0;
  if (!is_known && method != 0)
    find_holders_by_samples (inquiry, method, &holders);
  if (holders.methods.top == 0)
    return;

  call = holders.blocking_calls.top;
  if (call != 0 && holders.blocking_calls.by_method[call].weight * 2 >= holders.methods.total.weight)
    {
      ember_finding_add_clause (
          finding,
          is_known ? _ ("%s holds it while blocked in %s") : _ ("%s seems to hold it while blocked in %s"),
          ember_say_method (inquiry, holders.methods.top), ember_say_method (inquiry, call));
      finding->remedy = _ ("Move the blocking call out of the lock, so that the lock is held only to change "
                           "the shared state.");
    }
  else
    ember_finding_add_clause (finding,
                              is_known ? _ ("it is mostly held in %s") : _ ("it seems to be held in %s"),
                              ember_say_method (inquiry, holders.methods.top));
  if (finding->severity > EMBER_SEVERITY_INFO)
    ember_inquiry_explain (inquiry, holders.methods.top, finding);
}

static const EmberSpan *
charge_waits (const EmberInquiry *inquiry, const GPtrArray *waits, EmberLedger *ledger)
{
  const EmberSpan *longest = NULL;

  for (guint i = 0; i < waits->len; i++)
    {
      const EmberSpan *wait = g_ptr_array_index (waits, i);

      ember_ledger_add (ledger, ember_inquiry_stack (inquiry, wait->stack)->method,
                        ember_range_overlap (inquiry->range, wait->start, ember_span_end (wait)), 1,
                        (EmberRange){ wait->start, ember_span_end (wait) });
    }
  for (guint i = 0; i < waits->len; i++)
    {
      const EmberSpan *wait = g_ptr_array_index (waits, i);

      if (ember_inquiry_stack (inquiry, wait->stack)->method == ledger->top &&
          (longest == NULL || wait->duration > longest->duration))
        longest = wait;
    }
  return longest;
}

void
ember_rule_lock (EmberInquiry *inquiry)
{
  g_autoptr (GPtrArray) waits = ember_inquiry_list_spans (inquiry, EMBER_KIND (EMBER_SPAN_LOCK));
  g_auto (EmberLedger) measured = ember_ledger_new (inquiry);
  const EmberSpan *longest = charge_waits (inquiry, waits, &measured);
  const EmberLedger *sampled = &inquiry->doing[EMBER_DOING_LOCK];
  gboolean has_events =
      longest != NULL && (double) measured.total.weight >= SHARE_IN_EVENTS * (double) sampled->total.weight;
  const EmberLedger *ledger = has_events ? &measured : sampled;
  guint32 method = ledger->top;
  EmberCharge charge = ledger->by_method[method];
  double load = ember_inquiry_load (inquiry, charge.weight);
  gboolean is_long = has_events && longest->duration >= LONG_WAIT;
  gboolean is_stuck =
      is_long && (longest->flags & EMBER_SPAN_UNFINISHED) && longest->duration >= 4 * LONG_WAIT;
  EmberFinding *finding;

  if (charge.weight < EMBER_LEAST_TIME || (method == 0 && load < CRITICAL_LOAD) ||
      (!is_long && (load < NOTABLE_LOAD ||
                    (load < CRITICAL_LOAD && ember_ratio (charge.weight, inquiry->busy) < NOTABLE_SHARE))))
    return;
  finding = ember_inquiry_report (
      inquiry, EMBER_FINDING_LOCK,
      ember_severity_if (load >= WARNING_LOAD || is_long, load >= CRITICAL_LOAD || is_stuck), method, charge,
      has_events && !is_stuck ? "lock" : "wall");
  finding->remedy = _ ("Hold the lock for less, split it by key, or use a concurrent collection.");
  if (has_events)
    ember_finding_add_clause (finding,
                              ngettext ("%s waits %s for a lock (%s time, at most %s)",
                                        "%s waits %s for a lock (%s times, at most %s)", charge.count),
                              ember_say_method (inquiry, method), ember_say_time (inquiry, charge.weight),
                              ember_say_count (inquiry, (double) charge.count),
                              ember_say_time (inquiry, longest->duration));
  else
    ember_finding_add_clause (finding, _ ("%s waits about %s for a lock"), ember_say_method (inquiry, method),
                              ember_say_time (inquiry, charge.weight));
  if (is_stuck)
    ember_finding_add_clause (finding, "%s",
                              _ ("a wait has not ended when the trace does, which may be a deadlock"));
  else if (load >= CRITICAL_LOAD)
    ember_finding_add_clause (finding, _ ("on average %s threads queue in a convoy"),
                              ember_say_count (inquiry, load));
  finding->preset = ember_trace_has_recorded (inquiry->trace, EMBER_SPAN_LOCK) ? NULL : "waits";
  name_holder (inquiry, finding, waits, method);
  if (finding->severity > EMBER_SEVERITY_INFO)
    ember_inquiry_explain (inquiry, method, finding);
}
