#pragma once

#include "ember-heap.h"
#include "ember-id-map.h"

/* All the objects of one type that are reached through the same types. */
typedef struct
{
  guint32 id;
  guint32 parent; /* 0 for a first step */
  guint32 type;
  guint32 field; /* the name of the edges that lead here, if they agree: see EmberHeapGraph */
  guint32 depth;
  gboolean repeats; /* it stands for a chain: its objects also hold each other */
  gint64 n_nodes;
  guint64 key; /* the same for this path in another snapshot */
} EmberHeapStep;

/* Paths merged by type. A list or a tree folds back onto the step where it began. */
typedef struct
{
  GArray *steps; /* of EmberHeapStep, by id; element 0 is a blank */

  /*< private >*/
  const EmberHeap *heap;
  EmberIdMap children;
  EmberIdMap labels;
} EmberHeapTrie;

void ember_heap_trie_init (EmberHeapTrie *self, const EmberHeap *heap);
void ember_heap_trie_clear (EmberHeapTrie *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberHeapTrie, ember_heap_trie_clear)

/* Adds a node of @type after the step @parent. With @parts_by_field, other fields make other steps.
 * Returns: its step. */
guint32 ember_heap_trie_extend (EmberHeapTrie *self,
                                guint32 parent,
                                guint32 type,
                                guint32 field,
                                gboolean parts_by_field);

static inline EmberHeapStep *
ember_heap_trie_step (const EmberHeapTrie *self, guint32 id)
{
  return &g_array_index (self->steps, EmberHeapStep, id);
}
