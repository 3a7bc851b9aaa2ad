#pragma once

#include <glib.h>

/* dotnet-counters spells the timestamps of its CSV in the culture of whoever ran it. */
typedef struct
{
  guint16 year;
  guint8 first; /* the month and the day, in the order of the text */
  guint8 second;
  gboolean is_month_first; /* for certain */
  gint32 second_of_day;    /* less the zone's offset, if there was one */
  guint32 microsecond;
} CountersTime;

gboolean counters_time_parse (const char *text, CountersTime *time);

/* Returns: whole seconds since 1970, or NAN if there is no such date. */
double counters_time_get_seconds (const CountersTime *time, gboolean is_day_first);
