#pragma once

#include "compare/ember-baseline.h"

typedef struct
{
  EmberProfile *profile;
  double divisor;
  guint32 *symbols; /* the comparison's id for each of the profile's */
} EmberComparedRun;

/* Two sides of one or more runs each, brought to one basis, one table of symbols and one tree.
 * Immutable, so threads may share it. */
typedef struct
{
  EmberBasis basis; /* with the default resolved */
  EmberScales scales;
  GArray *runs[EMBER_N_SIDES]; /* of EmberComparedRun */

  /* Each side's runs summed, with the other side's costs beside its own. The current side has the
   * symbol ids and the stacks of its first run, and can stand in for that run's profile. */
  EmberProfile *profiles[EMBER_N_SIDES];
} EmberComparison;

/* All three block, and return (transfer full), or NULL with the reason why the sides cannot be compared.
 * The arrays hold an EmberProfile of one shape for each run. */
EmberComparison *ember_comparison_new (GPtrArray *before, GPtrArray *after, EmberBasis basis, GError **error);
/* @other_runs is a nullable array of further EmberTrace for the current side. */
EmberComparison *
ember_compare (EmberProfile *current, GPtrArray *other_runs, const EmberBaseline *baseline, GError **error);
EmberComparison *ember_comparison_reshape (const EmberComparison *self, EmberShape shape);

EmberComparison *ember_comparison_ref (EmberComparison *self);
void ember_comparison_unref (EmberComparison *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberComparison, ember_comparison_unref)

static inline const EmberComparedRun *
ember_comparison_run (const EmberComparison *self, EmberSide side, guint run)
{
  return &g_array_index (self->runs[side], EmberComparedRun, run);
}

/* Returns: the mean length of a side's ranges. */
gint64 ember_comparison_get_duration (const EmberComparison *self, EmberSide side);

/* Returns: what @profile's costs are divided by, or 0 if it has nothing to divide by. */
double ember_basis_get_divisor (EmberBasis basis, EmberSide side, const EmberProfile *profile);

/* Sets the resolutions of @self from what each side weighs in all. */
void ember_scales_calibrate (EmberScales *self,
                             const EmberComparison *comparison,
                             const char *metric,
                             const EmberCost totals[EMBER_N_SIDES]);
