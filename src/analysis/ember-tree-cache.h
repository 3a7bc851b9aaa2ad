#pragma once

#include "ember-call-tree.h"

/* The call trees of one index. Those of plain shapes are kept, and the last few that a filter has
 * shaped, so that a drag builds none. Any thread may use it. */
typedef struct _EmberTreeCache EmberTreeCache;

EmberTreeCache *ember_tree_cache_new (const EmberIndex *index);
void ember_tree_cache_free (EmberTreeCache *self);

/* Blocks while it builds one. Returns: (transfer full) */
EmberCallTree *ember_tree_cache_get (EmberTreeCache *self, EmberShape shape, EmberFilter *filter);
