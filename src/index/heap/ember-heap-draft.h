#pragma once

#include "ember-heap-store.h"
#include "ember-index-writer.h"

/* A snapshot on its way into the index. The graph is stored first, so that its memory is free
 * while the importer waits for the modules and methods that describe the types. For one thread. */
typedef struct
{
  EmberHeapSnapshot snapshot; /* the importer sets the time and the flaws */

  /*< private >*/
  EmberIndexWriter *writer;
  GHashTable *type_ids[2]; /* of objects, and of roots */
} EmberHeapDraft;

EmberHeapDraft *ember_heap_draft_new (EmberIndexWriter *writer);
void ember_heap_draft_free (EmberHeapDraft *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHeapDraft, ember_heap_draft_free)

/* Equal names are one type. A new one has its name for a label, and no other description. */
guint32 ember_heap_draft_intern_type (EmberHeapDraft *self, const char *name, EmberRootKind root);

/* Returns: (transfer none): the type to describe, until the next is added. Its texts must last:
 * see ember_index_writer_keep(). */
EmberHeapType *ember_heap_draft_edit_type (EmberHeapDraft *self, guint32 id);

/* Counts the objects, except of those types whose `count` the importer has estimated.
 * The root of @graph must be a pseudo-node. Pseudo-nodes lose their size. */
void ember_heap_draft_store_graph (EmberHeapDraft *self, EmberHeapGraph *graph);
void ember_heap_draft_store_types (EmberHeapDraft *self);
