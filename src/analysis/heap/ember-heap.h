#pragma once

#include "ember-dominators.h"
#include "ember-index.h"

typedef struct
{
  gint64 count;
  gint64 bytes;
} EmberHeapAmount;

/* A snapshot's graph, and who keeps whom alive in it. Immutable, so threads may share it.
 * Its index must outlive every use of it but the last unref. */
typedef struct
{
  const EmberIndex *index;
  const EmberHeapSnapshot *snapshot;
  EmberHeapGraph graph;
  EmberDominators dominators;

  /* By node. */
  gint64 *retained;  /* its size, and that of all that it dominates; 0 if it is unreachable */
  guint32 *holder;   /* the step before it on a shortest path from the most telling kind of root */
  guint8 *is_nested; /* whether another instance of its type dominates it */

  /* By type. */
  gint64 *type_retained;
  EmberHeapAmount *type_unreachable;

  EmberHeapAmount unreachable;
} EmberHeap;

/* Blocks; call from any thread. Returns: (transfer full): the heap, or NULL with @error set. */
EmberHeap *ember_heap_new (const EmberIndex *index,
                           const EmberHeapSnapshot *snapshot,
                           GCancellable *cancellable,
                           GError **error);
EmberHeap *ember_heap_ref (EmberHeap *self);
void ember_heap_unref (EmberHeap *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHeap, ember_heap_unref)

static inline const EmberHeapType *
ember_heap_type_of (const EmberHeap *self, guint32 node)
{
  return ember_heap_snapshot_type (self->snapshot, self->graph.type[node]);
}

static inline gboolean
ember_heap_is_object (const EmberHeap *self, guint32 node)
{
  return ember_heap_type_of (self, node)->root == EMBER_ROOT_NONE;
}

static inline gboolean
ember_heap_is_reachable (const EmberHeap *self, guint32 node)
{
  return self->holder[node] != EMBER_NO_NODE;
}

/* Returns: how many objects @n_stored instances of @type stand for. */
gint64 ember_heap_type_scale (const EmberHeapType *type, gint64 n_stored);

/* @group_of_type has a number below @n_groups for each type.
 * Returns: (transfer full): for each group, what its outermost instances retain. */
gint64 *ember_heap_sum_retained (const EmberHeap *self, const guint32 *group_of_type, guint n_groups);

/* Keeps the heaps of one trace that were used last, so that each is computed once. */
typedef struct _EmberHeapCache EmberHeapCache;

EmberHeapCache *ember_heap_cache_new (const EmberIndex *index);
void ember_heap_cache_free (EmberHeapCache *self);

/* Like ember_heap_new(). */
EmberHeap *ember_heap_cache_get (EmberHeapCache *self,
                                 const EmberHeapSnapshot *snapshot,
                                 GCancellable *cancellable,
                                 GError **error);
