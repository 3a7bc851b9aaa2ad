#pragma once

#include <glib.h>

/* Returns: (transfer full): our spelling of the @unit of a .NET counter, such as "bytes/s" for "By". */
char *dotnet_spell_unit (const char *unit, gboolean is_rate);
