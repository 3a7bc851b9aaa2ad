#pragma once

#include "ember-symbol-table.h"

/* The index's stacks merged by symbol, without weights. Nodes are numbered in preorder from the
 * root, which is 0, so the subtree of a node runs up to its `end`. Immutable. */
typedef struct
{
  const EmberSymbolTable *symbols;
  guint32 n_nodes;
  guint32 *parent;
  guint32 *symbol;
  guint32 *end;
  guint32 *node_of_stack;
} EmberCallTree;

/* @symbols must be of @shape's grouping, and outlive the result. */
EmberCallTree *
ember_call_tree_new (const EmberIndex *index, const EmberSymbolTable *symbols, EmberShape shape);
void ember_call_tree_free (EmberCallTree *self);

/* Returns: (transfer full): the symbols from beneath the root down to @node, as guint32. */
GArray *ember_call_tree_dup_path (const EmberCallTree *self, guint32 node);
