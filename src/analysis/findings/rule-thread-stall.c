/* A thread whose loop normally comes back to rest quickly, and for once does not. */

#include <glib/gi18n.h>

#include "findings/ember-rules.h"

/* For the main thread or a toolkit's. Any other has to show more before it counts as interactive. */
#define LEAST_TURNS 8
#define LONG_TURN (150 * EMBER_MILLISECOND)
#define LEAST_TURNS_ELSEWHERE 30
#define LONG_TURN_ELSEWHERE (250 * EMBER_MILLISECOND)
#define TIMES_THE_MEDIAN 10
#define CRITICAL_TURN (500 * EMBER_MILLISECOND)

/* The time between two rests, and its samples as positions in the thread's list. */
typedef struct
{
  EmberRange range;
  guint first;
  guint end;
} Turn;

static guint32
method_at (const EmberInquiry *inquiry, gsize sample)
{
  return ember_inquiry_stack (inquiry, inquiry->samples->stack[sample])->method;
}

static gboolean
is_waiting (const EmberInquiry *inquiry, gsize sample)
{
  return ember_inquiry_doing (inquiry, sample) == EMBER_DOING_IDLE ||
         ember_inquiry_doing (inquiry, sample) == EMBER_DOING_OWN_WAIT;
}

/* A loop rests where it waits most often, whether that is for a message or for the next frame.
 * Returns: FALSE if the thread is not worth a look. */
static gboolean
find_rest (const EmberInquiry *inquiry, const GArray *list, guint32 *rest, guint8 *places)
{
  g_autoptr (GHashTable) visits = g_hash_table_new (NULL, NULL);
  gboolean was_waiting = FALSE;
  guint most = 0;

  for (guint i = 0; i < list->len && !(*places & EMBER_ON_POOL); i++)
    {
      gsize sample = g_array_index (list, guint32, i);
      gpointer key = GUINT_TO_POINTER (method_at (inquiry, sample));

      *places |= ember_inquiry_stack (inquiry, inquiry->samples->stack[sample])->places;
      if (is_waiting (inquiry, sample) && !was_waiting)
        {
          guint count = GPOINTER_TO_UINT (g_hash_table_lookup (visits, key)) + 1;

          g_hash_table_insert (visits, key, GUINT_TO_POINTER (count));
          *rest = count > most ? GPOINTER_TO_UINT (key) : *rest;
          most = MAX (most, count);
        }
      was_waiting = is_waiting (inquiry, sample);
    }
  return most >= LEAST_TURNS && !(*places & EMBER_ON_POOL);
}

/* What comes before the first rest or after the last is the program's start or end, and no turn. */
static GArray *
list_turns (const EmberInquiry *inquiry, const GArray *list, guint32 rest)
{
  GArray *turns = g_array_new (FALSE, FALSE, sizeof (Turn));
  guint first = 0;

  for (guint i = 0; i < list->len; i++)
    {
      gsize sample = g_array_index (list, guint32, i);
      EmberDoing doing = ember_inquiry_doing (inquiry, sample);

      if (doing > EMBER_DOING_IDLE && !(doing == EMBER_DOING_OWN_WAIT && method_at (inquiry, sample) == rest))
        continue;
      if (first > 0 && first < i)
        {
          Turn turn = { { ember_inquiry_get_extent (inquiry, g_array_index (list, guint32, first)).from,
                          ember_inquiry_get_extent (inquiry, g_array_index (list, guint32, i - 1)).to },
                        first,
                        i };

          g_array_append_val (turns, turn);
        }
      first = i + 1;
    }
  return turns;
}

static gint64
length_of (const Turn *turn)
{
  return turn->range.to - turn->range.from;
}

static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return (length_of (b) > length_of (a)) - (length_of (b) < length_of (a));
}

typedef struct
{
  EmberLedger methods;
  gint64 doings[EMBER_N_DOINGS];
  EmberDoing doing; /* the greatest */
  const Turn *longest;
  guint count;
} Stalls;

static void
add_stall (const EmberInquiry *inquiry, const GArray *list, const Turn *turn, Stalls *stalls)
{
  for (guint i = turn->first; i < turn->end; i++)
    {
      gsize sample = g_array_index (list, guint32, i);
      EmberDoing doing = ember_inquiry_doing (inquiry, sample) == EMBER_DOING_PREEMPTED
                             ? EMBER_DOING_RUN
                             : ember_inquiry_doing (inquiry, sample);
      gint64 weight = ember_inquiry_get_weight (inquiry, sample);

      ember_ledger_add (&stalls->methods, method_at (inquiry, sample), weight, 1, turn->range);
      stalls->doings[doing] += weight;
      stalls->doing = stalls->doings[doing] > stalls->doings[stalls->doing] ? doing : stalls->doing;
    }
  stalls->longest = stalls->longest != NULL ? stalls->longest : turn;
  stalls->count++;
}

static void
report (EmberInquiry *inquiry, guint32 thread, const Stalls *stalls, gint64 median)
{
  guint32 method = stalls->methods.top;
  EmberFinding *cause = ember_inquiry_find_explanation (inquiry, method);
  gint64 longest = length_of (stalls->longest);
  EmberFinding *finding = ember_inquiry_report (inquiry, EMBER_FINDING_THREAD_STALL,
                                                ember_severity_if (TRUE, longest >= CRITICAL_TURN), method,
                                                (EmberCharge){ 0, 0, stalls->longest->range }, "wall");
  const char *name = ember_say_method (inquiry, method);

  /* Somebody watches all of a stall, so it goes before the same time spread thinly, and before its cause. */
  finding->cost = MAX (4 * stalls->methods.total.weight, cause != NULL ? cause->cost + 1 : 0);
  finding->severity = MAX (finding->severity, cause != NULL ? cause->severity : 0);
  finding->verdict = stalls->doing == EMBER_DOING_RUN    ? EMBER_VERDICT_CPU
                     : stalls->doing == EMBER_DOING_LOCK ? EMBER_VERDICT_LOCK
                                                         : EMBER_VERDICT_IO;
  finding->evidence.thread = thread;
  g_clear_pointer (&finding->evidence.filter, g_free);
  finding->remedy = _ ("Move that work to another thread and await its result, or do it in small steps.");
  ember_finding_add_clause (finding,
                            ngettext ("%s normally turns over in %s but stalls %s time, for %s",
                                      "%s normally turns over in %s but stalls %s times, for up to %s",
                                      stalls->count),
                            ember_say (inquiry, ember_trace_dup_thread_label (inquiry->trace, thread)),
                            ember_say_time (inquiry, median), ember_say_count (inquiry, stalls->count),
                            ember_say_time (inquiry, longest));
  ember_finding_add_clause (finding,
                            stalls->doing == EMBER_DOING_RUN        ? _ ("it is running %s")
                            : stalls->doing == EMBER_DOING_LOCK     ? _ ("it waits for a lock in %s")
                            : stalls->doing == EMBER_DOING_OWN_WAIT ? _ ("it is blocked in %s")
                                                                    : _ ("it waits for IO in %s"),
                            name);
  ember_inquiry_explain (inquiry, method, finding);
}

static void
examine (EmberInquiry *inquiry, guint32 thread, const GArray *list)
{
  g_autoptr (GArray) turns = NULL;
  Stalls stalls = { 0 };
  guint32 rest = 0;
  guint8 places = 0;
  gboolean is_watched;
  gint64 median;
  gint64 limit;

  if (!find_rest (inquiry, list, &rest, &places))
    return;
  is_watched = ember_index_thread (inquiry->trace->index, thread)->is_main || (places & EMBER_IN_EVENT_LOOP);
  turns = list_turns (inquiry, list, rest);
  if (turns->len < (is_watched ? LEAST_TURNS : LEAST_TURNS_ELSEWHERE))
    return;
  g_array_sort (turns, compare_longest_first);
  median = length_of (&g_array_index (turns, Turn, turns->len / 2));
  limit = MAX (is_watched ? LONG_TURN : LONG_TURN_ELSEWHERE, TIMES_THE_MEDIAN * median);

  stalls.methods = ember_ledger_new (inquiry);
  for (guint i = 0; i < turns->len && length_of (&g_array_index (turns, Turn, i)) >= limit; i++)
    {
      const Turn *turn = &g_array_index (turns, Turn, i);

      /* A collection stops every thread, and has a rule of its own. */
      if (ember_inquiry_sum_pauses (inquiry, turn->range) < length_of (turn) * 3 / 4)
        add_stall (inquiry, list, turn, &stalls);
    }
  if (stalls.methods.top != 0)
    report (inquiry, thread, &stalls, median);
  ember_ledger_clear (&stalls.methods);
}

void
ember_rule_thread_stall (EmberInquiry *inquiry)
{
  for (guint32 thread = 1;
       inquiry->trace->thread_samples != NULL && thread < inquiry->trace->index->threads->len; thread++)
    if (inquiry->thread_lists[thread] != NULL)
      examine (inquiry, thread, inquiry->thread_lists[thread]);
}
