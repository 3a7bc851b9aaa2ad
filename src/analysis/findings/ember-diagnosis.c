#include "findings/ember-diagnosis.h"

#include <glib/gi18n.h>

#include "findings/ember-counters.h"
#include "findings/ember-rules.h"

/* Of all processors. */
#define SATURATED_SHARE 0.8

/* A rule may explain a method's time, and later ones then leave that method alone. So the specific
 * causes come first. */
static const EmberRule rules[] = {
  ember_rule_lock,         ember_rule_starvation,      ember_rule_n_plus_one,
  ember_rule_blocking_io,  ember_rule_slow_dependency, ember_rule_exceptions,
  ember_rule_allocation,   ember_rule_gc_pause,        ember_rule_heap_growth,
  ember_rule_thread_stall, ember_rule_warm_up,         ember_rule_hot_method,
  ember_rule_counters,     ember_rule_capture,
};

static const char *
headline_of_finding (const EmberFinding *finding)
{
  static const char *const headlines[EMBER_N_FINDING_KINDS] = {
    [EMBER_FINDING_HOT_METHOD] = N_ ("The Time Goes to Computing"),
    [EMBER_FINDING_ALLOCATION] = N_ ("Allocation Keeps the Collector Busy"),
    [EMBER_FINDING_GC_PAUSE] = N_ ("Garbage Collection Stops the Process"),
    [EMBER_FINDING_LOCK] = N_ ("Threads Wait for a Lock"),
    [EMBER_FINDING_STARVATION] = N_ ("Pool Threads Are Blocked"),
    [EMBER_FINDING_N_PLUS_ONE] = N_ ("Requests Make Too Many Calls"),
    [EMBER_FINDING_BLOCKING_IO] = N_ ("The Time Goes to Waiting for IO"),
    [EMBER_FINDING_EXCEPTIONS] = N_ ("Exceptions Are Used as Control Flow"),
    [EMBER_FINDING_THREAD_STALL] = N_ ("A Thread Stops Responding"),
    [EMBER_FINDING_HEAP_GROWTH] = N_ ("The Heap Keeps Growing"),
    [EMBER_FINDING_WARM_UP] = N_ ("The Program Is Still Warming Up"),
    [EMBER_FINDING_THROTTLED] = N_ ("The CPU Quota Holds the Process Back"),
    [EMBER_FINDING_CAPTURE] = N_ ("This Recording Cannot Tell"),
  };

  return _ (headlines[finding->kind]);
}

static void
pass_verdict (EmberDiagnosis *self, const EmberInquiry *inquiry)
{
  const EmberFinding *worst = self->findings->len > 0 ? g_ptr_array_index (self->findings, 0) : NULL;
  gint64 n_processors = self->trace->index->facts.n_processors;

  if (worst != NULL && worst->severity > EMBER_SEVERITY_INFO)
    {
      self->verdict = worst->verdict;
      self->headline = headline_of_finding (worst);
    }
  else if (n_processors > 0 && inquiry->duration >= EMBER_SECOND &&
           ember_inquiry_load (inquiry, inquiry->doing[EMBER_DOING_RUN].total.weight) >=
               SATURATED_SHARE * (double) n_processors)
    {
      self->verdict = EMBER_VERDICT_CPU;
      self->headline = _ ("The Processors Are Busy, with No Single Cause");
    }
  else
    self->headline = self->trace->thread_samples != NULL ? _ ("Nothing Looks Wrong")
                                                         : _ ("Nothing Stands Out in What Was Recorded");
}

EmberDiagnosis *
ember_diagnosis_new (EmberTrace *trace, const EmberQuery *query)
{
  EmberDiagnosis *self = g_new0 (EmberDiagnosis, 1);
  g_autoptr (EmberInquiry) inquiry = ember_inquiry_new (trace, query);

  self->trace = ember_trace_ref (trace);
  ember_inquiry_split_time (inquiry, &self->whole, &self->typical, &self->slowest);
  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    rules[i](inquiry);
  self->findings = ember_inquiry_conclude (inquiry, EMBER_FINDING_LIMIT);
  pass_verdict (self, inquiry);
  return self;
}

void
ember_diagnosis_free (EmberDiagnosis *self)
{
  g_ptr_array_unref (self->findings);
  ember_trace_unref (self->trace);
  g_free (self);
}

GPtrArray *
ember_diagnose_counters (const EmberCounter *counters, guint n_counters, EmberRange range, guint n_processors)
{
  g_autoptr (EmberInquiry) inquiry = ember_inquiry_new_blank (range);

  ember_counters_examine (&(EmberCounters){ counters, n_counters, range }, inquiry, n_processors, G_MAXUINT);
  return ember_inquiry_conclude (inquiry, EMBER_FINDING_LIMIT);
}
