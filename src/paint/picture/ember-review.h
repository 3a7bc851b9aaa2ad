#pragma once

#include "compare/ember-baseline.h"
#include "ember-note.h"

/* All that a picture, a report or a bundle is made from. Fill one in, and then leave it alone, so
 * that threads may share it. It owns all of its members. */
typedef struct
{
  GFile *file;
  EmberTrace *trace;
  EmberQuery query;
  GPtrArray *notes;    /* of EmberNote */
  GVariant *viewpoint; /* see ember-viewpoint.h; nullable, as are the next two */
  EmberBaseline *baseline;
  EmberTrace *original; /* that @trace is a redacted copy of, and the query's filter still reads */
} EmberReview;

/* Returns: (transfer full): a review without notes, viewpoint or baseline. */
EmberReview *ember_review_new (GFile *file, EmberTrace *trace, const EmberQuery *query);
EmberReview *ember_review_ref (EmberReview *self);
void ember_review_unref (EmberReview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberReview, ember_review_unref)

/* Returns: (transfer full): the file's name, without its folder. */
char *ember_review_dup_name (const EmberReview *self);
