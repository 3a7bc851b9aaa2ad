#pragma once

#include "compare/ember-scoreboard.h"

/* The limits in a budget file: see help/reference/comparison.md. */

typedef enum
{
  EMBER_BUDGET_NAMESPACE,
  EMBER_BUDGET_METHOD,
  EMBER_BUDGET_SCORECARD
} EmberBudgetSubject;

typedef enum
{
  EMBER_BOUND_MAX,
  EMBER_BOUND_MIN,
  EMBER_BOUND_REGRESSION
} EmberBound;

typedef struct
{
  EmberBudgetSubject subject;
  char *name;
  char *metric; /* nullable */
  EmberBound bound;
  char *text; /* the value as it was written */
  double value;
  EmberUnit unit;
  gboolean is_share; /* of the total or, for a regression, of the baseline; it then has no unit */
} EmberLimit;

/* Blocks. Returns: (transfer full): an array of EmberLimit, or NULL with the cause, without the file's name.
 */
GArray *ember_budget_load (GFile *file, GError **error);
