#include "drawn-trace.h"

static const char shop[] = "Shop.Main  Shop.Pay                2\n"
                           "Shop.Main  Shop.Pay   Shop.Round   5\n"
                           "Shop.Main  Shop.Ship  Shop.Round   3\n"
                           "Shop.Main                          1\n";

static const char mixed[] = "System.Start  Shop.Main  Shop.Pay                                         2\n"
                            "System.Start  Shop.Main  Shop.Pay  System.Json.Parse  System.Json.Scan    5\n"
                            "System.Start  Shop.Main  System.Linq.Sum  System.Linq.Next  Shop.Price    3\n"
                            "System.Start  System.Timer.Fire                                           4\n";

static const char safe_points[] = "Shop.Main  Shop.Spin                                 2\n"
                                  "Shop.Main  Shop.Spin  System.Threading.Thread.PollGC 6\n"
                                  "System.Threading.Thread.PollGC                       1\n";

static const char cut[] = "...  Shop.Deep  Shop.Leaf  4\n"
                          "...  System.Json.Parse     2\n"
                          "Shop.Main                  1\n";

static const char modules[] = "Shop!Shop.Web.Api.Get  Shop!Shop.Web.Api.Check                          1\n"
                              "Shop!Shop.Web.Api.Get  Shop!Shop.Web.Page.Draw                          2\n"
                              "Shop!Shop.Web.Api.Get  Dapper!Dapper.Sql.Run  SHOP!Shop.Data.Row.Read   4\n";

static void
test_top_down (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (shop, QUERY ());

  ember_assert_tree (profile, "Shop.Main       total 11  self 1\n"
                              "  Shop.Pay      total  7  self 2\n"
                              "    Shop.Round  total  5  self 5\n"
                              "  Shop.Ship     total  3  self 0\n"
                              "    Shop.Round  total  3  self 3\n");
}

static void
test_bottom_up (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (shop, QUERY ());

  ember_assert_inverted_tree (profile, "Shop.Round     total 8  self 8\n"
                                       "  Shop.Pay     total 5  self 0\n"
                                       "    Shop.Main  total 5  self 0\n"
                                       "  Shop.Ship    total 3  self 0\n"
                                       "    Shop.Main  total 3  self 0\n"
                                       "Shop.Pay       total 2  self 2\n"
                                       "  Shop.Main    total 2  self 0\n"
                                       "Shop.Main      total 1  self 1\n");
}

static void
test_recursion_counts_once (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile ("Shop.Walk  Shop.Walk  Shop.Walk               4\n"
                                                         "Shop.Walk  Shop.Visit  Shop.Walk  Shop.Visit  3\n"
                                                         "Shop.Main  Shop.Walk                          2\n",
                                                         QUERY ());

  ember_assert_flat_list (profile, "Shop.Walk   total 9  self 6\n"
                                   "Shop.Visit  total 3  self 3\n"
                                   "Shop.Main   total 2  self 0\n");
}

static void
test_range_cuts_samples (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (shop, (EmberQuery){ .range = { MS (1), MS (4) } });

  ember_assert_tree (profile, "Shop.Main       total 3  self 0\n"
                              "  Shop.Pay      total 3  self 1\n"
                              "    Shop.Round  total 2  self 2\n");
  g_assert_cmpint (profile->total[0].samples, ==, 1);
}

static void
test_a_long_series_adds_up (void)
{
  g_autoptr (GString) picture = g_string_new (NULL);
  g_autoptr (EmberProfile) all = NULL;
  g_autoptr (EmberProfile) second = NULL;
  g_auto (EmberQuery) query = EMBER_QUERY_INIT;

  for (guint i = 0; i < 1001; i++)
    g_string_append (picture, "thread=1 Shop.Pay 3\nthread=2 Shop.Pay 1\nthread=2 Shop.Ship 2\n");
  all = ember_test_profile (picture->str, query);
  ember_query_choose_thread (&query, 3, 2, TRUE);
  second = ember_profile_new (all->trace, &query);
  ember_assert_tree (all, "Shop.Pay   total 4004  self 4004\n"
                          "Shop.Ship  total 2002  self 2002\n");
  ember_assert_tree (second, "Shop.Ship  total 2002  self 2002\n"
                             "Shop.Pay   total 1001  self 1001\n");
}

static void
test_mine_keeps_the_total (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (mixed, QUERY (.shape.frames = EMBER_FRAMES_MINE));

  ember_assert_tree (profile, "Shop.Main     total 10  self 0\n"
                              "  Shop.Pay    total  7  self 7\n"
                              "  Shop.Price  total  3  self 3\n");
  g_assert_cmpint (profile->total[0].weight, ==, MS (14));
  g_assert_cmpint (profile->self[0].weight, ==, MS (4));
}

static void
test_foreign_runs_fold (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (mixed, QUERY (.shape.frames = EMBER_FRAMES_FOLDED));

  ember_assert_tree (profile, "System.Start             total 14  self 4\n"
                              "  Shop.Main              total 10  self 0\n"
                              "    Shop.Pay             total  7  self 2\n"
                              "      System.Json.Parse  total  5  self 5\n"
                              "    System.Linq.Sum      total  3  self 0\n"
                              "      Shop.Price         total  3  self 3\n");
}

static void
test_safe_points_fold_unless_raw (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (safe_points, QUERY ());
  g_autoptr (EmberProfile) raw = ember_profile_reshape (profile, (EmberShape){ .is_raw = TRUE });

  ember_assert_tree (profile, "Shop.Main                       total 8  self 0\n"
                              "  Shop.Spin                     total 8  self 8\n"
                              "System.Threading.Thread.PollGC  total 1  self 1\n");
  ember_assert_tree (raw, "Shop.Main                           total 8  self 0\n"
                          "  Shop.Spin                         total 8  self 2\n"
                          "    System.Threading.Thread.PollGC  total 6  self 6\n"
                          "System.Threading.Thread.PollGC      total 1  self 1\n");
}

static void
test_cut_stacks_have_a_marker_unless_raw (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (cut, QUERY ());
  g_autoptr (EmberProfile) raw = ember_profile_reshape (profile, (EmberShape){ .is_raw = TRUE });

  ember_assert_tree (profile, "...                  total 6  self 0\n"
                              "  Shop.Deep          total 4  self 0\n"
                              "    Shop.Leaf        total 4  self 4\n"
                              "  System.Json.Parse  total 2  self 2\n"
                              "Shop.Main            total 1  self 1\n");
  ember_assert_tree (raw, "Shop.Deep          total 4  self 0\n"
                          "  Shop.Leaf        total 4  self 4\n"
                          "System.Json.Parse  total 2  self 2\n"
                          "Shop.Main          total 1  self 1\n");
}

static void
test_cut_marker_is_not_mine (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (cut, QUERY (.shape.frames = EMBER_FRAMES_MINE));

  ember_assert_flat_list (profile, "Shop.Leaf  total 4  self 4\n"
                                   "Shop.Main  total 1  self 1\n"
                                   "Shop.Deep  total 4  self 0\n");
  g_assert_cmpint (profile->self[0].weight, ==, MS (2));
}

static void
test_overloads_merge_unless_by_signature (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile ("Shop.Add(int32) 2\nShop.Add(int64) 3\n", QUERY ());
  g_autoptr (EmberProfile) apart = ember_profile_reshape (profile, (EmberShape){ EMBER_BY_SIGNATURE });

  ember_assert_tree (profile, "Shop.Add  total 5  self 5\n");
  ember_assert_tree (apart, "Shop.Add(int64)  total 3  self 3\n"
                            "Shop.Add(int32)  total 2  self 2\n");
}

static void
test_by_type (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (modules, QUERY (.shape.grouping = EMBER_BY_TYPE));

  ember_assert_tree (profile, "Shop.Web.Api       total 7  self 1\n"
                              "  Dapper.Sql       total 4  self 0\n"
                              "    Shop.Data.Row  total 4  self 4\n"
                              "  Shop.Web.Page    total 2  self 2\n");
}

static void
test_by_namespace (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_profile (modules, QUERY (.shape.grouping = EMBER_BY_NAMESPACE));

  ember_assert_tree (profile, "Shop.Web       total 7  self 3\n"
                              "  Dapper       total 4  self 0\n"
                              "    Shop.Data  total 4  self 4\n");
}

static void
test_by_module_ignores_case (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (modules, QUERY (.shape.grouping = EMBER_BY_MODULE));

  ember_assert_flat_list (profile, "Shop    total 7  self 7\n"
                                   "Dapper  total 4  self 0\n");
}

static void
test_object_types (void)
{
  static const char picture[] = "as=alloc  type=Bytes  is=large  Shop.Load  900\n"
                                "as=alloc  type=Bytes            Shop.Save  100\n"
                                "as=alloc  type=Order            Shop.Save   40\n";
  g_autoptr (EmberProfile) profile = ember_test_profile (picture, QUERY (.metric = "alloc"));
  g_autoptr (GArray) types = ember_hot_spots_of_object_types (profile);
  g_autoptr (EmberProfile) bytes = ember_profile_new (
      profile->trace, &QUERY (.metric = "alloc", .object_type = g_array_index (types, EmberHotSpot, 0).id));

  ember_assert_rows (profile, types,
                     "Bytes  total 1000  self 900\n"
                     "Order  total   40  self   0\n");
  ember_assert_tree (bytes, "Shop.Load  total 900  self 900\n"
                            "Shop.Save  total 100  self 100\n");
}

static void
test_missing_metric_is_not_zero (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (shop, QUERY (.metric = "lock"));

  g_assert_null (profile->series);
  ember_assert_tree (profile, "");
  ember_assert_inverted_tree (profile, "");
}

static void
test_search_counts_a_stack_once (void)
{
  g_autoptr (EmberProfile) profile = ember_test_profile (mixed, QUERY ());
  g_autofree guint8 *matches = ember_symbol_table_search (profile->tree->symbols, "JSON");

  g_assert_cmpint (ember_profile_measure (profile, matches).weight, ==, MS (5));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/trees/top-down", test_top_down);
  g_test_add_func ("/trees/bottom-up", test_bottom_up);
  g_test_add_func ("/trees/recursion-counts-once", test_recursion_counts_once);
  g_test_add_func ("/trees/range-cuts-samples", test_range_cuts_samples);
  g_test_add_func ("/trees/a-long-series-adds-up", test_a_long_series_adds_up);
  g_test_add_func ("/trees/mine-keeps-the-total", test_mine_keeps_the_total);
  g_test_add_func ("/trees/foreign-runs-fold", test_foreign_runs_fold);
  g_test_add_func ("/trees/safe-points-fold-unless-raw", test_safe_points_fold_unless_raw);
  g_test_add_func ("/trees/cut-stacks-have-a-marker-unless-raw", test_cut_stacks_have_a_marker_unless_raw);
  g_test_add_func ("/trees/cut-marker-is-not-mine", test_cut_marker_is_not_mine);
  g_test_add_func ("/trees/overloads-merge-unless-by-signature", test_overloads_merge_unless_by_signature);
  g_test_add_func ("/trees/by-type", test_by_type);
  g_test_add_func ("/trees/by-namespace", test_by_namespace);
  g_test_add_func ("/trees/by-module-ignores-case", test_by_module_ignores_case);
  g_test_add_func ("/trees/object-types", test_object_types);
  g_test_add_func ("/trees/missing-metric-is-not-zero", test_missing_metric_is_not_zero);
  g_test_add_func ("/trees/search-counts-a-stack-once", test_search_counts_a_stack_once);
  return g_test_run ();
}
