#include "picture/ember-review.h"

EmberReview *
ember_review_new (GFile *file, EmberTrace *trace, const EmberQuery *query)
{
  EmberReview review = { g_object_ref (file), ember_trace_ref (trace), ember_query_copy (query),
                         ember_notes_copy (NULL) };

  return g_atomic_rc_box_dup (sizeof review, &review);
}

EmberReview *
ember_review_ref (EmberReview *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
review_clear (gpointer data)
{
  EmberReview *self = data;

  ember_query_clear (&self->query);
  g_ptr_array_unref (self->notes);
  g_clear_pointer (&self->viewpoint, g_variant_unref);
  ember_baseline_unref (self->baseline);
  g_clear_pointer (&self->original, ember_trace_unref);
  ember_trace_unref (self->trace);
  g_object_unref (self->file);
}

void
ember_review_unref (EmberReview *self)
{
  g_atomic_rc_box_release_full (self, review_clear);
}

char *
ember_review_dup_name (const EmberReview *self)
{
  g_autofree char *name = g_file_get_basename (self->file);

  return g_filename_display_name (name);
}
