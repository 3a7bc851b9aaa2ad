#include "ember-format.h"

#include <glib/gi18n.h>
#include <math.h>

/* Three significant digits, which is more than sampling can vouch for. */
static int
decimals_for (double value)
{
  value = fabs (value);
  return value >= 99.95 || value == 0 ? 0 : value >= 9.995 ? 1 : 2;
}

char *
ember_format_duration (gint64 nanoseconds)
{
  double microseconds = (double) nanoseconds / 1e3;
  double milliseconds = (double) nanoseconds / 1e6;
  double seconds = (double) nanoseconds / 1e9;

  if (milliseconds >= 999.5)
    /* Translators: seconds. Digits are not grouped, so that a time can be typed back. */
    return g_strdup_printf (_ ("%.*f s"), decimals_for (seconds), seconds);
  if (microseconds >= 999.5 || nanoseconds == 0)
    /* Translators: milliseconds. */
    return g_strdup_printf (_ ("%.*f ms"), decimals_for (milliseconds), milliseconds);
  /* Translators: microseconds. */
  return g_strdup_printf (_ ("%.*f µs"), decimals_for (microseconds), microseconds);
}

char *
ember_format_count (gint64 count)
{
  return g_strdup_printf ("%'" G_GINT64_FORMAT, count);
}

char *
ember_format_value (EmberUnit unit, gint64 value)
{
  switch (unit)
    {
    case EMBER_UNIT_TIME:
      return ember_format_duration (value);
    case EMBER_UNIT_BYTES:
      return g_format_size (MAX (value, 0));
    default:
      return ember_format_count (value);
    }
}

char *
ember_format_share (double share)
{
  if (share > 0 && share < 0.0005)
    /* Translators: a percentage too small to show. */
    return g_strdup_printf (_ ("<%.1f%%"), 0.1);
  /* Translators: a percentage. */
  return g_strdup_printf (_ ("%.*f%%"), share >= 0.9995 || share == 0 ? 0 : 1, share * 100);
}

char *
ember_format_measure (double value, const char *unit)
{
  gboolean is_whole = value == floor (value);
  g_autofree char *number = fabs (value) < 1 && !is_whole
                                ? g_strdup_printf ("%.3g", value)
                                : g_strdup_printf ("%'.*f", is_whole ? 0 : decimals_for (value), value);

  if (g_str_has_prefix (unit, "bytes") && value >= 0 && value < (double) G_MAXINT64)
    {
      g_autofree char *size = g_format_size ((guint64) value);

      return g_strconcat (size, unit + strlen ("bytes"), NULL);
    }
  if (g_str_has_prefix (unit, "count"))
    return g_strconcat (number, unit + strlen ("count"), NULL);
  return g_strconcat (number, " ", unit, NULL);
}

char *
ember_format_time (gint64 time, gint64 resolution)
{
  int decimals = 0;

  for (gint64 step = EMBER_SECOND; step > MAX (resolution, 1); step /= 10)
    decimals++;
  return g_strdup_printf (_ ("%.*f s"), decimals, (double) time / 1e9);
}

char *
ember_format_range (EmberRange range)
{
  gint64 resolution = (range.to - range.from) / 20;
  g_autofree char *from = ember_format_time (range.from, resolution);
  g_autofree char *to = ember_format_time (range.to, resolution);
  g_autofree char *length = ember_format_duration (range.to - range.from);

  /* Translators: a range of time and its length, such as "1.20 s – 1.85 s (650 ms)". */
  return g_strdup_printf (_ ("%s – %s (%s)"), from, to, length);
}
