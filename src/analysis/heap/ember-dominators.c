/* Lengauer and Tarjan's algorithm, with path compression. Semi-NCA is a little faster on most
 * graphs, but quadratic where both ends of a long list refer to the same objects. Nothing here
 * recurses: a linked list is as deep as it is long. */

#include "ember-dominators.h"

#define CANCEL_MASK 0xffff

/* Vertices are the reachable nodes, numbered from 1 in the order of a depth-first search. */
typedef struct
{
  guint32 ancestor; /* its parent in the search, until compression moves it up */
  guint32 semi;
  guint32 label; /* the vertex with the least semidominator between it and its ancestor */
  guint32 dominator;
} Vertex;

typedef struct
{
  const EmberHeapGraph *graph;
  guint32 n_vertices;
  Vertex *vertices;
  guint32 *vertex_of_node;
  guint32 *node_of_vertex;
  guint32 *first_source;
  guint32 *sources;
  guint32 *stack;
} Solver;

static guint32
visit (Solver *self, guint32 node, guint32 parent)
{
  guint32 vertex = ++self->n_vertices;

  self->vertex_of_node[node] = vertex;
  self->node_of_vertex[vertex] = node;
  self->vertices[vertex] = (Vertex){ parent, vertex, vertex };
  return vertex;
}

static void
search (Solver *self)
{
  const EmberHeapGraph *graph = self->graph;
  guint32 *next_edge = self->stack;
  guint32 vertex = visit (self, graph->root, 0);

  *next_edge = graph->first_edge[graph->root];
  while (vertex != 0)
    {
      guint32 target;

      if (*next_edge == graph->first_edge[self->node_of_vertex[vertex] + 1])
        {
          vertex = self->vertices[vertex].ancestor;
          next_edge -= vertex != 0;
          continue;
        }
      target = graph->target[(*next_edge)++];
      if (self->vertex_of_node[target] == 0)
        {
          vertex = visit (self, target, vertex);
          *++next_edge = graph->first_edge[target];
        }
    }
}

static void
reverse_edges (Solver *self)
{
  const EmberHeapGraph *graph = self->graph;
  guint32 *first = self->first_source = g_new0 (guint32, self->n_vertices + 2);

  for (guint32 node = 0; node < graph->n_nodes; node++)
    for (guint32 edge = graph->first_edge[node];
         self->vertex_of_node[node] != 0 && edge < graph->first_edge[node + 1]; edge++)
      first[self->vertex_of_node[graph->target[edge]]]++;
  for (guint32 vertex = 1; vertex <= self->n_vertices + 1; vertex++)
    first[vertex] += first[vertex - 1];

  self->sources = g_new0 (guint32, first[self->n_vertices] + 1);
  for (guint32 node = 0; node < graph->n_nodes; node++)
    for (guint32 edge = graph->first_edge[node];
         self->vertex_of_node[node] != 0 && edge < graph->first_edge[node + 1]; edge++)
      self->sources[--first[self->vertex_of_node[graph->target[edge]]]] = self->vertex_of_node[node];
}

/* The vertices after @current are linked into the forest.
 * Returns: the one with the least semidominator on the way from @start to the top of its tree. */
static guint32
evaluate (Solver *self, guint32 start, guint32 current)
{
  Vertex *vertices = self->vertices;
  guint32 depth = 0;

  if (start <= current)
    return start;
  for (guint32 vertex = start; vertices[vertex].ancestor > current; vertex = vertices[vertex].ancestor)
    self->stack[depth++] = vertex;
  while (depth > 0)
    {
      Vertex *vertex = &vertices[self->stack[--depth]];
      const Vertex *ancestor = &vertices[vertex->ancestor];

      if (vertices[ancestor->label].semi < vertices[vertex->label].semi)
        vertex->label = ancestor->label;
      vertex->ancestor = ancestor->ancestor;
    }
  return vertices[start].label;
}

/* A vertex waits in the bucket of its semidominator, chained to the others through `dominator`. */
static void
empty_bucket (Solver *self, guint32 first, guint32 current)
{
  Vertex *vertices = self->vertices;

  for (guint32 vertex = first, next; vertex != 0; vertex = next)
    {
      guint32 least = evaluate (self, vertex, current);

      next = vertices[vertex].dominator;
      vertices[vertex].dominator = vertices[least].semi < vertices[vertex].semi ? least : current;
    }
}

static gboolean
solve (Solver *self, GCancellable *cancellable)
{
  g_autofree guint32 *buckets = g_new0 (guint32, self->n_vertices + 1);
  Vertex *vertices = self->vertices;

  for (guint32 current = self->n_vertices; current > 1; current--)
    {
      guint32 semi = current;

      if ((current & CANCEL_MASK) == 0 && g_cancellable_is_cancelled (cancellable))
        return FALSE;
      empty_bucket (self, buckets[current], current);
      for (guint32 i = self->first_source[current]; i < self->first_source[current + 1]; i++)
        {
          guint32 candidate = vertices[evaluate (self, self->sources[i], current)].semi;

          semi = MIN (semi, candidate);
        }
      vertices[current].semi = semi;
      vertices[current].dominator = buckets[semi];
      buckets[semi] = current;
    }
  empty_bucket (self, buckets[1], 1);

  for (guint32 vertex = 2; vertex <= self->n_vertices; vertex++)
    if (vertices[vertex].dominator != vertices[vertex].semi)
      vertices[vertex].dominator = vertices[vertices[vertex].dominator].dominator;
  return TRUE;
}

/* A dominator is numbered before what it dominates, so two sweeps give each subtree its place. */
static void
collect (const Solver *self, EmberDominators *result)
{
  g_autofree guint32 *room = g_new0 (guint32, self->n_vertices + 1);

  result->n_reachable = self->n_vertices;
  result->preorder = g_new0 (guint32, self->n_vertices);
  result->parent = g_new (guint32, self->graph->n_nodes);
  memset (result->parent, 0xff, sizeof (guint32) * self->graph->n_nodes);

  for (guint32 vertex = self->n_vertices; vertex > 1; vertex--)
    room[self->vertices[vertex].dominator] += ++room[vertex];

  /* From here on, a vertex that has been placed holds the position of its next child instead. */
  result->preorder[0] = self->graph->root;
  room[1] = 1;
  for (guint32 vertex = 2; vertex <= self->n_vertices; vertex++)
    {
      guint32 dominator = self->vertices[vertex].dominator;
      guint32 position = room[dominator];

      room[dominator] += room[vertex];
      room[vertex] = position + 1;
      result->preorder[position] = self->node_of_vertex[vertex];
      result->parent[self->node_of_vertex[vertex]] = self->node_of_vertex[dominator];
    }
}

gboolean
ember_dominators_init (EmberDominators *self, const EmberHeapGraph *graph, GCancellable *cancellable)
{
  Solver solver = {
    .graph = graph,
    .vertices = g_new0 (Vertex, graph->n_nodes + 1),
    .vertex_of_node = g_new0 (guint32, graph->n_nodes),
    .node_of_vertex = g_new0 (guint32, graph->n_nodes + 1),
    .stack = g_new (guint32, graph->n_nodes),
  };
  gboolean is_solved;

  *self = (EmberDominators){ 0 };
  search (&solver);
  reverse_edges (&solver);
  g_free (solver.vertex_of_node);
  is_solved = solve (&solver, cancellable);
  g_free (solver.first_source);
  g_free (solver.sources);
  g_free (solver.stack);
  if (is_solved)
    collect (&solver, self);
  g_free (solver.vertices);
  g_free (solver.node_of_vertex);
  return is_solved;
}

void
ember_dominators_clear (EmberDominators *self)
{
  g_clear_pointer (&self->parent, g_free);
  g_clear_pointer (&self->preorder, g_free);
}
