#pragma once

#include "ember-overview.h"

typedef struct
{
  EmberHotSpot method; /* its own cost includes the foreign code that it calls */
  guint32 callee;      /* the symbol of the foreign call that has most of that, or 0 */
  gint64 callee_weight;
} EmberOwnMethod;

typedef struct
{
  const EmberHeapType *type;
  gint64 retained;
} EmberRetainer;

/* The first answer to "what is slow?". */
typedef struct
{
  EmberProfile *profile; /* of the user's own frames */
  GArray *own_methods;   /* of EmberOwnMethod, the costliest few */
  GArray *hot_path;      /* of EmberHotSpot, from the outermost own frame */
  EmberScorecard scorecard;
  GArray *figures; /* of EmberOverviewLine: the scorecard, or the counters of a trace that has only those */
  gboolean has_counter_figures;
  const EmberHeapSnapshot *snapshot; /* the last; nullable */
  GArray *heap_types;                /* of EmberRetainer, the largest few */
} EmberSummary;

/* Blocks; call from any thread. */
EmberSummary *ember_summary_new (const EmberProfile *profile);
void ember_summary_free (EmberSummary *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSummary, ember_summary_free)
