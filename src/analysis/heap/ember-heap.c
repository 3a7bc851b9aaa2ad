#include "ember-heap.h"

#include "heap/ember-heap-store.h"

/* Enough for a snapshot, its baseline, and one more to switch to. */
#define CACHE_LIMIT 3

struct _EmberHeapCache
{
  const EmberIndex *index;
  GMutex lock;
  GQueue heaps; /* the latest first */
};

gint64
ember_heap_type_scale (const EmberHeapType *type, gint64 n_stored)
{
  return type->count == type->n_stored
             ? n_stored
             : (gint64) ((double) n_stored * (double) type->count / (double) MAX (type->n_stored, 1) + 0.5);
}

static void
sum_retained_by_node (EmberHeap *self)
{
  const EmberDominators *dominators = &self->dominators;

  self->retained = g_new0 (gint64, self->graph.n_nodes);
  for (guint32 i = dominators->n_reachable - 1; i > 0; i--)
    {
      guint32 node = dominators->preorder[i];

      self->retained[node] += (gint64) self->graph.size[node];
      self->retained[dominators->parent[node]] += self->retained[node];
    }
}

/* @is_nested is nullable. */
static gint64 *
sum_outermost (const EmberHeap *self, const guint32 *group_of_type, guint n_groups, guint8 *is_nested)
{
  const EmberDominators *dominators = &self->dominators;
  g_autofree guint32 *n_open = g_new0 (guint32, n_groups);
  gint64 *sums = g_new0 (gint64, n_groups);

  for (guint32 i = 1; i < dominators->n_reachable; i++)
    {
      guint32 node = dominators->preorder[i];
      guint32 group = group_of_type[self->graph.type[node]];

      for (guint32 left = dominators->preorder[i - 1]; left != dominators->parent[node];
           left = dominators->parent[left])
        n_open[group_of_type[self->graph.type[left]]]--;
      if (n_open[group]++ == 0)
        sums[group] += self->retained[node];
      else if (is_nested != NULL)
        is_nested[node] = TRUE;
    }
  return sums;
}

gint64 *
ember_heap_sum_retained (const EmberHeap *self, const guint32 *group_of_type, guint n_groups)
{
  return sum_outermost (self, group_of_type, n_groups, NULL);
}

static void
sum_retained_by_type (EmberHeap *self)
{
  guint n_types = self->snapshot->types->len;
  g_autofree guint32 *identity = g_new0 (guint32, n_types);

  for (guint32 type = 0; type < n_types; type++)
    identity[type] = type;
  self->is_nested = g_malloc0 (self->graph.n_nodes);
  self->type_retained = sum_outermost (self, identity, n_types, self->is_nested);
}

typedef struct
{
  EmberHeap *heap;
  guint32 *queue;
  guint32 length;
} Search;

static void
hold_targets (Search *search, guint32 node, gboolean roots_only)
{
  EmberHeap *heap = search->heap;

  for (guint32 edge = heap->graph.first_edge[node]; edge < heap->graph.first_edge[node + 1]; edge++)
    {
      guint32 target = heap->graph.target[edge];

      if (heap->holder[target] == EMBER_NO_NODE && !(roots_only && ember_heap_is_object (heap, target)))
        {
          heap->holder[target] = node;
          search->queue[search->length++] = target;
        }
    }
}

/* One breadth-first search for each kind of root. What a static field and a stack both hold will
 * outlive the call, so the field is the reason to give. */
static void
choose_holders (EmberHeap *self)
{
  g_autofree guint32 *queue = g_new0 (guint32, self->graph.n_nodes);
  Search search = { self, queue, 1 };
  guint32 n_roots;

  self->holder = g_new (guint32, self->graph.n_nodes);
  memset (self->holder, 0xff, sizeof (guint32) * self->graph.n_nodes);
  self->holder[self->graph.root] = queue[0] = self->graph.root;
  for (n_roots = 0; n_roots < search.length; n_roots++)
    hold_targets (&search, queue[n_roots], TRUE);

  for (guint kind = EMBER_ROOT_STATIC; kind <= EMBER_N_ROOT_KINDS; kind++)
    {
      guint32 next = search.length;

      for (guint32 i = 0; i < n_roots; i++)
        if (kind == EMBER_N_ROOT_KINDS || ember_heap_type_of (self, queue[i])->root == kind)
          hold_targets (&search, queue[i], FALSE);
      for (; next < search.length; next++)
        hold_targets (&search, queue[next], FALSE);
    }
}

static void
sum_unreachable (EmberHeap *self)
{
  self->type_unreachable = g_new0 (EmberHeapAmount, self->snapshot->types->len);
  for (guint32 node = 0; node < self->graph.n_nodes; node++)
    if (!ember_heap_is_reachable (self, node) && ember_heap_is_object (self, node))
      {
        self->type_unreachable[self->graph.type[node]].count++;
        self->type_unreachable[self->graph.type[node]].bytes += (gint64) self->graph.size[node];
      }
  for (guint32 type = 1; type < self->snapshot->types->len; type++)
    {
      EmberHeapAmount *amount = &self->type_unreachable[type];

      amount->count = ember_heap_type_scale (ember_heap_snapshot_type (self->snapshot, type), amount->count);
      self->unreachable.count += amount->count;
      self->unreachable.bytes += amount->bytes;
    }
}

EmberHeap *
ember_heap_new (const EmberIndex *index,
                const EmberHeapSnapshot *snapshot,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (EmberHeap) self = g_atomic_rc_box_new0 (EmberHeap);

  self->index = index;
  self->snapshot = snapshot;
  if (!ember_heap_graph_load (&self->graph, index->database, snapshot, index->strings->len, cancellable,
                              error))
    return NULL;
  if (!ember_dominators_init (&self->dominators, &self->graph, cancellable))
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return NULL;
    }
  sum_retained_by_node (self);
  sum_retained_by_type (self);
  choose_holders (self);
  sum_unreachable (self);
  return g_steal_pointer (&self);
}

EmberHeap *
ember_heap_ref (EmberHeap *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
heap_clear (gpointer data)
{
  EmberHeap *self = data;

  ember_heap_graph_clear (&self->graph);
  ember_dominators_clear (&self->dominators);
  g_free (self->retained);
  g_free (self->holder);
  g_free (self->is_nested);
  g_free (self->type_retained);
  g_free (self->type_unreachable);
}

void
ember_heap_unref (EmberHeap *self)
{
  g_atomic_rc_box_release_full (self, heap_clear);
}

EmberHeapCache *
ember_heap_cache_new (const EmberIndex *index)
{
  EmberHeapCache *self = g_new0 (EmberHeapCache, 1);

  self->index = index;
  g_mutex_init (&self->lock);
  return self;
}

void
ember_heap_cache_free (EmberHeapCache *self)
{
  g_queue_clear_full (&self->heaps, (GDestroyNotify) ember_heap_unref);
  g_mutex_clear (&self->lock);
  g_free (self);
}

EmberHeap *
ember_heap_cache_get (EmberHeapCache *self,
                      const EmberHeapSnapshot *snapshot,
                      GCancellable *cancellable,
                      GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  EmberHeap *heap = NULL;

  for (const GList *link = self->heaps.head; link != NULL; link = link->next)
    if (((EmberHeap *) link->data)->snapshot == snapshot)
      heap = link->data;
  g_queue_remove (&self->heaps, heap);
  if (self->heaps.length == CACHE_LIMIT)
    ember_heap_unref (g_queue_pop_tail (&self->heaps));

  if (heap == NULL)
    heap = ember_heap_new (self->index, snapshot, cancellable, error);
  if (heap == NULL)
    return NULL;
  g_queue_push_head (&self->heaps, heap);
  return ember_heap_ref (heap);
}
