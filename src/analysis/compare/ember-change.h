#pragma once

#include "ember-cost.h"
#include "ember-query.h"

/* How a cost differs between two sides, and whether that is more than noise.
 * The method is in help/reference/comparison.md. */

typedef enum
{
  EMBER_BASELINE,
  EMBER_CURRENT,
  EMBER_N_SIDES
} EmberSide;

typedef enum
{
  EMBER_PER_DEFAULT, /* per request where both sides hold requests, or else absolute */
  EMBER_PER_NONE,
  EMBER_PER_SECOND,
  EMBER_PER_SHARE,
  EMBER_PER_REQUEST,
  EMBER_PER_OPERATION,
} EmberPer;

/* How the costs of one side are brought to the common basis. */
typedef struct
{
  double divisor;
  double resolution;  /* the weight that one observation stands for, on average */
  gboolean is_summed; /* so that observations have to be reckoned from the weight */
} EmberScale;

typedef struct
{
  EmberPer per;
  EmberUnit unit;
  EmberScale sides[EMBER_N_SIDES];
  guint n_tests;
} EmberScales;

typedef struct
{
  double before;
  double after;
  gboolean is_significant;
  double margin; /* half of the 95% run-to-run interval of the difference; NaN with one run a side */
} EmberChange;

static inline double
ember_change_delta (const EmberChange *self)
{
  return self->after - self->before;
}

EmberChange ember_change_judge (const EmberScales *scales, EmberCost before, EmberCost after);

/* Gives @self its margin, and takes its significance away if the interval holds 0. Each array has
 * a double for each run. */
void ember_change_allow_for_runs (EmberChange *self, const GArray *before, const GArray *after);

/* Returns: from -2, much less, to 2, much more; 0 within noise. */
int ember_change_grade (const EmberChange *self);
