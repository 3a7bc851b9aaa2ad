#include "findings/ember-diagnosis.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-query-terms.h"
#include "findings/ember-counters.h"
#include "findings/ember-rules.h"

/* Of all processors. */
#define SATURATED_SHARE 0.8
/* A range this close to the selection would only be clutter. */
#define NEARLY_ALL 0.85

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

/* Only thread samples can vouch for a program, so anything less gets more careful words. */
static const char *
headline_of_health (const EmberDiagnosis *self, const EmberFinding *worst)
{
  if (self->is_all_clear)
    return _ ("Nothing Looks Wrong");
  if (worst != NULL && (worst->kind == EMBER_FINDING_HOT_METHOD || worst->kind == EMBER_FINDING_ALLOCATION))
    return _ ("One Method Stands Out");
  if (worst != NULL && worst->evidence.view == EMBER_EVIDENCE_HEAP)
    return _ ("What Fills the Heap");
  return self->whole.total > 0 ? _ ("No Single Method Dominates")
                               : _ ("Nothing Stands Out in What Was Recorded");
}

static void
pass_verdict (EmberDiagnosis *self, const EmberInquiry *inquiry)
{
  const EmberFinding *worst = self->findings->len > 0 ? g_ptr_array_index (self->findings, 0) : NULL;
  const EmberFacts *facts = &self->trace->index->facts;
  gint64 n_processors = facts->n_processors;

  if (worst != NULL && worst->severity > EMBER_SEVERITY_INFO)
    {
      self->verdict = worst->verdict;
      self->headline = headline_of_finding (worst);
    }
  else if (n_processors > 0 && !facts->is_foreign && inquiry->duration >= EMBER_SECOND &&
           ember_inquiry_load (inquiry, inquiry->doing[EMBER_DOING_RUN].total.weight) >=
               SATURATED_SHARE * (double) n_processors)
    {
      self->verdict = EMBER_VERDICT_CPU;
      self->headline = _ ("The Processors Are Busy, with No Single Cause");
    }
  else
    {
      self->is_all_clear =
          self->trace->thread_samples != NULL && !facts->is_foreign && inquiry->end > inquiry->first;
      self->headline = headline_of_health (self, worst);
    }
}

static char *
describe_subject (const EmberDiagnosis *self, const EmberInquiry *inquiry)
{
  const EmberFacts *facts = &self->trace->index->facts;
  g_autofree char *time = ember_range_is_whole (inquiry->query.range)
                              ? ember_format_duration (inquiry->duration)
                              : ember_format_range (inquiry->range);
  g_autofree char *count = ember_format_count (inquiry->requests->len);
  g_autofree char *requests =
      g_strdup_printf (ngettext ("%s request", "%s requests", inquiry->requests->len), count);
  const char *parts[] = { facts->process_name, facts->runtime[0] != '\0' ? facts->runtime : facts->format,
                          self->has_times ? time : "", inquiry->requests->len > 0 ? requests : "" };
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (parts[i][0] != '\0')
      g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", parts[i]);
  return g_string_free (text, FALSE);
}

static void
explain_stand_in (EmberFinding *finding)
{
  if (finding->method != NULL && (ember_known_call_look_up (finding->method).places & EMBER_STANDS_IN))
    ember_finding_add_clause (
        finding,
        _ ("%s is generated code, into which the runtime seems to have inlined your request handler"),
        finding->method->label);
}

EmberDiagnosis *
ember_diagnosis_new (EmberTrace *trace,
                     EmberTrace *earlier,
                     const EmberQuery *query,
                     GCancellable *cancellable)
{
  EmberDiagnosis *self = g_new0 (EmberDiagnosis, 1);
  g_autoptr (EmberInquiry) inquiry = ember_inquiry_new (trace, query);

  self->trace = ember_trace_ref (trace);
  inquiry->earlier = earlier;
  if (!g_cancellable_is_cancelled (cancellable))
    ember_inquiry_split_time (inquiry, &self->whole, &self->typical, &self->slowest);
  for (gsize i = 0; i < G_N_ELEMENTS (rules) && !g_cancellable_is_cancelled (cancellable); i++)
    rules[i](inquiry);
  for (guint i = 0; i < inquiry->findings->len; i++)
    explain_stand_in (g_ptr_array_index (inquiry->findings, i));
  self->findings = ember_inquiry_conclude (inquiry, EMBER_FINDING_LIMIT);
  self->has_times = inquiry->duration > 0;
  self->subject = describe_subject (self, inquiry);
  pass_verdict (self, inquiry);
  return self;
}

EmberQuery
ember_diagnosis_dup_evidence_query (const EmberDiagnosis *self,
                                    const EmberFinding *finding,
                                    const EmberQuery *query)
{
  const EmberEvidence *evidence = &finding->evidence;
  EmberRange selected = ember_trace_clamp (self->trace, query->range);
  EmberQuery result = ember_query_copy (query);

  if (ember_ratio (finding->range.to - finding->range.from, selected.to - selected.from) < NEARLY_ALL &&
      self->has_times)
    result.range = finding->range;
  if (evidence->metric != NULL)
    {
      result.metric = g_intern_string (evidence->metric);
      result.object_type = 0;
    }
  if (evidence->thread != 0)
    {
      g_clear_pointer (&result.threads, g_bytes_unref);
      ember_query_choose_thread (&result, self->trace->index->threads->len, evidence->thread, TRUE);
    }
  /* If there is no room for another term, the rest still leads to the evidence. */
  if (evidence->filter != NULL)
    ember_query_add_terms (&result, self->trace, evidence->filter, NULL);
  return result;
}

void
ember_diagnosis_free (EmberDiagnosis *self)
{
  g_free (self->subject);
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
