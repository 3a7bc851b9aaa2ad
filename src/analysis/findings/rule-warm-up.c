/* Compiling that the program has to wait for. */

#include <glib/gi18n.h>
#include <string.h>

#include "findings/ember-rules.h"

#define DOMINANT_SHARE 0.35
#define NOTABLE_LOAD 0.1
#define WARNING_LOAD 0.25
#define ONE_METHOD_SHARE 0.5

/* Methods that have proved hot are compiled again on a thread of the runtime's, which delays nobody. */
GPtrArray *
ember_inquiry_list_foreground_jit (const EmberInquiry *self)
{
  g_autoptr (GPtrArray) all = ember_inquiry_list_spans (self, EMBER_KIND (EMBER_SPAN_JIT));
  g_autofree guint8 *is_background = g_malloc0 (self->trace->index->threads->len);
  GPtrArray *foreground = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (all, i);

      is_background[span->thread] =
          is_background[span->thread] ||
          strstr (ember_trace_get_string (self->trace, span->fields), "tier 1") != NULL;
    }
  for (guint i = 0; i < all->len; i++)
    {
      EmberSpan *span = g_ptr_array_index (all, i);

      if (!is_background[span->thread] && ember_span_is_timed (span))
        g_ptr_array_add (foreground, span);
    }
  return foreground;
}

void
ember_rule_warm_up (EmberInquiry *inquiry)
{
  g_autoptr (GPtrArray) spans = ember_inquiry_list_foreground_jit (inquiry);
  g_auto (EmberLedger) compiling = ember_ledger_new (inquiry);
  gint64 running = inquiry->doing[EMBER_DOING_RUN].total.weight;
  EmberFinding *finding;
  guint32 method;
  double load;

  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (spans, i);
      gsize sample;

      method = ember_inquiry_find_sample (inquiry, span->thread, span->start + span->duration / 2, &sample)
                   ? ember_inquiry_stack (inquiry, inquiry->samples->stack[sample])->method
                   : 0;
      ember_ledger_add (&compiling, method,
                        ember_range_overlap (inquiry->range, span->start, ember_span_end (span)), 1,
                        (EmberRange){ span->start, ember_span_end (span) });
    }
  load = ember_inquiry_load (inquiry, compiling.total.weight);
  if (compiling.total.weight < EMBER_LEAST_TIME || load < NOTABLE_LOAD ||
      (double) compiling.total.weight < DOMINANT_SHARE * (double) running)
    return;

  /* Code that a method generates on each call is compiled for ever, and is that method's cost. */
  method = ember_ratio (compiling.by_method[compiling.top].weight, compiling.total.weight) >= ONE_METHOD_SHARE
               ? compiling.top
               : 0;
  if (method != 0 && ember_inquiry_has_known_cause (inquiry, method) &&
      ember_inquiry_break_down (inquiry, EMBER_DOING_RUN, method).work != EMBER_WORK_DATABASE)
    return;
  finding =
      ember_inquiry_report (inquiry, EMBER_FINDING_WARM_UP, ember_severity_if (load >= WARNING_LOAD, FALSE),
                            method, compiling.total, NULL);
  finding->remedy = _ ("Record again once the program is warm. If the start itself matters, publish with "
                       "ReadyToRun or Native AOT.");
  ember_finding_add_clause (finding, _ ("Threads wait %s for the JIT to compile %s methods"),
                            ember_say_time (inquiry, compiling.total.weight),
                            ember_say_count (inquiry, (double) compiling.total.count));
  if (running > 0)
    ember_finding_add_clause (finding, _ ("that is %s of the active time"),
                              ember_say_share (inquiry, ember_ratio (compiling.total.weight, running)));
  if (method != 0)
    ember_finding_add_clause (finding, _ ("most is beneath %s"), ember_say_method (inquiry, method));
  ember_finding_point_to_events (finding, EMBER_SPAN_JIT, NULL);
  if (ember_ratio (compiling.by_method[method].weight,
                   inquiry->doing[EMBER_DOING_RUN].by_method[method].weight) >= DOMINANT_SHARE)
    ember_inquiry_explain (inquiry, method, finding);
}
