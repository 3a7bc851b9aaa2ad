#pragma once

#include "ember-filter.h"
#include "ember-id-map.h"
#include "ember-symbol-table.h"

/* The index's stacks merged by symbol, without weights. Nodes are numbered in preorder from the
 * root, which is 0, so the subtree of a node runs up to its `end`. Immutable. */
typedef struct
{
  EmberSymbolTable *symbols;
  guint32 n_nodes;
  guint32 *parent;
  guint32 *symbol;
  guint32 *end;
  guint32 *node_of_stack;
} EmberCallTree;

/* @symbols must be of @shape's grouping. Of @filter, which is nullable, only `fold:` and `from:` count. */
EmberCallTree *ember_call_tree_new (const EmberIndex *index,
                                    EmberSymbolTable *symbols,
                                    EmberShape shape,
                                    EmberFilter *filter);
EmberCallTree *ember_call_tree_ref (EmberCallTree *self);
void ember_call_tree_unref (EmberCallTree *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCallTree, ember_call_tree_unref)

/* Returns: (transfer full): the symbols from beneath the root down to @node, as guint32. */
GArray *ember_call_tree_dup_path (const EmberCallTree *self, guint32 node);

/* A tree whose nodes are still numbered in the order that they were met. All zeros is just a root. */
typedef struct
{
  struct _EmberDraftNode *nodes;
  guint32 n_nodes;
  guint32 capacity;
  EmberIdMap node_ids;
} EmberTreeDraft;

guint32 ember_tree_draft_intern (EmberTreeDraft *self, guint32 parent, guint32 symbol);

/* Ends the draft, and gives in @numbers (transfer full) the final number of each of its nodes.
 * Returns: (transfer full): the tree, whose `node_of_stack` is left to the caller. */
EmberCallTree *ember_tree_draft_finish (EmberTreeDraft *self, EmberSymbolTable *symbols, guint32 **numbers);
