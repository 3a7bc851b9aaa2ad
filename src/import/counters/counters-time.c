#include "counters/counters-time.h"

#include <math.h>
#include <string.h>

#define N_NUMBERS 6
#define SECONDS_PER_DAY 86400
#define JULIAN_DAY_OF_1970 719163

static const char *const mornings[] = {
  "am", "a.m", "a. m", "a.\u00a0m", "上午", "午前", "오전", "π.μ", NULL
};
static const char *const afternoons[] = { "pm",   "p.m",  "p. m", "p.\u00a0m", "下午",
                                          "午後", "오후", "μ.μ",  NULL };

static gboolean
has_any (const char *text, const char *const *words)
{
  while (*words != NULL && strcasestr (text, *words) == NULL)
    words++;
  return *words != NULL;
}

static gboolean
parse_iso (const char *text, CountersTime *time)
{
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) parsed = g_date_time_new_from_iso8601 (text, utc);

  if (parsed == NULL)
    return FALSE;
  *time = (CountersTime){
    g_date_time_get_year (parsed),
    g_date_time_get_month (parsed),
    g_date_time_get_day_of_month (parsed),
    TRUE,
    (g_date_time_get_hour (parsed) * 60 + g_date_time_get_minute (parsed)) * 60 +
        g_date_time_get_second (parsed) - (gint32) (g_date_time_get_utc_offset (parsed) / G_TIME_SPAN_SECOND),
    g_date_time_get_microsecond (parsed),
  };
  return TRUE;
}

/* Whatever stands between them, the numbers are three for the date and then three for the time. */
gboolean
counters_time_parse (const char *text, CountersTime *time)
{
  guint numbers[N_NUMBERS];
  char *rest = (char *) text;
  guint hour;

  if (parse_iso (text, time))
    return TRUE;
  for (guint i = 0; i < N_NUMBERS; i++)
    {
      guint64 number;

      rest += strcspn (rest, "0123456789");
      if (*rest == '\0' || (number = g_ascii_strtoull (rest, &rest, 10)) > 9999)
        return FALSE;
      numbers[i] = number;
    }

  hour = has_any (text, afternoons) ? numbers[3] % 12 + 12
         : has_any (text, mornings) ? numbers[3] % 12
                                    : numbers[3];
  if (numbers[0] > 31)
    *time = (CountersTime){ numbers[0], numbers[1], numbers[2], TRUE };
  else
    *time = (CountersTime){ numbers[2] + (numbers[2] < 100 ? 2000 : 0), numbers[0], numbers[1] };
  time->second_of_day = (gint32) ((hour * 60 + numbers[4]) * 60 + numbers[5]);
  time->microsecond =
      rest[0] == '.' ? (guint32) fmin (g_ascii_strtod (rest, NULL) * G_USEC_PER_SEC, G_USEC_PER_SEC) : 0;
  return numbers[1] <= 31 && MIN (numbers[0], numbers[2]) <= 31 && hour < 24 && numbers[4] < 60 &&
         numbers[5] <= 60;
}

double
counters_time_get_seconds (const CountersTime *time, gboolean is_day_first)
{
  gboolean swaps = is_day_first && !time->is_month_first;
  GDateMonth month = swaps ? time->second : time->first;
  GDateDay day = swaps ? time->first : time->second;
  GDate date = { 0 };

  if (!g_date_valid_dmy (day, month, time->year))
    return NAN;
  g_date_set_dmy (&date, day, month, time->year);
  return ((double) g_date_get_julian (&date) - JULIAN_DAY_OF_1970) * SECONDS_PER_DAY + time->second_of_day;
}
