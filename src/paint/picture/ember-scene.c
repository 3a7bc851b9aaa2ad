#include "picture/ember-scene.h"

#include "ember-error.h"
#include "heap/ember-dominator-profile.h"
#include "heap/ember-heap-caveats.h"

EmberScene *
ember_scene_new (EmberReview *review, gboolean is_private)
{
  EmberScene *self = g_new0 (EmberScene, 1);
  g_autoptr (EmberProfile) profile = ember_profile_new (review->trace, &review->query);

  self->review = ember_review_ref (review);
  self->is_private = is_private;
  if (review->baseline != NULL)
    self->comparison = ember_compare (profile, NULL, review->baseline, &self->comparison_error);
  self->profile =
      ember_profile_ref (self->comparison != NULL ? self->comparison->profiles[EMBER_CURRENT] : profile);
  return self;
}

void
ember_scene_free (EmberScene *self)
{
  g_clear_pointer (&self->dominators, ember_profile_unref);
  g_clear_pointer (&self->retention, ember_retention_unref);
  g_clear_pointer (&self->heap_table, ember_heap_table_free);
  g_clear_pointer (&self->diagnosis, ember_diagnosis_free);
  g_clear_pointer (&self->lanes[EMBER_BASELINE], ember_lanes_free);
  g_clear_pointer (&self->lanes[EMBER_CURRENT], ember_lanes_free);
  g_clear_pointer (&self->own_comparison, ember_comparison_unref);
  g_clear_pointer (&self->own_profile, ember_profile_unref);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_clear_error (&self->comparison_error);
  ember_query_clear (&self->base_query);
  ember_profile_unref (self->profile);
  ember_review_unref (self->review);
  g_free (self->retained_type);
  g_free (self);
}

static EmberShape
own_shape (const EmberScene *self)
{
  EmberShape shape = self->review->query.shape;

  shape.frames = EMBER_FRAMES_MINE;
  return shape;
}

EmberComparison *
ember_scene_get_own_comparison (EmberScene *self)
{
  if (self->own_comparison == NULL && self->comparison != NULL)
    self->own_comparison = ember_comparison_reshape (self->comparison, own_shape (self));
  return self->own_comparison;
}

EmberProfile *
ember_scene_get_own_profile (EmberScene *self)
{
  if (self->comparison != NULL)
    return ember_scene_get_own_comparison (self)->profiles[EMBER_CURRENT];
  if (self->own_profile == NULL)
    self->own_profile = ember_profile_reshape (self->profile, own_shape (self));
  return self->own_profile;
}

const EmberLanes *
ember_scene_get_lanes (EmberScene *self, EmberSide side, const EmberQuery **query)
{
  const EmberReview *review = self->review;
  EmberTrace *trace = side == EMBER_CURRENT ? review->trace : ember_baseline_get_trace (review->baseline);

  *query = side == EMBER_CURRENT ? &review->query : &self->base_query;
  if (self->lanes[side] == NULL && trace != NULL && !trace->index->facts.is_untimed &&
      (side == EMBER_CURRENT || ember_query_translate (&review->query, review->trace, trace,
                                                       review->baseline->terms, &self->base_query, NULL)))
    self->lanes[side] = ember_lanes_new_for_query (trace, *query);
  return self->lanes[side];
}

const EmberDiagnosis *
ember_scene_get_diagnosis (EmberScene *self)
{
  if (self->diagnosis == NULL)
    self->diagnosis = ember_diagnosis_new (
        self->review->trace, ember_baseline_get_trace (self->review->baseline), &self->review->query, NULL);
  return self->diagnosis;
}

const EmberHeapTable *
ember_scene_get_heap_table (EmberScene *self, GCancellable *cancellable, GError **error)
{
  EmberTrace *trace = self->review->trace;
  EmberTrace *baseline = ember_baseline_get_trace (self->review->baseline);
  g_auto (EmberHeapSide) side = ember_heap_side_new (trace, -1);
  g_auto (EmberHeapSide) base = baseline != NULL
                                    ? ember_heap_side_new (baseline, -1)
                                    : ember_heap_side_new (trace->index->heaps->len > 1 ? trace : NULL, 0);
  EmberHeapTableOptions options = { .sort = base.snapshot != NULL ? EMBER_HEAP_SORT_CHANGE
                                                                  : EMBER_HEAP_SORT_RETAINED,
                                    .query = &self->review->query };

  if (side.snapshot == NULL)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, ember_heap_get_absence ());
  else if (self->heap_table == NULL && ember_heap_side_analyse (&side, cancellable, error) &&
           ember_heap_side_analyse (&base, cancellable, error))
    self->heap_table = ember_heap_table_new (&side, &base, &options);
  return self->heap_table;
}

const EmberRetention *
ember_scene_get_retention (EmberScene *self, const char *type, GCancellable *cancellable, GError **error)
{
  if (self->retention != NULL && g_strcmp0 (type, self->retained_type) == 0)
    return self->retention;
  g_clear_pointer (&self->retention, ember_retention_unref);
  g_free (self->retained_type);
  self->retained_type = g_strdup (type);
  self->retention = ember_retention_new_for_trace (
      self->review->trace, ember_baseline_get_trace (self->review->baseline), type, cancellable, error);
  return self->retention;
}

EmberProfile *
ember_scene_get_dominators (EmberScene *self, GCancellable *cancellable, GError **error)
{
  if (self->dominators == NULL && ember_scene_get_heap_table (self, cancellable, error) != NULL)
    self->dominators = ember_dominator_profile_new (self->heap_table->side.heap, error);
  return self->dominators;
}
