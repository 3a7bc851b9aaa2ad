#pragma once

#include "ember-reader.h"
#include "heap/ember-heap-draft.h"

/* Gathers the bulk events of one walk of the heap. Objects, references and roots come in batches
 * that are cut independently and name each other by address, so nothing is resolved before the end. */
typedef struct _DotnetHeapWalk DotnetHeapWalk;

/* In the order of their events' ids. */
typedef enum
{
  DOTNET_BATCH_ROOTS,
  DOTNET_BATCH_DEPENDENTS,
  DOTNET_BATCH_NODES,
  DOTNET_BATCH_EDGES,
  DOTNET_N_BATCH_KINDS,
} DotnetBatchKind;

/* How a walk names things. Both return a type of the walk's draft. */
typedef struct
{
  guint32 (*intern_type) (gpointer user_data, guint64 type_id);
  /* For the locals of the method @id, or else for a static @field whose value has the type @id. */
  guint32 (*intern_variable) (gpointer user_data, guint64 id, const char *field);
  gpointer user_data;
} DotnetHeapNamer;

DotnetHeapWalk *dotnet_heap_walk_new (guint pointer_size);
void dotnet_heap_walk_free (DotnetHeapWalk *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DotnetHeapWalk, dotnet_heap_walk_free)

/* Returns: whether the batch in @payload is the first of another walk. */
gboolean dotnet_heap_walk_is_over (const DotnetHeapWalk *self, DotnetBatchKind kind, EmberReader payload);
gboolean dotnet_heap_walk_has_objects (const DotnetHeapWalk *self);
void dotnet_heap_walk_add_batch (DotnetHeapWalk *self, DotnetBatchKind kind, EmberReader payload);
void dotnet_heap_walk_add_statics (DotnetHeapWalk *self, EmberReader payload);

/* Stores the graph in @draft, and marks it if anything is missing. Call it once. */
void dotnet_heap_walk_store (DotnetHeapWalk *self,
                             EmberHeapDraft *draft,
                             EmberIndexWriter *writer,
                             DotnetHeapNamer namer);
