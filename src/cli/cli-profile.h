#pragma once

#include "cli-invocation.h"
#include "cli-json.h"
#include "ember-profile.h"

/* Prints what comes before the rows of a profile: its metric, unit and total, and any warnings.
 * Returns: (transfer full) (nullable): the open JSON object, if JSON was asked for. */
CliJson *cli_begin_profile (const CliInvocation *invocation, const EmberProfile *profile);

/* What --by takes: an EmberGrouping, or this. */
#define CLI_BY_OBJECT_TYPE EMBER_N_GROUPINGS

/* Returns: the grouping that --by names, or -1. */
int cli_choose_grouping (const char *name, GError **error);

/* Puts @grouping into the query of @invocation, which is open. */
gboolean cli_apply_grouping (CliInvocation *invocation, int grouping, GError **error);
