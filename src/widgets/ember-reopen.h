#pragma once

#include "ember-pane.h"

/* Both replace the tab of @pane with one that has the same page, metric, shape and filter. */

/* Reads its files again, for what has changed in how they are understood. */
void ember_pane_reopen (EmberPane *pane);

/* Makes the baseline, which must be one run, the current side and the reverse. */
void ember_pane_swap_sides (EmberPane *pane);

/* Returns: (transfer full): @basis as ember_basis_parse() reads it, or an empty string for the default. */
char *ember_basis_dup_text (EmberBasis basis);
