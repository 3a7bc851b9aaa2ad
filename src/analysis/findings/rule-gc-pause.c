/* Collections that stop the process for long, or often, or because the program asks for them. */

#include <glib/gi18n.h>
#include <string.h>

#include "findings/ember-rules.h"

#define WARNING_SHARE 0.05
#define CRITICAL_SHARE 0.2
#define SHARE_WITH_FULL_COLLECTIONS 0.02
#define LONG_PAUSE (100 * EMBER_MILLISECOND)
#define LEAST_FULL_COLLECTIONS 3
#define FREQUENT_FULL 1.0 /* these rates are per second */
#define FREQUENT_INDUCED 0.5
#define FREQUENT_WITHOUT_ALLOCATIONS 8.0
#define SHARE_OF_SLOW_REQUESTS 0.5
#define DOMINANT_SHARE 0.4

typedef struct
{
  const EmberSpan *longest;
  gint64 paused;
  guint n_full; /* that blocked */
  guint n_induced;
  guint n_slow;
  guint n_slow_paused;
  double share_of_slow;
} Pauses;

static gboolean
is_induced (const EmberInquiry *inquiry, const EmberSpan *pause)
{
  return strstr (ember_trace_get_string (inquiry->trace, pause->name), "(induced") != NULL;
}

static Pauses
measure (const EmberInquiry *inquiry)
{
  Pauses self = { g_ptr_array_index (inquiry->pauses, 0),
                  ember_inquiry_sum_pauses (inquiry, inquiry->range) };
  g_autoptr (GPtrArray) blocking = ember_inquiry_list_spans (inquiry, EMBER_KIND (EMBER_SPAN_GC_BLOCKING));
  gint64 slow_time = 0;
  gint64 slow_paused = 0;

  for (guint i = 0; i < blocking->len; i++)
    self.n_full += ((const EmberSpan *) g_ptr_array_index (blocking, i))->generation == 2;
  for (guint i = 0; i < inquiry->pauses->len; i++)
    {
      const EmberSpan *pause = g_ptr_array_index (inquiry->pauses, i);

      self.longest = pause->duration > self.longest->duration ? pause : self.longest;
      self.n_induced += is_induced (inquiry, pause);
    }
  for (guint i = 0; i < inquiry->requests->len; i++)
    {
      const EmberSpan *request = g_ptr_array_index (inquiry->requests, i);
      gint64 paused;

      if (request->duration < ember_inquiry_get_slow_limit (inquiry))
        continue;
      paused = ember_inquiry_sum_pauses (inquiry, (EmberRange){ request->start, ember_span_end (request) });
      self.n_slow++;
      self.n_slow_paused += paused > 0;
      slow_time += request->duration;
      slow_paused += paused;
    }
  self.share_of_slow = ember_ratio (slow_paused, slow_time);
  return self;
}

/* The sampler waits for a pause to end, and so finds the thread that began it where it began it. */
static guint32
find_trigger (const EmberInquiry *inquiry, gboolean only_induced)
{
  g_auto (EmberLedger) triggers = ember_ledger_new (inquiry);

  for (guint i = 0; i < inquiry->pauses->len; i++)
    {
      const EmberSpan *pause = g_ptr_array_index (inquiry->pauses, i);
      gsize sample;

      if ((!only_induced || is_induced (inquiry, pause)) &&
          ember_inquiry_find_sample (inquiry, pause->thread, pause->start + pause->duration / 2, &sample))
        {
          const EmberStackFacts *facts = ember_inquiry_stack (inquiry, inquiry->samples->stack[sample]);

          /* One sight of GC.Collect outweighs any number of guesses. */
          ember_ledger_add (&triggers, facts->method,
                            facts->work == EMBER_WORK_COLLECTING ? inquiry->pauses->len : 1, 1,
                            inquiry->range);
        }
    }
  return only_induced || ember_ratio (triggers.by_method[triggers.top].weight, triggers.total.weight) >=
                             DOMINANT_SHARE
             ? triggers.top
             : 0;
}

static guint32
find_cause (const EmberInquiry *inquiry, gboolean is_forced)
{
  g_auto (EmberLedger) allocated =
      ember_ledger_of_events (inquiry, ember_trace_find_metric (inquiry->trace, "alloc"), 0);

  return is_forced || allocated.top == 0 ? find_trigger (inquiry, is_forced) : allocated.top;
}

static void
describe (EmberInquiry *inquiry,
          EmberFinding *finding,
          const Pauses *pauses,
          guint32 method,
          gboolean is_forced)
{
  guint n_pauses = inquiry->pauses->len;

  ember_finding_add_clause (finding,
                            ngettext ("%s GC pause stops the process for %s of the time (the longest for %s)",
                                      "%s GC pauses stop the process for %s of the time (the longest for %s)",
                                      n_pauses),
                            ember_say_count (inquiry, n_pauses),
                            ember_say_share (inquiry, ember_inquiry_load (inquiry, pauses->paused)),
                            ember_say_time (inquiry, pauses->longest->duration));
  finding->remedy =
      _ ("Allocate less, above all large objects and objects that live for a while and are then replaced.");
  if (is_forced)
    {
      ember_finding_add_clause (finding, _ ("%s are induced by %s"),
                                ember_say_count (inquiry, pauses->n_induced),
                                method != 0 ? ember_say_method (inquiry, method) : "GC.Collect");
      finding->remedy = ember_known_work_get_remedy (EMBER_WORK_COLLECTING);
    }
  else
    {
      if (pauses->n_full >= LEAST_FULL_COLLECTIONS)
        ember_finding_add_clause (finding, _ ("%s are blocking gen 2 collections"),
                                  ember_say_count (inquiry, pauses->n_full));
      if (method != 0)
        ember_finding_add_clause (
            finding, finding->preset == NULL ? _ ("%s allocates the most") : _ ("%s sets off the most"),
            ember_say_method (inquiry, method));
    }
  if (pauses->n_slow_paused > 0 && pauses->n_slow > 1)
    ember_finding_add_clause (finding, _ ("they overlap %s of the %s slowest requests"),
                              ember_say_count (inquiry, pauses->n_slow_paused),
                              ember_say_count (inquiry, pauses->n_slow));
}

void
ember_rule_gc_pause (EmberInquiry *inquiry)
{
  gboolean has_allocations = ember_trace_find_metric (inquiry->trace, "alloc") != NULL;
  const EmberFinding *churn = ember_inquiry_find_warning (inquiry, EMBER_FINDING_ALLOCATION);
  EmberFinding *finding;
  Pauses pauses;
  double share;
  gboolean is_forced;
  gboolean is_symptom;
  guint32 method;

  /* In the capture of a snapshot, the pause is that of taking it. */
  if (inquiry->pauses->len == 0 ||
      (inquiry->trace->index->heaps->len > 0 && inquiry->trace->thread_samples == NULL))
    return;
  pauses = measure (inquiry);
  share = ember_inquiry_load (inquiry, pauses.paused);
  is_forced = pauses.n_induced >= LEAST_FULL_COLLECTIONS &&
              ember_inquiry_per_second (inquiry, pauses.n_induced) >= FREQUENT_INDUCED;
  if (!is_forced && !(share >= WARNING_SHARE && pauses.paused >= EMBER_LEAST_TIME / 3) &&
      pauses.longest->duration < LONG_PAUSE &&
      !(share >= SHARE_WITH_FULL_COLLECTIONS && pauses.n_full >= LEAST_FULL_COLLECTIONS &&
        ember_inquiry_per_second (inquiry, pauses.n_full) >= FREQUENT_FULL) &&
      !(pauses.share_of_slow >= SHARE_OF_SLOW_REQUESTS && pauses.n_slow_paused >= LEAST_FULL_COLLECTIONS &&
        pauses.longest->duration >= EMBER_LEAST_TIME) &&
      !(!has_allocations && inquiry->duration >= EMBER_SECOND &&
        ember_inquiry_per_second (inquiry, inquiry->pauses->len) >= FREQUENT_WITHOUT_ALLOCATIONS))
    return;

  method = find_cause (inquiry, is_forced);
  is_symptom = !is_forced && method != 0 && ember_inquiry_has_known_cause (inquiry, method);
  finding = ember_inquiry_report (
      inquiry, EMBER_FINDING_GC_PAUSE, ember_severity_if (TRUE, share >= CRITICAL_SHARE && !is_symptom),
      method,
      (EmberCharge){ pauses.paused,
                     0,
                     { ((const EmberSpan *) g_ptr_array_index (inquiry->pauses, 0))->start,
                       ember_span_end (g_ptr_array_index (inquiry->pauses, inquiry->pauses->len - 1)) } },
      NULL);
  finding->preset = has_allocations || is_forced ? NULL : "memory";
  ember_finding_point_to_events (finding, EMBER_SPAN_GC_PAUSE, pauses.longest);
  describe (inquiry, finding, &pauses, method, is_forced);
  if (!is_symptom && churn == NULL && (!has_allocations || share >= WARNING_SHARE) &&
      (!is_forced || share >= WARNING_SHARE))
    ember_inquiry_explain (inquiry, method, finding);
}
