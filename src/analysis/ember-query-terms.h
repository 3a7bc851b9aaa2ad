#pragma once

#include "ember-profile.h"

/* A query as text in the filter language, and back. */

/* Narrows @query by the terms in @text: `time:` its range, `thread:` its threads, and the others
 * its filter. It does not block. A bad term changes nothing, and gives an EMBER_ERROR_USAGE. */
gboolean ember_query_add_terms (EmberQuery *query, const EmberTrace *trace, const char *text, GError **error);

/* Returns: (transfer full): the terms that give the range, threads and filter of @query. */
char *ember_query_dup_terms (const EmberTrace *trace, const EmberQuery *query);

/* Both of these block. */

/* Returns: how much more @profile would weigh with that term of its filter switched off. */
gint64 ember_profile_weigh_term (const EmberProfile *profile, guint term);

/* Returns: (transfer full) (nullable): a sentence naming the terms that have left @profile empty. */
char *ember_profile_blame_emptiness (const EmberProfile *profile);
