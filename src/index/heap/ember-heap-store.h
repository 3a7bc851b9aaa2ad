#pragma once

#include "ember-database.h"
#include "ember-heap-model.h"

/* The index's tables of heap snapshots. Types are rows; a graph is packed columns, read on demand. */

extern const char ember_heap_tables[];

/* Damage is left for ember_database_check() to report. @texts must outlive the result.
 * Returns: (transfer full): an array of EmberHeapSnapshot, oldest first. */
GPtrArray *ember_heap_snapshots_load (EmberDatabase *database, GStringChunk *texts);

/* Every id in the result has been checked. Blocks; call from any thread. Clear @graph either way. */
gboolean ember_heap_graph_load (EmberHeapGraph *graph,
                                EmberDatabase *database,
                                const EmberHeapSnapshot *snapshot,
                                guint n_strings,
                                GCancellable *cancellable,
                                GError **error);
void ember_heap_graph_store (const EmberHeapGraph *graph,
                             EmberDatabase *database,
                             const EmberHeapSnapshot *snapshot);
void ember_heap_graph_clear (EmberHeapGraph *graph);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberHeapGraph, ember_heap_graph_clear)
