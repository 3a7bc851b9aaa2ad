#pragma once

#include "ember-index.h"

/* Returns: (transfer full) (nullable): the sentences that must stand beside the numbers of @snapshot. */
char *ember_heap_snapshot_dup_caveat (const EmberHeapSnapshot *snapshot);

/* Appends an EmberWarning for each flaw that any snapshot of @index has. */
void ember_heap_add_warnings (GArray *warnings, const EmberIndex *index);

/* Returns: a sentence that says there is no snapshot, and how to take one. */
const char *ember_heap_get_absence (void);
