#pragma once

#include "ember-index.h"

/* The user's corrections to what counts as their code, remembered for each application. They are
 * terms of the filter language, where one that keeps means "mine" and the last match wins.
 * All of it blocks. */

/* Call before @index is shared. Corrections that cannot be read are passed over. */
void ember_ownership_apply (EmberIndex *index);

/* With @function NULL, forgets all corrections for the application of @index. */
gboolean ember_ownership_correct (const EmberIndex *index,
                                  const EmberFunction *function,
                                  gboolean is_mine,
                                  GError **error);
