#pragma once

#include "ember-checkpoints.h"
#include "ember-states.h"
#include "ember-tree-cache.h"
#include "heap/ember-heap.h"

/* An index, and what follows from it whatever the query. Immutable, so threads may share it. */
typedef struct
{
  EmberIndex *index;
  GPtrArray *metrics;                /* of EmberSeries, the default first */
  GArray *spans[EMBER_N_SPAN_KINDS]; /* the index's, less idle waits, plus inferred file IO */
  const EmberSeries *thread_samples; /* the metric "wall", or else "cpu"; nullable */
  guint8 *states;                    /* an EmberState for each of those */

  EmberHeapCache *heaps; /* the analyses of the index's snapshots */

  /*< private >*/
  GPtrArray *derived_metrics;
  GPtrArray *derived_strings;
  EmberTreeCache *trees;
  EmberCheckpoints *checkpoints;
} EmberTrace;

/* Blocks; call from any thread. Takes over @index. */
EmberTrace *ember_trace_new (EmberIndex *index);
EmberTrace *ember_trace_ref (EmberTrace *self);
void ember_trace_unref (EmberTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTrace, ember_trace_unref)

/* Returns: (transfer none) (nullable): the samples of that metric, if it was recorded. */
const EmberSeries *ember_trace_find_metric (const EmberTrace *self, const char *name);

/* Returns: an interned string: the metric that @query names, or else the default. */
const char *ember_trace_get_metric_name (const EmberTrace *self, const EmberQuery *query);

/* The first call for a shape builds it, and blocks meanwhile. No filter applies to it.
 * Returns: (transfer none) */
const EmberCallTree *ember_trace_get_tree (EmberTrace *self, EmberShape shape);

/* Returns: the text of a span's name, group or fields. */
const char *ember_trace_get_string (const EmberTrace *self, guint32 id);

/* Returns: whether having no spans of @kind means that none happened. */
gboolean ember_trace_has_recorded (const EmberTrace *self, EmberSpanKind kind);

/* Returns: whether it has a heap snapshot, and no stacks to weigh. */
gboolean ember_trace_is_only_heap (const EmberTrace *self);

guint ember_trace_count_counters (const EmberTrace *self, EmberCounterKind kind);

/* Returns: @range, cut down to the time that the trace covers. */
EmberRange ember_trace_clamp (const EmberTrace *self, EmberRange range);

/* Returns: (transfer full): such as "Pool worker 4121". */
char *ember_trace_dup_thread_label (const EmberTrace *self, guint32 thread);
