/* The same query or outbound call, again and again within one request. */

#include <glib/gi18n.h>

#include "ember-id-map.h"
#include "findings/ember-call-shape.h"
#include "findings/ember-loop.h"
#include "findings/ember-rules.h"

#define LEAST_REPEATS 5
#define MANY_REPEATS 10
#define CRITICAL_REPEATS 50
/* Where calls name no request, a pause this long ends a run of them. */
#define GAP_BETWEEN_RUNS (2 * EMBER_MILLISECOND)
#define LEAST_RUNS 3
#define LOOP_PROBE_LIMIT 50
#define REPORT_LIMIT 2

/* The runs of one shape that are long enough. */
typedef struct
{
  const EmberCallGroup *group;
  EmberLedger loops; /* the time from the first call of each run to the last */
  guint n_runs;
  guint n_calls;
  gint64 in_calls;
  gint64 in_requests;
  const EmberSpan *request; /* that of the longest run; nullable */
  const EmberSpan *call;
  guint longest;
} Repeats;

typedef struct
{
  EmberInquiry *inquiry;
  EmberIdMap requests; /* from serial number to position, plus 1 */
  guint n_reported;
} Search;

/* Returns: (nullable): the call of the same request before @call. */
static const EmberSpan *
find_lead (const Search *search, const EmberSpan *call)
{
  const GArray *all = search->inquiry->trace->spans[call->kind];
  const EmberSpan *first = (const EmberSpan *) all->data;

  for (const EmberSpan *other = call; other > first && call - other < 1000; other--)
    if (other[-1].request == call->request)
      return other - 1;
  return NULL;
}

static void
add_run (const Search *search, Repeats *repeats, const EmberSpan *const *calls, guint n_calls)
{
  const EmberInquiry *inquiry = search->inquiry;
  guint32 position = ember_id_map_lookup (&search->requests, calls[0]->request);
  const EmberSpan *request = position != 0 ? g_ptr_array_index (inquiry->requests, position - 1) : NULL;
  EmberRange range = { calls[0]->start, calls[0]->start };
  guint32 method = repeats->n_runs < LOOP_PROBE_LIMIT
                       ? ember_inquiry_find_loop (inquiry, calls, n_calls, find_lead (search, calls[0]))
                       : repeats->loops.top;

  for (guint i = 0; i < n_calls; i++)
    {
      gint64 duration = ember_span_is_timed (calls[i]) ? calls[i]->duration : 0;

      range.to = MAX (range.to, calls[i]->start + duration);
      repeats->in_calls += duration;
    }
  ember_ledger_add (&repeats->loops, method, range.to - range.from, 1, range);
  repeats->n_runs++;
  repeats->n_calls += n_calls;
  repeats->in_requests += request != NULL ? request->duration : range.to - range.from;
  if (n_calls > repeats->longest)
    {
      repeats->longest = n_calls;
      repeats->request = request;
      repeats->call = calls[0];
    }
}

static int
compare_requests (gconstpointer a, gconstpointer b)
{
  guint32 first = (*(const EmberSpan *const *) a)->request;
  guint32 second = (*(const EmberSpan *const *) b)->request;

  return (first > second) - (first < second);
}

static gboolean
continues_run (const EmberSpan *previous, const EmberSpan *call)
{
  return call->request == previous->request &&
         (call->request != 0 || call->start - ember_span_end (previous) < GAP_BETWEEN_RUNS);
}

/* Without request ids, a busy server's calls look like runs too. Those of a loop far outnumber the
 * requests, or else the queries that lead them. */
static gboolean
are_loose_calls_suspect (const Search *search, const GPtrArray *groups, const EmberCallGroup *group)
{
  const EmberSpan *call = g_ptr_array_index (group->calls, 0);

  if (search->inquiry->requests->len > 0)
    return group->calls->len >= LEAST_REPEATS * search->inquiry->requests->len;
  for (guint i = 0; call->kind == EMBER_SPAN_QUERY && i < groups->len; i++)
    {
      const GPtrArray *leads = ((const EmberCallGroup *) g_ptr_array_index (groups, i))->calls;

      if (leads->len >= LEAST_RUNS && group->calls->len >= LEAST_REPEATS * leads->len)
        return TRUE;
    }
  return FALSE;
}

static void
report (Search *search, const Repeats *repeats)
{
  EmberInquiry *inquiry = search->inquiry;
  guint32 method = repeats->loops.top;
  double mean = ember_ratio (repeats->n_calls, repeats->n_runs);
  gboolean is_concurrent = repeats->in_calls > 2 * repeats->loops.total.weight;
  EmberFinding *finding = ember_inquiry_report (
      inquiry, EMBER_FINDING_N_PLUS_ONE,
      ember_severity_if (mean >= MANY_REPEATS || !is_concurrent, mean >= CRITICAL_REPEATS), method,
      repeats->loops.total, NULL);
  gboolean is_query = repeats->call->kind == EMBER_SPAN_QUERY;

  finding->remedy =
      is_query
          ? _ ("Fetch all the rows in one query, with a join, Include or an IN list, or batch the writes.")
          : _ ("Ask for all the items in one call, keep the answers, or at least send the calls together.");
  if (repeats->request != NULL)
    ember_finding_add_clause (
        finding,
        ngettext ("%s repeats %s %s times in %s request to %s, which takes %s of its time",
                  "%s repeats %s %s times in each of %s requests such as %s, which takes %s of their time",
                  repeats->n_runs),
        ember_say_method (inquiry, method), ember_say_shape (inquiry, repeats->group),
        ember_say_count (inquiry, mean), ember_say_count (inquiry, repeats->n_runs),
        ember_trace_get_string (inquiry->trace, repeats->request->group),
        ember_say_share (inquiry, ember_ratio (repeats->loops.total.weight, repeats->in_requests)));
  else
    ember_finding_add_clause (finding, _ ("%s repeats %s %s times, in runs of about %s that take %s in all"),
                              ember_say_method (inquiry, method), ember_say_shape (inquiry, repeats->group),
                              ember_say_count (inquiry, repeats->n_calls), ember_say_count (inquiry, mean),
                              ember_say_time (inquiry, repeats->loops.total.weight));
  finding->preset = repeats->call->request == 0 ? "requests" : NULL;
  ember_finding_point_to_events (finding, repeats->request != NULL ? EMBER_SPAN_REQUEST : repeats->call->kind,
                                 repeats->request != NULL ? repeats->request : repeats->call);
  ember_inquiry_explain (inquiry, method, finding);
  ember_inquiry_explain (inquiry, ember_inquiry_stack (inquiry, repeats->call->stack)->method, finding);
  search->n_reported++;
}

static void
examine (Search *search, const GPtrArray *groups, const EmberCallGroup *group, guint least)
{
  const EmberSpan *const *calls = (const EmberSpan *const *) group->calls->pdata;
  gboolean takes_loose_calls = are_loose_calls_suspect (search, groups, group);
  Repeats repeats = { group, ember_ledger_new (search->inquiry) };

  /* Commands whose text was not recorded all look the same. */
  if (group->shape[0] == '[')
    least = MAX (least, MANY_REPEATS);
  g_ptr_array_sort (group->calls, compare_requests);
  for (guint first = 0, end = 1; first < group->calls->len; end++)
    if (end == group->calls->len || !continues_run (calls[end - 1], calls[end]))
      {
        if (end - first >= least && (calls[first]->request != 0 || takes_loose_calls))
          add_run (search, &repeats, calls + first, end - first);
        first = end;
      }
  if (repeats.n_runs > 0)
    report (search, &repeats);
  ember_ledger_clear (&repeats.loops);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  return (int) (*(const EmberCallGroup *const *) b)->calls->len -
         (int) (*(const EmberCallGroup *const *) a)->calls->len;
}

static void
search_shapes (Search *search, gboolean is_loose)
{
  g_autoptr (GPtrArray) groups = ember_inquiry_group_calls (search->inquiry, is_loose);
  guint least = is_loose ? MANY_REPEATS : LEAST_REPEATS;

  g_ptr_array_sort (groups, compare_sizes);
  for (guint i = 0; i < groups->len && search->n_reported < REPORT_LIMIT; i++)
    if (((const EmberCallGroup *) g_ptr_array_index (groups, i))->calls->len >= least)
      examine (search, groups, g_ptr_array_index (groups, i), least);
}

void
ember_rule_n_plus_one (EmberInquiry *inquiry)
{
  Search search = { inquiry };

  for (guint i = 0; i < inquiry->requests->len; i++)
    if (((const EmberSpan *) g_ptr_array_index (inquiry->requests, i))->request != 0)
      *ember_id_map_slot (&search.requests,
                          ((const EmberSpan *) g_ptr_array_index (inquiry->requests, i))->request) = i + 1;
  search_shapes (&search, FALSE);
  if (search.n_reported == 0)
    search_shapes (&search, TRUE);
  ember_id_map_clear (&search.requests);
}
