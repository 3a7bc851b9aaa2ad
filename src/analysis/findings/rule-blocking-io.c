/* Synchronous IO on a thread that has requests or a user to attend to. */

#include <glib/gi18n.h>

#include "findings/ember-rules.h"

#define NOTABLE_SHARE 0.25
#define NOTABLE_LOAD 0.03
#define WARNING_LOAD 0.08
#define CRITICAL_LOAD 1.0
#define BACKGROUND_LOAD 0.3
#define MAIN_PART 0.5

/* Returns: how much of the charge is on stacks that are in any of @places, or on the main thread. */
static gint64
sum_in_places (const EmberInquiry *inquiry, EmberDoing doing, guint32 method, guint8 places)
{
  gint64 sum = 0;

  for (gsize i = inquiry->first; i < inquiry->end; i++)
    if (ember_inquiry_doing (inquiry, i) == doing)
      {
        const EmberStackFacts *facts = ember_inquiry_stack (inquiry, inquiry->samples->stack[i]);

        if (facts->method == method &&
            ((facts->places & places) ||
             ember_index_thread (inquiry->trace->index, inquiry->samples->thread[i])->is_main))
          sum += ember_inquiry_get_weight (inquiry, i);
      }
  return sum;
}

static void
examine (EmberInquiry *inquiry, EmberDoing doing)
{
  guint32 method = inquiry->doing[doing].top;
  EmberCharge charge = inquiry->doing[doing].by_method[method];
  double load = ember_inquiry_load (inquiry, charge.weight);
  double share = ember_ratio (charge.weight, inquiry->busy);
  gboolean is_waited_for;
  EmberFinding *finding;
  guint32 call;

  if (method == 0 || charge.weight < EMBER_LEAST_TIME || share < NOTABLE_SHARE ||
      load < (doing == EMBER_DOING_BACKGROUND_IO ? BACKGROUND_LOAD : NOTABLE_LOAD) ||
      ember_inquiry_find_explanation (inquiry, method) != NULL)
    return;
  is_waited_for =
      doing == EMBER_DOING_IO ||
      ember_ratio (sum_in_places (inquiry, doing, method, EMBER_IN_REQUEST), charge.weight) >= MAIN_PART;
  /* A loop that sleeps on the pool delays nobody, and one long read is a wait for input. */
  if (doing == EMBER_DOING_POOL_WAIT ? !is_waited_for
                                     : doing == EMBER_DOING_BACKGROUND_IO && charge.count <= 2)
    return;

  call = ember_inquiry_break_down (inquiry, doing, method).callee;
  finding =
      ember_inquiry_report (inquiry, EMBER_FINDING_BLOCKING_IO,
                            ember_severity_if (is_waited_for && load >= WARNING_LOAD, load >= CRITICAL_LOAD),
                            method, charge, "wall");
  finding->remedy = doing == EMBER_DOING_POOL_WAIT
                        ? _ ("Use the async form of the call, such as Task.Delay or WaitAsync, or give the "
                             "work a thread of its own.")
                        : _ ("Use the async form of the call, do fewer and larger reads and writes, or hand "
                             "them to a background queue.");
  ember_finding_add_clause (
      finding,
      doing == EMBER_DOING_POOL_WAIT
          ? _ ("%s blocks request threads for %s, %s of the time that threads work or are held up")
          : _ ("%s blocks on synchronous IO for %s, %s of the time that threads work or are held up"),
      ember_say_method (inquiry, method), ember_say_time (inquiry, charge.weight),
      ember_say_share (inquiry, share));
  if (call != 0)
    ember_finding_add_clause (finding, _ ("the call is mostly %s"), ember_say_method (inquiry, call));
  if (finding->severity > EMBER_SEVERITY_INFO)
    ember_inquiry_explain (inquiry, method, finding);
}

void
ember_rule_blocking_io (EmberInquiry *inquiry)
{
  examine (inquiry, EMBER_DOING_IO);
  examine (inquiry, EMBER_DOING_POOL_WAIT);
  examine (inquiry, EMBER_DOING_BACKGROUND_IO);
}
