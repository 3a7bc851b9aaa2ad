/* Own code that dominates the running time. It runs after the rules that know a more specific cause. */

#include <glib/gi18n.h>

#include "ember-format.h"
#include "findings/ember-rules.h"

#define DOMINANT_SHARE 0.3
#define SHARE_WHEN_SATURATED 0.15
#define SATURATED_LOAD 0.7
#define NOTABLE_LOAD 0.05
#define WARNING_LOAD 0.15
#define CRITICAL_LOAD 0.7
#define LONG_STRETCH (25 * EMBER_MILLISECOND)
#define LEAST_SAMPLES 30
#define NOTABLE_PART 0.25
#define MAIN_PART 0.5

gboolean
ember_inquiry_has_known_cause (const EmberInquiry *self, guint32 method)
{
  const EmberLedger *running = &self->doing[EMBER_DOING_RUN];
  gint64 weight = running->by_method[method].weight;
  EmberBreakdown parts = ember_inquiry_break_down (self, EMBER_DOING_RUN, method);
  gint64 known = weight - parts.works[EMBER_WORK_UNKNOWN] - parts.works[EMBER_WORK_STRINGS] -
                 parts.works[EMBER_WORK_PARALLEL] - parts.works[EMBER_WORK_COLLECTING];

  return ember_ratio (weight, running->total.weight) >= DOMINANT_SHARE &&
         ember_ratio (known, weight) >= MAIN_PART;
}

const char *
ember_inquiry_get_running_metric (const EmberInquiry *self)
{
  if (self->samples != self->trace->thread_samples)
    return self->samples->name;
  return ember_trace_find_metric (self->trace, "cpu") != NULL ? "cpu"
         : self->trace->index->facts.is_foreign               ? "wall"
                                                              : "active";
}

static void
name_costs (EmberInquiry *inquiry, EmberFinding *finding, guint32 method, gint64 weight)
{
  EmberBreakdown parts = ember_inquiry_break_down (inquiry, EMBER_DOING_RUN, method);
  double known = parts.work != EMBER_WORK_UNKNOWN ? ember_ratio (parts.works[parts.work], weight) : 0;
  double callee = ember_ratio (parts.callee_weight, weight);

  if (known >= NOTABLE_PART && ember_known_work_get_remedy (parts.work) != NULL)
    {
      /* Translators: such as "80% of it goes to serialization". */
      ember_finding_add_clause (finding, _ ("%s of it goes to %s"), ember_say_share (inquiry, known),
                                ember_known_work_get_label (parts.work));
      finding->remedy = ember_known_work_get_remedy (parts.work);
    }
  else if (callee >= NOTABLE_PART)
    ember_finding_add_clause (finding, _ ("%s of it is in %s"), ember_say_share (inquiry, callee),
                              ember_say_method (inquiry, parts.callee));
  else if (ember_ratio (parts.in_native_leaf, weight) >= MAIN_PART &&
           !ember_trace_has_recorded (inquiry->trace, EMBER_SPAN_LOCK))
    {
      ember_finding_add_clause (
          finding, _ ("%s of it is outside managed code, which may be a native call or a wait for a lock"),
          ember_say_share (inquiry, ember_ratio (parts.in_native_leaf, weight)));
      finding->preset = "waits";
    }
}

static EmberSeverity
judge (const EmberInquiry *inquiry, EmberCharge charge)
{
  double load = ember_inquiry_load (inquiry, charge.weight);

  /* Another tool's thread time includes waiting, which cannot be told from work. */
  if (inquiry->trace->index->facts.is_foreign &&
      g_str_equal (ember_inquiry_get_running_metric (inquiry), "wall"))
    return EMBER_SEVERITY_INFO;
  /* Without times, nothing says whether the program was busy at all. */
  if (inquiry->duration == 0 || inquiry->samples->unit != EMBER_UNIT_TIME)
    return EMBER_SEVERITY_WARNING;
  return ember_severity_if (
      load >= WARNING_LOAD || (load >= NOTABLE_LOAD && charge.weight / MAX (charge.count, 1) >= LONG_STRETCH),
      load >= CRITICAL_LOAD);
}

static void
examine (EmberInquiry *inquiry, guint32 method, double share)
{
  EmberCharge charge = inquiry->doing[EMBER_DOING_RUN].by_method[method];
  EmberSeverity severity = judge (inquiry, charge);
  EmberFinding *finding = ember_inquiry_find_explanation (inquiry, method);
  const char *metric = ember_inquiry_get_running_metric (inquiry);

  if (finding != NULL)
    {
      finding->severity = MAX (finding->severity, severity);
      finding->cost = MAX (finding->cost, charge.weight);
      return;
    }
  if (severity == EMBER_SEVERITY_INFO && inquiry->duration > 0 &&
      ember_inquiry_load (inquiry, charge.weight) < NOTABLE_LOAD)
    return;

  finding = ember_inquiry_report (inquiry, EMBER_FINDING_HOT_METHOD, severity, method, charge, metric);
  finding->remedy = _ ("Call it less often, keep its results, or give it a cheaper algorithm.");
  /* Translators: such as "Fuzzy.EditDistance takes 80% of the active time (1.58 s of 1.97 s)". */
  ember_finding_add_clause (
      finding,
      g_str_equal (metric, "active") ? _ ("%s takes %s of the active time (%s of %s)")
      : g_str_equal (metric, "cpu")  ? _ ("%s takes %s of the CPU time (%s of %s)")
                                     : _ ("%s takes %s of the profile (%s of %s)"),
      ember_say_method (inquiry, method), ember_say_share (inquiry, share),
      ember_say (inquiry, ember_format_value (inquiry->samples->unit, charge.weight)),
      ember_say (inquiry,
                 ember_format_value (inquiry->samples->unit, inquiry->doing[EMBER_DOING_RUN].total.weight)));
  name_costs (inquiry, finding, method, charge.weight);
}

void
ember_rule_hot_method (EmberInquiry *inquiry)
{
  const EmberLedger *running = &inquiry->doing[EMBER_DOING_RUN];
  gboolean is_saturated;
  gboolean is_time;

  if (inquiry->samples == NULL)
    return;
  is_time = inquiry->samples->unit == EMBER_UNIT_TIME;
  is_saturated = inquiry->duration == 0 ||
                 (is_time && ember_inquiry_load (inquiry, running->total.weight) >= SATURATED_LOAD);
  for (guint32 method = 1; method < inquiry->methods->symbols->len; method++)
    {
      gint64 weight = running->by_method[method].weight;
      double share = ember_ratio (weight, running->total.weight);

      if (share >= (is_saturated && method == running->top ? SHARE_WHEN_SATURATED : DOMINANT_SHARE) &&
          weight >= (is_time ? EMBER_LEAST_TIME : LEAST_SAMPLES))
        examine (inquiry, method, share);
    }
}
