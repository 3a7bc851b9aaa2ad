#pragma once

#include "picture/ember-picture-options.h"
#include "picture/ember-review.h"

/* A review, made ready to be shown to others: as pictures, as Markdown or as a report, and redacted
 * unless the options say otherwise. It keeps its analyses from one call to the next. Threads may
 * share it, and take turns. All but the first three calls block. */
typedef struct _EmberExhibit EmberExhibit;

EmberExhibit *ember_exhibit_new (EmberReview *review);
EmberExhibit *ember_exhibit_ref (EmberExhibit *self);
void ember_exhibit_unref (EmberExhibit *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberExhibit, ember_exhibit_unref)

/* Returns: (transfer full): the content of a picture's file, or NULL with @error set. */
GBytes *ember_exhibit_draw (EmberExhibit *self,
                            const EmberPictureOptions *options,
                            GCancellable *cancellable,
                            GError **error);

/* Returns: (transfer full): the table that goes with that picture, its caption and the notes. */
GBytes *ember_exhibit_describe (EmberExhibit *self,
                                const EmberPictureOptions *options,
                                GCancellable *cancellable,
                                GError **error);

/* Writes Markdown, and its pictures beside it. Errors do not name @destination. */
gboolean ember_exhibit_write_report (EmberExhibit *self,
                                     const EmberPictureOptions *options,
                                     GFile *destination,
                                     GCancellable *cancellable,
                                     GError **error);
