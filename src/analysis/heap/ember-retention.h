#pragma once

#include "ember-heap-table.h"
#include "ember-heap-trie.h"

/* The instances that one chain of types leads to from a root. */
typedef struct
{
  guint32 last_step;
  gboolean is_alternative; /* its instances are counted on another path, and are held this way too */
  /* `retained` leaves out instances that another of the type dominates, so that paths add up. */
  EmberHeapFigures now;
  EmberHeapFigures base;
} EmberHeapPath;

/* Why the instances of a type, or one object, are alive. Immutable, so threads may share it. */
typedef struct
{
  EmberHeapSide side;
  guint32 type;
  guint32 node; /* EMBER_NO_NODE for all instances */
  gboolean has_baseline;
  EmberHeapTrie trie;
  GArray *paths; /* of EmberHeapPath: the heaviest or most grown first, and alternatives last */
  guint n_main_paths;
} EmberRetention;

/* Both sides have been analysed; @base may be none. Blocks; call from any thread. */
EmberRetention *
ember_retention_new (const EmberHeapSide *side, const EmberHeapSide *base, guint32 type, guint32 node);

/* The same for the last snapshot of @trace, against the last of @baseline (nullable) or else against
 * its own first. @type_name is NULL for the suspect. Fails with EMBER_ERROR_USAGE if there is no such type.
 */
EmberRetention *ember_retention_new_for_trace (EmberTrace *trace,
                                               EmberTrace *baseline,
                                               const char *type_name,
                                               GCancellable *cancellable,
                                               GError **error);

EmberRetention *ember_retention_ref (EmberRetention *self);
void ember_retention_unref (EmberRetention *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRetention, ember_retention_unref)

static inline const EmberHeapPath *
ember_retention_path (const EmberRetention *self, guint position)
{
  return &g_array_index (self->paths, EmberHeapPath, position);
}

static inline const EmberHeapType *
ember_retention_type_of (const EmberRetention *self, const EmberHeapStep *step)
{
  return ember_heap_snapshot_type (self->side.snapshot, step->type);
}

/* Returns: the bytes that hang on a path, also where its instances are inside others of their type. */
static inline gint64
ember_heap_figures_weigh (EmberHeapFigures figures)
{
  return MAX (figures.retained, figures.bytes);
}

static inline gint64
ember_heap_path_get_growth (const EmberHeapPath *path)
{
  return ember_heap_figures_weigh (path->now) - ember_heap_figures_weigh (path->base);
}

/* Returns: (transfer container): the EmberHeapSteps of @path, from its root to the instances. */
GPtrArray *ember_retention_list_steps (const EmberRetention *self, const EmberHeapPath *path);

/* Returns: how many of the @steps after @position are the insides of the collection or event there. */
guint ember_retention_count_internals (const EmberRetention *self, const GPtrArray *steps, guint position);

/* Fails with EMBER_ERROR_USAGE, and names similar types. Returns: the type, or 0. */
guint32
ember_heap_snapshot_require_type (const EmberHeapSnapshot *snapshot, const char *name, GError **error);
