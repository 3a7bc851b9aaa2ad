#pragma once

#include "picture/ember-review.h"

/* Adds the note that --note gives as SUBJECT=TEXT. Fails with EMBER_ERROR_USAGE. */
gboolean cli_review_add_note (EmberReview *review, const char *argument, GError **error);
