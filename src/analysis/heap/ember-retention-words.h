#pragma once

#include "ember-retention.h"

/* What is said about a heap, wherever it is shown. Texts that are not const are (transfer full). */

/* The usual reasons for a leak that a path can show. */
typedef enum
{
  EMBER_CULPRIT_NONE,
  EMBER_CULPRIT_TIMER,
  EMBER_CULPRIT_EVENT,
  EMBER_CULPRIT_FINALIZER,
  EMBER_CULPRIT_PINNED,
  EMBER_CULPRIT_WEAK_TABLE,
  EMBER_CULPRIT_STATIC_COLLECTION,
  EMBER_CULPRIT_LARGE_BUFFER,
} EmberCulprit;

EmberCulprit ember_retention_find_culprit (const EmberRetention *self, const EmberHeapPath *path);
/* Returns: (nullable): its name for scripts. */
const char *ember_culprit_get_id (EmberCulprit culprit);

/* "80 more PhotoViewModel (8.0 MB) are held by static SettingsChanged through an event handler." */
char *ember_retention_dup_path_sentence (const EmberRetention *self, const EmberHeapPath *path);
/* The same for the first path, or that nothing holds them. */
char *ember_retention_dup_sentence (const EmberRetention *self);
/* What to do about the first path, and what else holds the instances. It may be empty. */
char *ember_retention_dup_advice (const EmberRetention *self);

/* A type's label, or for a root such as "static SettingsChanged" or "Finalizer queue". */
char *ember_heap_type_dup_title (const EmberHeapType *type);
/* Returns: (nullable): the root kind's name for scripts. */
const char *ember_root_kind_get_id (EmberRootKind kind);

/* Returns: the name of an edge; an empty string if it has none. */
const char *ember_heap_get_edge_label (const EmberHeap *heap, guint32 edge_name);

/* A type's title, after the name of the field that leads to it if there is one. */
char *ember_heap_dup_reference_title (const EmberHeap *heap, guint32 edge_name, const EmberHeapType *type);
char *ember_retention_dup_step_title (const EmberRetention *self, const EmberHeapStep *step);

/* How many objects a step stands for, or what kind of root it is. */
char *ember_retention_dup_step_caption (const EmberRetention *self, const EmberHeapStep *step);
/* How many instances a path leads to, their bytes, and on a second line their growth. */
char *ember_retention_dup_path_caption (const EmberRetention *self, const EmberHeapPath *path);

/* "234,850 objects, 22.2 MB", with what is unreachable and the change from @base, where they are known. */
char *ember_heap_side_dup_summary (const EmberHeapSide *side, const EmberHeapSide *base);

/* Returns: (nullable): the caveats of both sides, and whether most of the heap is unreachable. */
char *ember_heap_side_dup_caveat (const EmberHeapSide *side, const EmberHeapSide *base);

/* A change with its sign, such as "+8.0 MB". */
char *ember_format_growth (EmberUnit unit, gint64 growth);

/* "Snapshot 2 at 4.1 s", or without a time if it has none. */
char *ember_heap_snapshot_dup_title (const EmberHeapSnapshot *snapshot);
/* Its title, and on further lines its totals and caveats. */
char *ember_heap_snapshot_describe (const EmberHeapSnapshot *snapshot);
