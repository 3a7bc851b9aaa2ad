/* Dominators against their definition, on seeded random graphs. */

#include "heap/ember-dominators.h"

#define N_SEEDS 40
#define NODE_LIMIT 60
#define CHAIN_LENGTH 1000000

static void
mark_reachable (const EmberHeapGraph *graph, guint32 node, guint32 removed, gboolean *is_reached)
{
  if (node == removed || is_reached[node])
    return;
  is_reached[node] = TRUE;
  for (guint32 edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++)
    mark_reachable (graph, graph->target[edge], removed, is_reached);
}

static gboolean
is_above (const EmberDominators *dominators, guint32 ancestor, guint32 node)
{
  while (node != EMBER_NO_NODE && node != ancestor)
    node = dominators->parent[node];
  return node == ancestor;
}

static void
assert_agrees_with_removal (const EmberHeapGraph *graph)
{
  g_auto (EmberDominators) dominators = { 0 };
  gboolean is_reachable[NODE_LIMIT] = { 0 };

  g_assert_true (ember_dominators_init (&dominators, graph, NULL));
  mark_reachable (graph, graph->root, EMBER_NO_NODE, is_reachable);
  for (guint32 removed = 0; removed < graph->n_nodes; removed++)
    {
      gboolean survives[NODE_LIMIT] = { 0 };

      mark_reachable (graph, graph->root, removed, survives);
      for (guint32 node = 0; node < graph->n_nodes; node++)
        if (node != removed)
          g_assert_cmpint (is_above (&dominators, removed, node), ==, is_reachable[node] && !survives[node]);
    }
}

/* Edges to near nodes make deep trees, and edges to any node make cycles and shortcuts. */
static void
test_random_graphs (gconstpointer seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));

  for (int round = 0; round < 25; round++)
    {
      guint32 first_edge[NODE_LIMIT + 1] = { 0 };
      guint32 target[NODE_LIMIT * 4];
      int n_nodes = g_rand_int_range (random, 1, NODE_LIMIT + 1);
      int reach = g_rand_boolean (random) ? 4 : n_nodes;

      for (int node = 0; node < n_nodes; node++)
        {
          first_edge[node + 1] = first_edge[node] + g_rand_int_range (random, node % 5 != 4, 4);
          for (guint32 edge = first_edge[node]; edge < first_edge[node + 1]; edge++)
            target[edge] = (node + n_nodes + g_rand_int_range (random, -1, reach)) % n_nodes;
        }
      assert_agrees_with_removal (&(EmberHeapGraph){ n_nodes, g_rand_int_range (random, 0, n_nodes),
                                                     .first_edge = first_edge, .target = target });
    }
}

static void
test_long_ring_needs_no_stack (void)
{
  g_autofree guint32 *first_edge = g_new (guint32, CHAIN_LENGTH + 1);
  g_autofree guint32 *target = g_new (guint32, CHAIN_LENGTH);
  g_auto (EmberDominators) dominators = { 0 };

  for (guint32 node = 0; node <= CHAIN_LENGTH; node++)
    first_edge[node] = node;
  for (guint32 node = 0; node < CHAIN_LENGTH; node++)
    target[node] = node + 1 < CHAIN_LENGTH ? node + 1 : 1;
  ember_dominators_init (
      &dominators, &(EmberHeapGraph){ CHAIN_LENGTH, 0, .first_edge = first_edge, .target = target }, NULL);
  g_assert_cmpuint (dominators.n_reachable, ==, CHAIN_LENGTH);
  g_assert_cmpuint (dominators.parent[CHAIN_LENGTH - 1], ==, CHAIN_LENGTH - 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint seed = 1; seed <= N_SEEDS; seed++)
    {
      g_autofree char *path = g_strdup_printf ("/dominators/random-graphs/seed-%u", seed);

      g_test_add_data_func (path, GUINT_TO_POINTER (seed), test_random_graphs);
    }
  g_test_add_func ("/dominators/long-ring-needs-no-stack", test_long_ring_needs_no_stack);
  return g_test_run ();
}
