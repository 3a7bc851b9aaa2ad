#pragma once

#include <gio/gio.h>

#include "heap/ember-heap-model.h"

/* A node dominates another if every path from the root to that one passes through it. */
typedef struct
{
  guint32 *parent;   /* by node: its nearest dominator; EMBER_NO_NODE for the root and the unreachable */
  guint32 *preorder; /* the reachable nodes, each followed by those that it dominates */
  guint32 n_reachable;
} EmberDominators;

/* Uses only the edges and the root of @graph. Returns: FALSE if it was cancelled. */
gboolean
ember_dominators_init (EmberDominators *self, const EmberHeapGraph *graph, GCancellable *cancellable);
void ember_dominators_clear (EmberDominators *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberDominators, ember_dominators_clear)
