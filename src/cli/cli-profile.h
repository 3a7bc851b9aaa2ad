#pragma once

#include "cli-invocation.h"
#include "cli-json.h"
#include "ember-profile.h"

/* Prints what comes before the rows of a profile: its metric, unit and total, and any warnings.
 * Returns: (transfer full) (nullable): the open JSON object, if JSON was asked for. */
CliJson *cli_begin_profile (const CliInvocation *invocation, const EmberProfile *profile);
