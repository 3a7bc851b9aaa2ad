#include "ember-quantity.h"

#include <math.h>
#include <string.h>

static const struct
{
  const char *unit;
  const char *suffix;
  double factor;
} suffixes[] = {
  { "%", "%", 1 },
  { "ms", "us", 1e-3 },
  { "ms", "ms", 1 },
  { "ms", "s", 1e3 },
  { "s", "ms", 1e-3 },
  { "s", "s", 1 },
  { "s", "m", 60 },
  { "s", "min", 60 },
  { "s", "h", 3600 },
  { "bytes", "b", 1 },
  { "bytes", "k", 1e3 },
  { "bytes", "kb", 1e3 },
  { "bytes", "kib", 1 << 10 },
  { "bytes", "m", 1e6 },
  { "bytes", "mb", 1e6 },
  { "bytes", "mib", 1 << 20 },
  { "bytes", "g", 1e9 },
  { "bytes", "gb", 1e9 },
  { "bytes", "gib", 1 << 30 },
};

static char *
strip_rate (const char *text)
{
  char *lower = g_strstrip (g_ascii_strdown (text, -1));

  if (g_str_has_suffix (lower, "/s"))
    lower[strlen (lower) - strlen ("/s")] = '\0';
  return lower;
}

gboolean
ember_parse_quantity (const char *text, const char *unit, double *value)
{
  char *end;
  double number = g_strtod (text, &end); /* the locale's decimal mark, or a point */
  g_autofree char *suffix = strip_rate (end);
  g_autofree char *base = strip_rate (unit);
  double factor = suffix[0] == '\0' ? 1 : NAN;

  for (gsize i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (g_str_equal (suffixes[i].unit, base) && g_str_equal (suffixes[i].suffix, suffix))
      factor = suffixes[i].factor;
  *value = number * factor;
  return end > text && isfinite (*value) && *value >= 0 &&
         (strchr (end, '/') == NULL || strchr (unit, '/') != NULL);
}
