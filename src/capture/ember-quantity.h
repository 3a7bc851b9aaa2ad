#pragma once

#include <glib.h>

/* Reads a number and its suffix, such as "80%", "1.5GB", "250ms" or "40/s", in any locale and
 * letter case, as so many of @unit. That is a gauge's unit, or "s"; a bare number is in it already.
 * Returns: FALSE if it is negative, not a number, or of another kind. */
gboolean ember_parse_quantity (const char *text, const char *unit, double *value);
