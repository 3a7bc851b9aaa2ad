#pragma once

#include "cli-baseline.h"
#include "picture/ember-review.h"

/* All of these are for an invocation that is open. */

/* Returns: (transfer full): the trace with its saved notes and, unless flags name others, the selection
 * and the baseline of a bundle; or NULL with @error set. */
EmberReview *cli_review_new (const CliInvocation *invocation, const CliBaseline *baseline, GError **error);

/* Two of the formats of `export`. Errors name @output. */
gboolean cli_export_ember (const CliInvocation *invocation,
                           const CliBaseline *baseline,
                           gboolean redacts,
                           const char *output,
                           GError **error);
gboolean
cli_export_nettrace (const CliInvocation *invocation, gboolean redacts, const char *output, GError **error);

/* Puts the name of @output in front of @error, unless @has_succeeded. Returns: @has_succeeded. */
gboolean cli_blame_output (gboolean has_succeeded, const char *output, GError **error);
