/* Pool threads that block, while work queues up behind them. */

#include <glib/gi18n.h>
#include <string.h>

#include "findings/ember-counters.h"
#include "findings/ember-rules.h"

#define WARNING_LOAD 0.3
#define STARVING_LOAD 1.5
#define LEAST_WAITS 5
#define LEAST_GROWTH 3
#define LEAST_QUEUE 3

typedef struct
{
  EmberReading threads;
  EmberReading queue;
  guint n_injections; /* that the runtime made because nothing finished */
} Pool;

static Pool
read_pool (const EmberInquiry *inquiry)
{
  g_autoptr (GPtrArray) adjustments =
      ember_spans_select (inquiry->trace, &(EmberQuery){ .range = inquiry->query.range },
                          EMBER_KIND (EMBER_SPAN_POOL), EMBER_SPANS_STARTING);
  EmberCounters counters = ember_counters_of_inquiry (inquiry);
  Pool self = { ember_counters_read (&counters, EMBER_SIGNAL_POOL_THREADS),
                ember_counters_read (&counters, EMBER_SIGNAL_POOL_QUEUE) };

  for (guint i = 0; i < adjustments->len; i++)
    self.n_injections +=
        strstr (ember_trace_get_string (inquiry->trace,
                                        ((const EmberSpan *) g_ptr_array_index (adjustments, i))->name),
                "starvation") != NULL;
  return self;
}

static gboolean
has_grown (const Pool *pool)
{
  return pool->threads.highest >= pool->threads.first + LEAST_GROWTH;
}

static void
examine (EmberInquiry *inquiry, const Pool *pool, EmberDoing doing)
{
  guint32 method = inquiry->doing[doing].top;
  EmberCharge charge = inquiry->doing[doing].by_method[method];
  double load = ember_inquiry_load (inquiry, charge.weight);
  gboolean is_starved = load >= STARVING_LOAD &&
                        (has_grown (pool) || pool->queue.mean >= LEAST_QUEUE || pool->n_injections > 1);
  /* A thread that waits once, for the whole run, is a background loop and holds no request up. */
  gboolean is_a_habit = doing == EMBER_DOING_TASK_WAIT && load >= WARNING_LOAD &&
                        (charge.count >= LEAST_WAITS || load >= 2 * STARVING_LOAD);
  EmberFinding *finding;
  guint32 call;

  if (method == 0 || charge.weight < EMBER_LEAST_TIME || !(is_starved || is_a_habit) ||
      ember_inquiry_find_explanation (inquiry, method) != NULL)
    return;
  call = ember_inquiry_break_down (inquiry, doing, method).callee;
  finding = ember_inquiry_report (inquiry, EMBER_FINDING_STARVATION, ember_severity_if (TRUE, is_starved),
                                  method, charge, "wall");
  finding->remedy =
      doing == EMBER_DOING_TASK_WAIT
          ? _ ("Await the task instead of blocking on it, and make the callers async all the way up.")
          : _ ("Use the async form of the call, such as Task.Delay or WaitAsync, or give the work a thread "
               "of its own.");
  if (doing == EMBER_DOING_TASK_WAIT || call == 0)
    ember_finding_add_clause (
        finding,
        doing == EMBER_DOING_TASK_WAIT
            ? _ ("%s blocks pool threads on a task for %s in all, %s threads on average")
            : _ ("%s blocks pool threads for %s in all, %s threads on average"),
        ember_say_method (inquiry, method), ember_say_time (inquiry, charge.weight),
        ember_say_count (inquiry, load));
  else
    ember_finding_add_clause (finding,
                              _ ("%s blocks pool threads in %s for %s in all, %s threads on average"),
                              ember_say_method (inquiry, method), ember_say_method (inquiry, call),
                              ember_say_time (inquiry, charge.weight), ember_say_count (inquiry, load));
  if (has_grown (pool))
    ember_finding_add_clause (finding, _ ("the pool grows from %s to %s threads"),
                              ember_say_count (inquiry, pool->threads.first),
                              ember_say_count (inquiry, pool->threads.highest));
  if (pool->queue.highest >= LEAST_QUEUE)
    ember_finding_add_clause (finding, _ ("up to %s work items queue"),
                              ember_say_count (inquiry, pool->queue.highest));
  ember_inquiry_explain (inquiry, method, finding);
}

void
ember_rule_starvation (EmberInquiry *inquiry)
{
  Pool pool = read_pool (inquiry);

  examine (inquiry, &pool, EMBER_DOING_TASK_WAIT);
  examine (inquiry, &pool, EMBER_DOING_POOL_WAIT);
}
