#include "counters/counters-table.h"

#include <glib/gi18n.h>
#include <math.h>

#include "counters/counters-time.h"
#include "dotnet/dotnet-units.h"
#include "ember-error.h"

typedef struct
{
  EmberCounter counter;
  double interval; /* in seconds, of a counter that reports increments; else 1 */
} Series;

typedef struct
{
  const Series *series;
  CountersTime time;
  double value;
} Row;

struct _CountersTable
{
  StacksDraft *draft;
  GRegex *name_pattern;
  GHashTable *series;
  GArray *rows;
  char *latest_timestamp;
  CountersTime latest_time;
};

CountersTable *
counters_table_new (StacksDraft *draft)
{
  CountersTable *self = g_new0 (CountersTable, 1);

  self->draft = draft;
  self->name_pattern =
      g_regex_new ("^(?<name>.*?)(?: \\((?<unit>[^()]*?)(?: ?/ (?<interval>[0-9.]+) sec)?\\))?"
                   "(?:\\[(?<tags>.*?)(?:[;,]?Percentile=(?<percentile>[0-9.]+))?\\])?$",
                   G_REGEX_DOTALL, 0, NULL);
  self->series = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));
  draft->facts->is_foreign = FALSE;
  return self;
}

void
counters_table_free (CountersTable *self)
{
  g_regex_unref (self->name_pattern);
  g_hash_table_unref (self->series);
  g_array_unref (self->rows);
  g_free (self->latest_timestamp);
  g_free (self);
}

static char *
fetch (const GMatchInfo *match, const char *group)
{
  char *text = g_match_info_matches (match) ? g_match_info_fetch_named (match, group) : NULL;

  return text != NULL ? text : g_strdup ("");
}

/* Names and units come out as they would from a nettrace. */
static Series *
series_new (CountersTable *self, const CountersReading *reading)
{
  EmberIndexWriter *writer = self->draft->writer;
  g_autoptr (GMatchInfo) match = NULL;
  gboolean fits = g_regex_match (self->name_pattern, reading->name, 0, &match);
  g_autofree char *instrument = fetch (match, "name");
  g_autofree char *unit = fetch (match, "unit");
  g_autofree char *interval = fetch (match, "interval");
  g_autofree char *tags = g_strdelimit (fetch (match, "tags"), ";", ',');
  g_autofree char *percentile = fetch (match, "percentile");
  g_autoptr (GString) name = g_string_new (fits ? instrument : reading->name);
  double seconds = g_ascii_strtod (interval, NULL);
  g_autofree char *our_unit = dotnet_spell_unit (unit, seconds > 0);
  Series *series = g_new0 (Series, 1);

  if (percentile[0] != '\0')
    g_string_append_printf (name, " p%s", percentile);
  if (tags[0] != '\0')
    g_string_append_printf (name, " [%s]", tags);
  series->counter.name = series->counter.label = ember_index_writer_keep (writer, name->str);
  series->counter.unit = ember_index_writer_keep (writer, our_unit);
  series->counter.source = ember_index_writer_keep (writer, reading->provider);
  series->interval = seconds > 0 ? seconds : 1;
  return series;
}

gboolean
counters_table_add (CountersTable *self, const CountersReading *reading, GError **error)
{
  g_autofree char *key = g_strconcat (reading->provider, "\n", reading->name, NULL);
  Series *series = g_hash_table_lookup (self->series, key);

  if (g_strcmp0 (reading->timestamp, self->latest_timestamp) != 0)
    {
      if (!counters_time_parse (reading->timestamp, &self->latest_time))
        {
          g_set_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                       _ ("“%.60s” is not a date with a time to the second, such as 2025-03-14 09:26:53"),
                       reading->timestamp);
          return FALSE;
        }
      g_free (self->latest_timestamp);
      self->latest_timestamp = g_strdup (reading->timestamp);
    }
  if (series == NULL)
    {
      series = series_new (self, reading);
      g_hash_table_insert (self->series, g_steal_pointer (&key), series);
    }
  g_array_append_vals (self->rows, &(Row){ series, self->latest_time, reading->value / series->interval }, 1);
  return TRUE;
}

/* Returns: the seconds from the first reading to the last, or INFINITY if a date is impossible. */
static double
measure (const CountersTable *self, gboolean is_day_first)
{
  double first = INFINITY;
  double last = -INFINITY;

  for (guint i = 0; i < self->rows->len; i++)
    {
      double seconds = counters_time_get_seconds (&g_array_index (self->rows, Row, i).time, is_day_first);

      if (isnan (seconds))
        return INFINITY;
      first = MIN (first, seconds);
      last = MAX (last, seconds);
    }
  return last - first;
}

gboolean
counters_table_write (CountersTable *self, GError **error)
{
  /* Only differences are kept, so the order of day and month matters only across midnight. There
   * the wrong one would put a gap of a month into a recording that has none. */
  gboolean is_day_first = measure (self, TRUE) < measure (self, FALSE);

  if (measure (self, is_day_first) == INFINITY)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                           _ ("Its dates are neither all day first nor all month first"));
      return FALSE;
    }
  for (guint i = 0; i < self->rows->len; i++)
    {
      const Row *row = &g_array_index (self->rows, Row, i);
      double microseconds =
          counters_time_get_seconds (&row->time, is_day_first) * G_USEC_PER_SEC + row->time.microsecond;

      stacks_draft_add_point (self->draft, &row->series->counter,
                              stacks_draft_scale (self->draft, microseconds, EMBER_MICROSECOND), row->value);
    }
  return TRUE;
}
