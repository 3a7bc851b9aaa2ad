#include "compare/ember-change.h"

#include <math.h>

/* The chance that any of the methods compared is flagged by sampling noise alone. */
#define FALSE_ALARM_RATE 0.01
/* With enough samples any difference is more than chance, but two runs never agree this closely. */
#define SMALLEST_CHANGE 0.05
#define LARGE_RATIO 2

static double
count_observations (const EmberScale *scale, EmberCost cost)
{
  return scale->is_summed ? (double) cost.weight / scale->resolution : (double) cost.samples;
}

static double
deviance (double observed, double expected)
{
  return observed > 0 ? 2 * observed * log (observed / expected) : 0;
}

/* Were the cost the same, each observation would fall on a side in proportion to how closely that
 * side was watched. This is the likelihood-ratio test of that split, corrected for continuity. */
static gboolean
differs_by_count (const EmberScales *scales, EmberCost before, EmberCost after, gboolean has_risen)
{
  const EmberScale *sides = scales->sides;
  double exposure_before = sides[EMBER_BASELINE].divisor / sides[EMBER_BASELINE].resolution;
  double exposure_after = sides[EMBER_CURRENT].divisor / sides[EMBER_CURRENT].resolution;
  double observed = count_observations (&sides[EMBER_CURRENT], after);
  double all = observed + count_observations (&sides[EMBER_BASELINE], before);
  double expected = all * exposure_after / (exposure_before + exposure_after);
  double statistic;

  observed += has_risen ? -0.5 : 0.5;
  if (has_risen ? observed <= expected : observed >= expected)
    return FALSE;
  statistic = deviance (observed, expected) + deviance (all - observed, all - expected);
  return erfc (sqrt (statistic / 2)) < FALSE_ALARM_RATE / MAX (scales->n_tests, 1);
}

EmberChange
ember_change_judge (const EmberScales *scales, EmberCost before, EmberCost after)
{
  EmberChange change = { (double) before.weight / scales->sides[EMBER_BASELINE].divisor,
                         (double) after.weight / scales->sides[EMBER_CURRENT].divisor, FALSE, NAN };

  change.is_significant = fabs (ember_change_delta (&change)) > SMALLEST_CHANGE * change.before &&
                          differs_by_count (scales, before, after, change.after > change.before);
  return change;
}

static double
variance_of (const GArray *values)
{
  double mean = 0;
  double squares = 0;

  for (guint i = 0; i < values->len; i++)
    mean += g_array_index (values, double, i) / values->len;
  for (guint i = 0; i < values->len; i++)
    squares += pow (g_array_index (values, double, i) - mean, 2);
  return squares / (values->len - 1);
}

/* Student's t at 97.5%. Rounding the degrees of freedom down errs on the wide side. */
static double
student_quantile (double degrees)
{
  static const double quantiles[] = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262 };
  gsize whole = (gsize) MAX (degrees + 1e-9, 1);

  return whole <= G_N_ELEMENTS (quantiles) ? quantiles[whole - 1] : 1.96 + 2.7 / degrees;
}

/* Welch's interval. A side with one run is taken to vary as the other does. */
static double
find_margin (const GArray *before, const GArray *after)
{
  double first = variance_of (before->len > 1 ? before : after) / before->len;
  double second = variance_of (after->len > 1 ? after : before) / after->len;
  double degrees = MAX (before->len, after->len) - 1;

  if (before->len > 1 && after->len > 1 && first + second > 0)
    degrees =
        pow (first + second, 2) / (first * first / (before->len - 1) + second * second / (after->len - 1));
  return student_quantile (degrees) * sqrt (first + second);
}

void
ember_change_allow_for_runs (EmberChange *self, const GArray *before, const GArray *after)
{
  if (before->len < 2 && after->len < 2)
    return;
  self->margin = find_margin (before, after);
  self->is_significant &= fabs (ember_change_delta (self)) > self->margin;
}

int
ember_change_grade (const EmberChange *self)
{
  int size = MAX (self->before, self->after) >= LARGE_RATIO * MIN (self->before, self->after) ? 2 : 1;

  if (!self->is_significant)
    return 0;
  return self->after > self->before ? size : -size;
}
