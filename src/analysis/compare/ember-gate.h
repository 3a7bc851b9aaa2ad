#pragma once

#include "compare/ember-budget.h"

/* Whether a comparison may pass. All of it blocks. */

typedef struct
{
  const char *rule; /* "fail-above" or "budget" */
  char *name;
  char *message;
} EmberBreach;

typedef struct
{
  GArray *breaches;   /* of EmberBreach */
  GPtrArray *remarks; /* sentences about limits that had nothing to measure */
} EmberGate;

EmberGate *ember_gate_new (void);
void ember_gate_free (EmberGate *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGate, ember_gate_free)

/* Finds where the total, or an own method with the foreign code that it calls, has risen
 * significantly by more than @share of the baseline's total. */
void ember_gate_check_rise (EmberGate *self, const EmberComparison *comparison, double share);

/* Fails if one of @limits, an array of EmberLimit, cannot be checked. */
gboolean ember_gate_check_budget (EmberGate *self,
                                  EmberComparison *comparison,
                                  const EmberScoreboard *scoreboard,
                                  const GArray *limits,
                                  GError **error);
