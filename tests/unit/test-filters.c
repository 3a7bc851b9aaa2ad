/* What must hold for any filter, on seeded random profiles, and how sides are matched in a comparison. */

#include "compare/ember-comparison.h"
#include "drawn-trace.h"
#include "ember-query-terms.h"

#define N_SEEDS 12
#define N_STACKS 60
#define N_TERMS 4

static const char *const methods[] = { "Shop!Shop.Cart.Add",         "Shop.Cart.Sum",
                                       "Shop.Billing.Card.Pay",      "System.Linq.Enumerable.Sum",
                                       "System.LinqExtras.More.Zip", "System.Net.Dns.Resolve" };
static const char *const subjects[] = {
  "sum", "/P.y/", "ns:System.Linq", "ns:Shop.Billing,System.Net", "kind:mine", "module:shop"
};
static const char *const verbs[] = { "", "-", "fold:", "from:" };

#define PICK(random, array) (array)[g_rand_int_range (random, 0, G_N_ELEMENTS (array))]

static EmberTrace *
draw_trace (GRand *random)
{
  g_autoptr (GString) picture = g_string_new (NULL);

  for (int i = 0; i < N_STACKS; i++)
    {
      for (int depth = g_rand_int_range (random, 1, 6); depth > 0; depth--)
        g_string_append_printf (picture, "%s ", PICK (random, methods));
      g_string_append_printf (picture, "%d\n", g_rand_int_range (random, 1, 9));
    }
  return ember_test_trace (picture->str);
}

static EmberProfile *
weigh (EmberTrace *trace, const char *terms)
{
  g_auto (EmberQuery) query = EMBER_QUERY_INIT;
  g_autoptr (GError) error = NULL;

  ember_query_add_terms (&query, trace, terms, &error);
  g_assert_no_error (error);
  return ember_profile_new (trace, &query);
}

static gint64
total_of (EmberTrace *trace, const char *verb, const char *subject)
{
  g_autofree char *term = g_strconcat (verb, subject, NULL);
  g_autoptr (EmberProfile) profile = weigh (trace, term);

  return profile->total[0].weight;
}

static void
test_totals (gconstpointer seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (EmberTrace) trace = draw_trace (random);
  gint64 whole = total_of (trace, "", "");

  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++)
    {
      g_assert_cmpint (total_of (trace, "", subjects[i]), >, 0);
      g_assert_cmpint (total_of (trace, "", subjects[i]) + total_of (trace, "-", subjects[i]), ==, whole);
      g_assert_cmpint (total_of (trace, "fold:", subjects[i]), ==, whole);
      g_assert_cmpint (total_of (trace, "from:", subjects[i]), ==, total_of (trace, "", subjects[i]));
    }
}

static void
assert_same_costs (const EmberProfile *one, const EmberProfile *other)
{
  g_assert_cmpuint (one->tree->n_nodes, ==, other->tree->n_nodes);
  for (guint32 node = 0; node < one->tree->n_nodes; node++)
    {
      g_assert_cmpstr (ember_profile_symbol (one, one->tree->symbol[node])->name, ==,
                       ember_profile_symbol (other, other->tree->symbol[node])->name);
      g_assert_cmpint (one->self[node].weight, ==, other->self[node].weight);
    }
}

/* Each order gets a trace of its own, so that no cached tree can answer for the other. */
static void
test_order_never_matters (gconstpointer seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  g_autoptr (GRand) twin = g_rand_copy (random);
  g_autoptr (EmberTrace) trace = draw_trace (random);
  g_autoptr (EmberTrace) same = draw_trace (twin);

  for (int round = 0; round < 20; round++)
    {
      g_autoptr (GString) forward = g_string_new (NULL);
      g_autoptr (GString) shuffled = g_string_new (NULL);
      g_autoptr (EmberProfile) one = NULL;
      g_autoptr (EmberProfile) other = NULL;

      for (int i = 0; i < N_TERMS; i++)
        {
          g_autofree char *term = g_strconcat (PICK (random, verbs), PICK (random, subjects), " ", NULL);

          g_string_append (forward, term);
          g_string_insert (shuffled, g_rand_boolean (random) ? 0 : -1, term);
        }
      one = weigh (trace, forward->str);
      other = weigh (same, shuffled->str);
      assert_same_costs (one, other);
    }
}

static void
test_namespaces_match_whole_segments (void)
{
  g_autoptr (EmberTrace) trace = ember_test_trace ("System.Linq.Enumerable.Sum 1\n"
                                                   "System.Linq.Expressions.Lambda.Compile 2\n"
                                                   "System.LinqExtras.More.Zip 4\n");

  g_assert_cmpint (total_of (trace, "", "ns:System.Linq"), ==, MS (3));
  g_assert_cmpint (total_of (trace, "", "System.Linq"), ==, MS (7));
}

static void
test_renumbered_lambdas_match (void)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (EmberComparison) comparison = NULL;
  const EmberProfile *merged;

  g_ptr_array_add (
      before,
      ember_test_profile ("Shop.Cart+<AddAsync>d__3.MoveNext Shop.Cart+<>c.<AddAsync>b__3_0 4\n", QUERY ()));
  g_ptr_array_add (
      after,
      ember_test_profile ("Shop.Cart+<AddAsync>d__7.MoveNext Shop.Cart+<>c.<AddAsync>b__7_0 6\n", QUERY ()));
  comparison = ember_comparison_new (before, after, (EmberBasis){ 0 }, NULL);
  merged = comparison->profiles[EMBER_CURRENT];
  g_assert_cmpuint (merged->tree->n_nodes, ==, 3);
  g_assert_cmpint (merged->total[2].weight, ==, MS (6));
  g_assert_cmpint (merged->other_total[2].weight, ==, MS (4));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint seed = 1; seed <= N_SEEDS; seed++)
    {
      g_autofree char *totals = g_strdup_printf ("/filters/totals/seed-%u", seed);
      g_autofree char *order = g_strdup_printf ("/filters/order-never-matters/seed-%u", seed);

      g_test_add_data_func (totals, GUINT_TO_POINTER (seed), test_totals);
      g_test_add_data_func (order, GUINT_TO_POINTER (seed), test_order_never_matters);
    }
  g_test_add_func ("/filters/namespaces-match-whole-segments", test_namespaces_match_whole_segments);
  g_test_add_func ("/comparison/renumbered-lambdas-match", test_renumbered_lambdas_match);
  return g_test_run ();
}
