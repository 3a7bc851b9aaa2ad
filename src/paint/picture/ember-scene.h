#pragma once

#include "compare/ember-comparison.h"
#include "ember-lanes.h"
#include "findings/ember-diagnosis.h"
#include "heap/ember-retention.h"
#include "picture/ember-review.h"

/* The analyses of a review that pictures and reports draw on, each made once. All of it blocks;
 * for one thread at a time. */
typedef struct
{
  EmberReview *review;
  gboolean is_private; /* paths are to be cut out of the caption */

  EmberProfile *profile;       /* with a comparison, its current side */
  EmberComparison *comparison; /* nullable */
  GError *comparison_error;    /* why there is a baseline and no comparison */

  /*< private >*/
  EmberProfile *own_profile;
  EmberComparison *own_comparison;
  EmberLanes *lanes[EMBER_N_SIDES];
  EmberQuery base_query;
  EmberDiagnosis *diagnosis;
  EmberHeapTable *heap_table;
  EmberRetention *retention;
  char *retained_type;
  EmberProfile *dominators;
} EmberScene;

EmberScene *ember_scene_new (EmberReview *review, gboolean is_private);
void ember_scene_free (EmberScene *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberScene, ember_scene_free)

/* All that is returned here is (transfer none). */

/* The user's own methods, each charged with the foreign code that it calls. The second is nullable. */
EmberProfile *ember_scene_get_own_profile (EmberScene *self);
EmberComparison *ember_scene_get_own_comparison (EmberScene *self);

/* Returns: (nullable): the lanes of a side, with its query in @query. */
const EmberLanes *ember_scene_get_lanes (EmberScene *self, EmberSide side, const EmberQuery **query);
const EmberDiagnosis *ember_scene_get_diagnosis (EmberScene *self);

/* These fail without a heap snapshot. @type is NULL for the suspect. */
const EmberHeapTable *
ember_scene_get_heap_table (EmberScene *self, GCancellable *cancellable, GError **error);
const EmberRetention *
ember_scene_get_retention (EmberScene *self, const char *type, GCancellable *cancellable, GError **error);
EmberProfile *ember_scene_get_dominators (EmberScene *self, GCancellable *cancellable, GError **error);
