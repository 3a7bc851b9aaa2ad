#pragma once

#include "picture/ember-pins.h"
#include "picture/ember-review.h"

/* Paints the notes of @review that have a width in @places into @margin, each joined to its place
 * in @view by a line that crosses no word. Those that @margin has no room for are counted in
 * @n_left_out. Returns: the height that they took. */
double ember_paint_callouts (EmberPainter *painter,
                             EmberBox view,
                             EmberBox margin,
                             const EmberReview *review,
                             const EmberBox *places,
                             guint *n_left_out);

/* Paints the other notes, one beneath the other. Returns: their height. */
double ember_paint_placeless_notes (EmberPainter *painter,
                                    EmberBox box,
                                    const EmberReview *review,
                                    const EmberBox *places);
