#include "drawn-trace.h"
#include "ember-method-report.h"
#include "ember-summary.h"
#include "findings/ember-inquiry.h"

static const char requests[] =
    "as=request  at=0    request=1  name=/orders/1  group=/orders             40\n"
    "as=request  at=50   request=2  name=/orders/2  group=/orders  is=failed  10\n"
    "as=request  at=60   request=3  name=/cart      group=/cart               30\n"
    "as=request  at=90   request=4  name=/orders/4  group=/orders             20\n"
    "as=request  at=110  request=5  name=/cart  group=/cart  is=unfinished    90\n";

static EmberMethodReport *
report_on (EmberProfile *profile, const char *name)
{
  return ember_method_report_new (profile, ember_test_symbol (profile, name));
}

static void
test_method_report (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile ("thread=1  Shop.Pay   Shop.Walk                        1\n"
                          "thread=1  Shop.Pay   Shop.Walk  Shop.Walk  Shop.Walk  2\n"
                          "thread=2  Shop.Ship  Shop.Walk  Shop.Round            4\n"
                          "thread=2  Shop.Ship  Shop.Round                       8\n",
                          QUERY ());
  g_autoptr (EmberMethodReport) report = report_on (profile, "Shop.Walk");
  const EmberHotSpot *threads = (const EmberHotSpot *) report->threads->data;

  g_assert_cmpint (report->total.weight, ==, MS (7));
  g_assert_cmpint (report->self.weight, ==, MS (3));
  ember_assert_rows (profile, report->callers,
                     "Shop.Ship  total 4  self 4\n"
                     "Shop.Pay   total 3  self 3\n"
                     "Shop.Walk  total 2  self 2\n");
  ember_assert_rows (profile, report->callees,
                     "Shop.Round  total 4  self 4\n"
                     "Shop.Walk   total 2  self 2\n");
  g_assert_cmpuint (report->threads->len, ==, 2);
  g_assert_cmpuint (threads[0].id, ==, 2);
  g_assert_cmpint (threads[0].total.weight, ==, MS (4));
  g_assert_cmpint (threads[1].total.weight, ==, MS (3));
  g_assert_cmpfloat_with_epsilon (ember_density_sum (report->occurrences, (EmberRange){ MS (2), MS (12) }),
                                  MS (3), 1);
}

static void
test_safe_points_are_noted_only_where_they_cost (void)
{
  g_autoptr (EmberProfile) time = ember_test_profile ("Shop.Spin  System.Threading.Thread.PollGC  5\n"
                                                      "as=alloc  Shop.Spin  100\n",
                                                      QUERY ());
  g_autoptr (EmberProfile) bytes = ember_profile_new (time->trace, &QUERY (.metric = "alloc"));
  g_autoptr (EmberMethodReport) of_time = report_on (time, "Shop.Spin");
  g_autoptr (EmberMethodReport) of_bytes = report_on (bytes, "Shop.Spin");

  g_assert_true (of_time->has_safe_points);
  g_assert_false (of_bytes->has_safe_points);
}

static void
test_hot_path_ends_where_the_cost_is_spent (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile ("Shop.Main  Shop.Pay             6\n"
                                                         "Shop.Main  Shop.Pay  Shop.Log   1\n"
                                                         "Shop.Main  Shop.Ship            5\n",
                                                         QUERY ());
  g_autoptr (EmberOutline) outline = ember_outline_new (profile, FALSE);
  const EmberBranch *end = ember_outline_follow_hot_path (outline, ember_outline_get_root (outline));
  g_autoptr (GArray) path = ember_branch_dup_path (end);

  g_assert_cmpuint (end->symbol, ==, ember_test_symbol (profile, "Shop.Pay"));
  g_assert_true (ember_outline_find (outline, path) == end);
  g_assert_true (ember_outline_locate (outline, end->symbol, NULL) == end);
}

static void
test_summary (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile ("Shop.Main  Shop.Pay                                     1\n"
                          "Shop.Main  Shop.Pay  System.Json.Parse  System.Scan     6\n"
                          "Shop.Main  Shop.Pay  System.Math.Pow                    2\n"
                          "Shop.Main  System.Linq.Sum  Shop.Price                  3\n"
                          "thread=2  Shop.Harness  System.IO.Pipes.PipeStream.Read 50\n",
                          QUERY ());
  g_autoptr (EmberSummary) summary = ember_summary_new (profile);
  const EmberOwnMethod *own = (const EmberOwnMethod *) summary->own_methods->data;

  g_assert_cmpuint (summary->own_methods->len, ==, 2);
  g_assert_cmpstr (own[0].method.name, ==, "Shop.Pay");
  g_assert_cmpint (own[0].method.self.weight, ==, MS (9));
  g_assert_cmpuint (own[0].callee, ==, ember_test_symbol (profile, "System.Json.Parse"));
  g_assert_cmpint (own[0].callee_weight, ==, MS (6));
  g_assert_cmpstr (own[1].method.name, ==, "Shop.Price");
  g_assert_cmpuint (own[1].callee, ==, 0);
  g_assert_cmpint (ember_profile_sum_waiting (summary->profile), ==, MS (50));
  ember_assert_rows (profile, summary->hot_path,
                     "Shop.Main  total 12  self 0\n"
                     "Shop.Pay   total  9  self 9\n");
}

static void
test_summary_without_own_code (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile ("System.Start  System.Scan  4\n", QUERY ());
  g_autoptr (EmberSummary) summary = ember_summary_new (profile);

  g_assert_cmpuint (summary->own_methods->len, ==, 0);
  ember_assert_rows (profile, summary->hot_path,
                     "System.Start  total 4  self 0\n"
                     "System.Scan   total 4  self 4\n");
}

static void
test_scorecard_of_collections (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace ("as=pause  at=0   10\n as=gc  at=1   generation=0  8\n"
                                                   "as=pause  at=20  30\n as=gc  at=21  generation=2  28\n");
  EmberScorecard card = ember_scorecard_compute (trace, &(EmberQuery){ .range = { MS (6), MS (50) } });

  g_assert_cmpint (card.duration, ==, MS (44));
  g_assert_cmpint (card.pause_total, ==, MS (34));
  g_assert_cmpint (card.pause_max, ==, MS (30));
  g_assert_cmpint (card.collections[0], ==, 0);
  g_assert_cmpint (card.collections[2], ==, 1);
}

static GPtrArray *
select_all (const EmberTrace *trace, EmberSpanKind kind)
{
  return ember_spans_select (trace, &EMBER_QUERY_INIT, EMBER_KIND (kind), EMBER_SPANS_STARTING);
}

static void
assert_names (const EmberTrace *trace, const GPtrArray *spans, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < spans->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "",
                            ember_trace_get_string (trace, ((const EmberSpan *) spans->pdata[i])->name));
  g_assert_cmpstr (names->str, ==, expected);
}

static void
test_span_statistics (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace (requests);
  g_autoptr (GPtrArray) spans = select_all (trace, EMBER_SPAN_REQUEST);
  EmberSpanStatistics statistics = ember_spans_measure (spans);

  g_assert_cmpuint (statistics.count, ==, 5);
  g_assert_cmpuint (statistics.n_timed, ==, 4);
  g_assert_cmpuint (statistics.n_failed, ==, 1);
  g_assert_cmpint (statistics.sum, ==, MS (100));
  g_assert_cmpint (statistics.p50, ==, MS (20));
  g_assert_cmpint (statistics.max, ==, MS (40));
  g_assert_cmpfloat_with_epsilon (ember_scorecard_compute (trace, &EMBER_QUERY_INIT).requests_per_second, 25,
                                  1e-9);
}

static void
test_percentiles_are_by_nearest_rank (void)
{
  g_autoptr (GString) picture = g_string_new (NULL);
  g_autoptr (EmberTrace) trace = NULL;
  EmberSpanStatistics statistics;

  for (int duration = 101; duration > 0; duration--)
    g_string_append_printf (picture, "as=query %d\n", duration);
  trace = ember_test_trace (picture->str);
  statistics = ember_scorecard_compute (trace, &EMBER_QUERY_INIT).queries;
  g_assert_cmpint (statistics.p50, ==, MS (51));
  g_assert_cmpint (statistics.p95, ==, MS (96));
  g_assert_cmpint (statistics.p99, ==, MS (100));
}

static void
test_spans_of_a_range (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace (requests);
  EmberQuery query = { .range = { MS (30), MS (90) } };
  g_autoptr (GPtrArray) starting =
      ember_spans_select (trace, &query, EMBER_TIMELINE_KINDS, EMBER_SPANS_STARTING);
  g_autoptr (GPtrArray) overlapping =
      ember_spans_select (trace, &query, EMBER_TIMELINE_KINDS, EMBER_SPANS_OVERLAPPING);

  assert_names (trace, starting, "/orders/2 /cart");
  ember_spans_sort_longest_first (overlapping);
  assert_names (trace, overlapping, "/orders/1 /cart /orders/2");
  ember_spans_keep_matching (trace, overlapping, "ORDERS");
  assert_names (trace, overlapping, "/orders/1 /orders/2");
}

static void
assert_group (const GArray *groups, guint position, guint count, gint64 sum)
{
  g_assert_cmpuint (g_array_index (groups, EmberSpanGroup, position).statistics.count, ==, count);
  g_assert_cmpint (g_array_index (groups, EmberSpanGroup, position).statistics.sum, ==, sum);
}

static void
test_spans_group_by_name (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace (requests);
  g_autoptr (GPtrArray) spans = select_all (trace, EMBER_SPAN_REQUEST);
  g_autoptr (GArray) groups = ember_spans_group (trace, spans, EMBER_GROUP_BY_NAME);

  g_assert_cmpuint (groups->len, ==, 2);
  assert_group (groups, 0, 3, MS (70));
  assert_group (groups, 1, 2, MS (30));
  g_assert_cmpuint (g_array_index (groups, EmberSpanGroup, 0).longest->request, ==, 1);
}

static void
test_spans_group_by_stack (void)
{
  g_autoptr (EmberTrace) trace =
      ember_test_trace ("as=lock  at=0   Shop.Pay   Shop.Reserve(int32)  System.Enter  2\n"
                        "as=lock  at=10  Shop.Ship  Shop.Reserve(int32)  System.Enter  4\n"
                        "as=lock  at=20  Shop.Pay   Shop.Reserve(int64)  System.Enter  3\n");
  g_autoptr (GPtrArray) spans = select_all (trace, EMBER_SPAN_LOCK);
  g_autoptr (GArray) groups = ember_spans_group (trace, spans, EMBER_GROUP_BY_STACK);

  g_assert_cmpuint (groups->len, ==, 2);
  assert_group (groups, 0, 2, MS (5));
  assert_group (groups, 1, 1, MS (4));
  g_assert_cmpstr (ember_trace_blame (trace, g_array_index (groups, EmberSpanGroup, 0).longest->stack)->name,
                   ==, "Shop.Reserve");
}

static void
test_parts_of_a_request (void)
{
  g_autoptr (EmberTrace) trace =
      ember_test_trace ("as=request  at=10  thread=1  request=1  name=request      50\n"
                        "as=pause    at=8   thread=3             name=pause         4\n"
                        "as=query    at=15  thread=2  request=1  name=query         5\n"
                        "as=query    at=16  thread=1  request=2  name=other-query   5\n"
                        "as=lock     at=25  thread=1             name=lock          5\n"
                        "as=lock     at=26  thread=2             name=other-lock    5\n"
                        "as=http     at=40  thread=2  request=1  name=call          9\n"
                        "as=pause    at=70  thread=3             name=later-pause   4\n");
  g_autoptr (GPtrArray) parts = ember_spans_of_request (trace, ember_trace_find_request (trace, 1));

  assert_names (trace, parts, "request pause query lock call");
  g_assert_null (ember_trace_find_request (trace, 2));
}

static guint
count_blocked_pool_threads (const char *first_call)
{
  g_autofree char *picture = g_strdup_printf (
      "Shop.Run  System.Threading.PortableThreadPool+WorkerThread.%s  1\n"
      "Shop.Run  System.Threading.Tasks.Task.InternalWait  System.Threading.Monitor.Wait  3000\n",
      first_call);
  g_autoptr (EmberTrace) trace = ember_test_trace (picture);
  g_autoptr (EmberInquiry) inquiry = ember_inquiry_new (trace, &QUERY ());

  return inquiry->doing[EMBER_DOING_TASK_WAIT].total.count;
}

static void
test_starting_a_pool_thread_does_not_make_one (void)
{
  g_assert_cmpuint (count_blocked_pool_threads ("WorkerThreadStart"), ==, 1);
  g_assert_cmpuint (count_blocked_pool_threads ("MaybeAddWorkingWorker"), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/reports/method-report", test_method_report);
  g_test_add_func ("/reports/safe-points-are-noted-only-where-they-cost",
                   test_safe_points_are_noted_only_where_they_cost);
  g_test_add_func ("/reports/hot-path-ends-where-the-cost-is-spent",
                   test_hot_path_ends_where_the_cost_is_spent);
  g_test_add_func ("/reports/summary", test_summary);
  g_test_add_func ("/reports/summary-without-own-code", test_summary_without_own_code);
  g_test_add_func ("/reports/scorecard-of-collections", test_scorecard_of_collections);
  g_test_add_func ("/reports/span-statistics", test_span_statistics);
  g_test_add_func ("/reports/percentiles-are-by-nearest-rank", test_percentiles_are_by_nearest_rank);
  g_test_add_func ("/reports/spans-of-a-range", test_spans_of_a_range);
  g_test_add_func ("/reports/spans-group-by-name", test_spans_group_by_name);
  g_test_add_func ("/reports/spans-group-by-stack", test_spans_group_by_stack);
  g_test_add_func ("/reports/parts-of-a-request", test_parts_of_a_request);
  g_test_add_func ("/reports/starting-a-pool-thread", test_starting_a_pool_thread_does_not_make_one);
  return g_test_run ();
}
