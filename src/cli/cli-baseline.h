#pragma once

#include "cli-invocation.h"
#include "compare/ember-comparison.h"

/* The flags that name a baseline. */
typedef struct
{
  GStrv paths;
  char *per;
  char *terms;
} CliBaseline;

/* Returns: (transfer full): @entries, followed by --baseline, --per and --baseline-filter. */
GOptionEntry *cli_baseline_add_options (CliBaseline *self, const GOptionEntry *entries);

/* Opens the files, of which there must be one, and prints their warnings. Without terms of its own,
 * the baseline has the range of @invocation, which is open. Returns: (transfer full) */
EmberBaseline *cli_baseline_open (const CliBaseline *self, const CliInvocation *invocation, GError **error);

/* Opens each of @paths, and prints its warnings. Returns: (transfer full): their traces. */
GPtrArray *cli_open_runs (const CliInvocation *invocation, GStrv paths, GError **error);

void cli_baseline_clear (CliBaseline *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CliBaseline, cli_baseline_clear)
