#include "ember-heap-objects.h"

/* Keeps the greatest of millions without holding them all: it sorts and cuts whenever it has twice
 * too many, and from then on turns away what would be cut. */
typedef struct
{
  const EmberHeap *heap;
  GArray *objects;
  guint limit;
  guint n_found;
  gboolean is_full;
} Ranking;

static int
compare_objects (gconstpointer a, gconstpointer b, gpointer user_data)
{
  const EmberHeap *heap = user_data;
  guint32 first = ((const EmberHeapObject *) a)->node;
  guint32 second = ((const EmberHeapObject *) b)->node;

  if (heap->retained[first] != heap->retained[second])
    return heap->retained[first] > heap->retained[second] ? -1 : 1;
  if (heap->graph.type[first] != heap->graph.type[second])
    return strcmp (ember_heap_type_of (heap, first)->symbol.name,
                   ember_heap_type_of (heap, second)->symbol.name);
  return (first > second) - (first < second);
}

static void
cut (Ranking *self)
{
  g_array_sort_with_data (self->objects, compare_objects, (gpointer) self->heap);
  g_array_set_size (self->objects, MIN (self->objects->len, self->limit));
  self->is_full = self->objects->len == self->limit;
}

static void
offer (Ranking *self, guint32 node, guint32 edge)
{
  const guint32 *names = self->heap->graph.edge_name;
  EmberHeapObject object = { node, names != NULL && edge != G_MAXUINT32 ? names[edge] : 0 };

  self->n_found++;
  if (self->is_full &&
      compare_objects (&object, &g_array_index (self->objects, EmberHeapObject, self->limit - 1),
                       (gpointer) self->heap) > 0)
    return;
  if (g_array_append_val (self->objects, object)->len / 2 >= self->limit)
    cut (self);
}

static void
offer_referrers (Ranking *self, guint32 subject)
{
  const EmberHeapGraph *graph = &self->heap->graph;

  for (guint32 node = 0; node < graph->n_nodes; node++)
    for (guint32 edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++)
      if (graph->target[edge] == subject)
        {
          offer (self, node, edge);
          break;
        }
}

GArray *
ember_heap_list_objects (const EmberHeap *heap,
                         EmberHeapObjectKind kind,
                         guint32 subject,
                         guint limit,
                         guint *n_found)
{
  const EmberHeapGraph *graph = &heap->graph;
  Ranking ranking = { heap, g_array_new (FALSE, FALSE, sizeof (EmberHeapObject)), MAX (limit, 1) };

  if (kind == EMBER_OBJECTS_REFERRERS)
    offer_referrers (&ranking, subject);
  else if (kind == EMBER_OBJECTS_REFERENCES)
    {
      for (guint32 edge = graph->first_edge[subject]; edge < graph->first_edge[subject + 1]; edge++)
        if (ember_heap_is_object (heap, graph->target[edge]))
          offer (&ranking, graph->target[edge], edge);
    }
  else
    {
      for (guint32 node = 0; node < graph->n_nodes; node++)
        if (kind == EMBER_OBJECTS_OF_TYPE
                ? graph->type[node] == subject
                : ember_heap_is_object (heap, node) && ember_heap_is_reachable (heap, node))
          offer (&ranking, node, G_MAXUINT32);
    }
  cut (&ranking);
  *n_found = ranking.n_found;
  return ranking.objects;
}

char *
ember_heap_dup_address (const EmberHeap *heap, guint32 node)
{
  return g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", heap->graph.address[node]);
}
