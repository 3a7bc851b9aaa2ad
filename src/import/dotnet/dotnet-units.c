#include "dotnet/dotnet-units.h"

static const struct
{
  const char *spelling;
  const char *unit;
} units[] = {
  { "", "count" }, { "Count", "count" }, { "B", "bytes" }, { "By", "bytes" }, { "1", "ratio" },
};

char *
dotnet_spell_unit (const char *unit, gboolean is_rate)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (unit, units[i].spelling))
      unit = units[i].unit;

  /* OpenTelemetry puts what is counted in braces. */
  return g_strconcat (unit[0] == '{' ? "count" : unit, is_rate ? "/s" : "", NULL);
}
