#pragma once

#include "ember-query.h"

/* Numbers for people, in their locale and always with a unit. All results are (transfer full). */

char *ember_format_duration (gint64 nanoseconds);
char *ember_format_count (gint64 count);
char *ember_format_value (EmberUnit unit, gint64 value);
char *ember_format_share (double share);
/* A counter's value, whose unit is whatever its source calls it. */
char *ember_format_measure (double value, const char *unit);

/* A time in the trace, with enough digits to tell it from one that is @resolution away. */
char *ember_format_time (gint64 time, gint64 resolution);
char *ember_format_range (EmberRange range);
