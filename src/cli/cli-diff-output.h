#pragma once

#include "cli-invocation.h"
#include "compare/ember-change-list.h"
#include "compare/ember-gate.h"

/* All that `diff` has found out about two profiles. */
typedef struct
{
  const EmberComparison *comparison;
  const char *baseline_label;
  const GArray *rows; /* of EmberChangeRow */
  gboolean is_by_object_type;
  EmberChange total;
  EmberScoreboard scoreboard;
  const EmberGate *gate; /* NULL if none was asked for */
} CliDiff;

/* As JSON, CSV or tables for people. */
void cli_diff_print (const CliDiff *self, const CliInvocation *invocation);
void cli_diff_print_markdown (const CliDiff *self, const CliInvocation *invocation);
