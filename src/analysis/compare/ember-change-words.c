#include "compare/ember-change-words.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-format.h"

#define DURATION_TOLERANCE 0.1

char *
ember_format_scaled (EmberUnit unit, EmberPer per, double value)
{
  if (isnan (value))
    return g_strdup (_ ("not recorded"));
  if (per == EMBER_PER_SHARE)
    return ember_format_share (value);
  if (unit == EMBER_UNIT_COUNT && value < 100 && value != round (value))
    return g_strdup_printf ("%.3g", value);
  return ember_format_value (unit, llround (MIN (value, (double) G_MAXINT64 / 2)));
}

static const char *
sign_of (double delta)
{
  return delta > 0 ? "+" : delta < 0 ? "−" : "";
}

char *
ember_format_delta (EmberUnit unit, EmberPer per, const EmberChange *change)
{
  double delta = ember_change_delta (change);
  g_autofree char *size = ember_format_scaled (unit, per, fabs (delta));
  g_autofree char *margin = ember_format_scaled (unit, per, change->margin);

  if (isnan (delta))
    return g_strdup ("");
  return g_strconcat (sign_of (delta), size, isnan (change->margin) ? NULL : " ± ", margin, NULL);
}

char *
ember_format_ratio (const EmberChange *change)
{
  double delta = ember_change_delta (change);
  double percent = 100 * fabs (delta) / change->before;

  if (isnan (delta) || delta == 0)
    return g_strdup ("");
  /* Translators: these two stand in place of a percentage, for a cost that only one side has. */
  if (change->before == 0)
    return g_strdup (_ ("new"));
  if (change->after == 0)
    return g_strdup (_ ("gone"));
  /* Translators: a sign and a percentage. */
  return g_strdup_printf (_ ("%s%'.*f%%"), sign_of (delta),
                          percent < 10 || (percent > 99.5 && percent < 100) ? 1 : 0, percent);
}

GStrv
ember_change_dup_columns (EmberUnit unit, EmberPer per, const EmberChange *change)
{
  char *columns[] = { ember_format_scaled (unit, per, change->before),
                      ember_format_scaled (unit, per, change->after), ember_format_delta (unit, per, change),
                      ember_format_ratio (change), NULL };

  return g_memdup2 (columns, sizeof columns);
}

const char *
ember_change_get_verdict (const EmberChange *change)
{
  /* Translators: these three say how a cost compares with the baseline. */
  return !change->is_significant ? _ ("noise") : change->after > change->before ? _ ("more") : _ ("less");
}

char *
ember_change_describe (EmberUnit unit, EmberPer per, const EmberChange *change)
{
  g_auto (GStrv) parts = ember_change_dup_columns (unit, per, change);

  return parts[3][0] != '\0' ? g_strdup_printf ("%s → %s (%s, %s)", parts[0], parts[1], parts[2], parts[3])
                             : g_strdup_printf ("%s → %s", parts[0], parts[1]);
}

const char *
ember_change_get_caveat (const EmberChange *change)
{
  if (!change->is_significant)
    return _ ("Within noise.");
  return isnan (change->margin) ? _ ("More than sampling noise. How much runs vary is not allowed for.")
                                : _ ("More than sampling noise, and than the runs vary.");
}

const char *
ember_per_get_label (EmberPer per)
{
  static const char *const labels[] = { N_ ("Absolute"), N_ ("Absolute"),    N_ ("Per Second"),
                                        N_ ("Share"),    N_ ("Per Request"), N_ ("Per Operation") };

  return _ (labels[per]);
}

static char *
format_divisor (const EmberComparison *comparison, EmberSide side)
{
  EmberPer per = comparison->basis.per;

  if (per == EMBER_PER_SECOND)
    return ember_format_duration (ember_comparison_get_duration (comparison, side) *
                                  comparison->runs[side]->len);
  return ember_format_scaled (per == EMBER_PER_SHARE ? comparison->scales.unit : EMBER_UNIT_COUNT,
                              EMBER_PER_NONE, comparison->scales.sides[side].divisor);
}

char *
ember_comparison_dup_basis (const EmberComparison *comparison)
{
  g_autofree char *before = format_divisor (comparison, EMBER_BASELINE);
  g_autofree char *after = format_divisor (comparison, EMBER_CURRENT);

  switch (comparison->basis.per)
    {
    case EMBER_PER_SECOND:
      return g_strdup_printf (_ ("Costs are per second, of %s in the baseline and %s now."), before, after);
    case EMBER_PER_SHARE:
      return g_strdup_printf (_ ("Costs are shares, of %s in the baseline and %s now."), before, after);
    case EMBER_PER_REQUEST:
      return g_strdup_printf (_ ("Costs are per request, of %s in the baseline and %s now."), before, after);
    case EMBER_PER_OPERATION:
      return g_strdup_printf (_ ("Costs are per operation, of %s in the baseline and %s now."), before,
                              after);
    default:
      return g_strdup (comparison->runs[EMBER_BASELINE]->len + comparison->runs[EMBER_CURRENT]->len > 2
                           ? _ ("Costs are absolute, as the mean of each side’s runs.")
                           : _ ("Costs are absolute."));
    }
}

char *
ember_comparison_dup_imbalance (const EmberComparison *comparison)
{
  gint64 first = ember_comparison_get_duration (comparison, EMBER_BASELINE);
  gint64 second = ember_comparison_get_duration (comparison, EMBER_CURRENT);
  g_autofree char *before = ember_format_duration (first);
  g_autofree char *after = ember_format_duration (second);

  if (comparison->basis.per != EMBER_PER_NONE || MIN (first, second) == 0 ||
      (double) ABS (second - first) <= DURATION_TOLERANCE * (double) first)
    return NULL;
  return g_strdup_printf (
      _ ("The baseline lasts %s and this %s. Unless both did the same work, choose another basis."), before,
      after);
}
