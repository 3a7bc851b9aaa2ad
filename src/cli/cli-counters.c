#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-json.h"
#include "cli-table.h"
#include "ember-vocabulary.h"

typedef struct
{
  const EmberCounter *counter;
  const EmberPoint *points;
  gsize n_points;
} Series;

static GArray *
select_series (const CliInvocation *invocation, const char *pattern)
{
  const EmberIndex *index = invocation->trace->index;
  GArray *selected = g_array_new (FALSE, FALSE, sizeof (Series));

  for (guint32 id = 1; id < index->counters->len && selected->len < invocation->limit; id++)
    {
      const EmberCounter *counter = ember_index_counter (index, id);
      const EmberPoint *points = (const EmberPoint *) counter->points->data;
      gsize first =
          ember_find_time (points, counter->points->len, sizeof *points, invocation->query.range.from);
      gsize end = ember_find_time (points, counter->points->len, sizeof *points, invocation->query.range.to);

      if (first < end && (pattern == NULL || g_pattern_match_simple (pattern, counter->name)))
        g_array_append_vals (selected, &(Series){ counter, points + first, end - first }, 1);
    }
  return selected;
}

static void
print_json (const GArray *selected)
{
  g_autoptr (CliJson) json = cli_json_begin ();

  cli_json_open_array (json, "series");
  for (guint i = 0; i < selected->len; i++)
    {
      const Series *series = &g_array_index (selected, Series, i);

      cli_json_open_object (json, NULL);
      cli_json_text (json, "name", series->counter->name);
      cli_json_text (json, "label", series->counter->label);
      cli_json_text (json, "source", series->counter->source);
      cli_json_text (json, "unit", series->counter->unit);
      cli_json_open_array (json, "points");
      for (gsize j = 0; j < series->n_points; j++)
        {
          cli_json_open_array (json, NULL);
          cli_json_figure (json, NULL, TRUE, EMBER_UNIT_TIME, series->points[j].time);
          cli_json_double (json, NULL, series->points[j].value);
          cli_json_close (json);
        }
      cli_json_close (json);
      cli_json_close (json);
    }
}

static void
print_csv (const GArray *selected)
{
  static const CliColumn columns[] = {
    { "name" }, { "source" }, { "unit" }, { "time_ms", NULL, TRUE }, { "value", NULL, TRUE }, { NULL }
  };
  g_autoptr (CliTable) table = cli_table_begin (CLI_CSV, columns, NULL, NULL);

  for (guint i = 0; i < selected->len; i++)
    {
      const Series *series = &g_array_index (selected, Series, i);

      for (gsize j = 0; j < series->n_points; j++)
        {
          cli_table_text (table, series->counter->name);
          cli_table_text (table, series->counter->source);
          cli_table_text (table, series->counter->unit);
          cli_table_time (table, series->points[j].time);
          cli_table_measure (table, series->points[j].value, series->counter->unit);
        }
    }
}

static void
print_extremes (const GArray *selected)
{
  static const CliColumn columns[] = {
    { NULL, N_ ("Points"), TRUE },
    { NULL, N_ ("Lowest"), TRUE },
    { NULL, N_ ("Highest"), TRUE },
    { NULL, N_ ("Last"), TRUE },
    { NULL, N_ ("Name") },
    { NULL, N_ ("Source") },
    { NULL },
  };
  g_autoptr (CliTable) table = cli_table_begin (CLI_FOR_PEOPLE, columns, NULL, NULL);

  for (guint i = 0; i < selected->len; i++)
    {
      const Series *series = &g_array_index (selected, Series, i);
      double lowest = G_MAXDOUBLE;
      double highest = -G_MAXDOUBLE;

      for (gsize j = 0; j < series->n_points; j++)
        {
          lowest = MIN (lowest, series->points[j].value);
          highest = MAX (highest, series->points[j].value);
        }
      cli_table_count (table, (gint64) series->n_points);
      cli_table_measure (table, lowest, series->counter->unit);
      cli_table_measure (table, highest, series->counter->unit);
      cli_table_measure (table, series->points[series->n_points - 1].value, series->counter->unit);
      cli_table_text (table, series->counter->name);
      cli_table_text (table, series->counter->source);
    }
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *pattern = NULL;
  g_autoptr (GArray) selected = NULL;
  const GOptionEntry options[] = {
    { "name", 0, 0, G_OPTION_ARG_STRING, &pattern, N_ ("Only the counters whose name matches"), N_ ("GLOB") },
    { NULL },
  };

  if (!cli_invocation_parse (invocation, &cli_counters_command, options, 0, argv, error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;

  cli_invocation_warn (invocation);
  if (ember_trace_count_counters (invocation->trace, EMBER_COUNTER_GENERAL) == 0)
    cli_warn ("%s", ember_counters_get_absence ());
  selected = select_series (invocation, pattern);
  (invocation->output == CLI_JSON  ? print_json
   : invocation->output == CLI_CSV ? print_csv
                                   : print_extremes) (selected);
  return TRUE;
}

const CliCommand cli_counters_command = { "counters", N_ ("Print counters, metrics and heap sizes over time"),
                                          run };
