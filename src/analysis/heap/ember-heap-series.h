#pragma once

#include "ember-trace.h"

/* One snapshot, with the trace that keeps it valid. All zeros is none. */
typedef struct
{
  EmberTrace *trace;
  const EmberHeapSnapshot *snapshot;
  EmberHeap *heap; /* NULL until it has been analysed */
} EmberHeapSide;

/* Returns: the snapshot at @position of @trace, counted from the end if negative; none if there is
 * no such one. @trace is nullable. */
EmberHeapSide ember_heap_side_new (EmberTrace *trace, int position);
EmberHeapSide ember_heap_side_copy (const EmberHeapSide *self);
void ember_heap_side_clear (EmberHeapSide *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberHeapSide, ember_heap_side_clear)

/* Fills in `heap`, unless the side is none. The first call for a snapshot blocks; call from any thread. */
gboolean ember_heap_side_analyse (EmberHeapSide *self, GCancellable *cancellable, GError **error);

/* Returns: (transfer full): an empty array of EmberHeapSide, for snapshots of one program from the
 * oldest to the newest. */
GArray *ember_heap_series_new (void);
void ember_heap_series_add (GArray *series, EmberTrace *trace);

/* Returns: (transfer full): the names of the types whose bytes rise from each snapshot to the next. */
GHashTable *ember_heap_series_find_growing (const GArray *series);

/* Returns: the object type called @name, or else the largest with that label, or 0. */
guint32 ember_heap_snapshot_find_type (const EmberHeapSnapshot *snapshot, const char *name);

/* Returns: the id that @type has in the allocation events of @trace, or 0 if none of them is about it. */
guint32 ember_heap_type_find_allocated (const EmberHeapType *type, const EmberTrace *trace);

/* Returns: whether @trace has snapshots and no thread samples, so that its heap is what to show first. */
gboolean ember_trace_is_about_heap (const EmberTrace *trace);
