#include <glib/gi18n.h>

#include "ember-sample-cost.h"
#include "sql/views-context.h"

static const char *const unit_names[EMBER_N_UNITS] = { "ms", "bytes", "count" };
static const char *const state_names[EMBER_N_STATES] = {
  [EMBER_STATE_RUNNING] = "running",     [EMBER_STATE_IDLE] = "idle",       [EMBER_STATE_LOCK] = "lock",
  [EMBER_STATE_FILE] = "file",           [EMBER_STATE_NETWORK] = "network", [EMBER_STATE_WAITING] = "waiting",
  [EMBER_STATE_PREEMPTED] = "preempted",
};

/* Makes @row a position in the series that it returns. */
static const EmberSeries *
find_series (const EmberTrace *trace, gint64 *row)
{
  const EmberSeries **series = (const EmberSeries **) trace->metrics->pdata;

  for (; *row >= (gint64) (*series)->length; series++)
    *row -= (gint64) (*series)->length;
  return *series;
}

static EmberSqlValue
weight_value (const EmberSeries *series, gint64 weight)
{
  return series->unit == EMBER_UNIT_TIME ? views_milliseconds (weight) : ember_sql_integer (weight);
}

static EmberSqlValue
select_weight (const EmberQuery *query, const EmberSeries *series, EmberSample sample)
{
  EmberCost cost = ember_sample_select (&sample, series, query);

  return g_str_equal (series->name, query->metric) && !ember_cost_is_zero (cost)
             ? weight_value (series, cost.weight)
             : EMBER_SQL_NO_VALUE;
}

enum
{
  SAMPLE_METRIC,
  SAMPLE_TIME_MS,
  SAMPLE_WEIGHT,
  SAMPLE_UNIT,
  SAMPLE_STACK_ID,
  SAMPLE_METHOD_ID,
  SAMPLE_THREAD_ID,
  SAMPLE_STATE,
  SAMPLE_OBJECT_TYPE,
  SAMPLE_SELECTED_WEIGHT,
};

static const EmberSqlColumn sample_columns[] = {
  { "metric", "TEXT" },
  { "time_ms", "REAL" },
  { "weight", "NUMERIC" },
  { "unit", "TEXT" },
  { "stack_id", "INTEGER" },
  { "method_id", "INTEGER" },
  { "thread_id", "INTEGER" },
  { "state", "TEXT" },
  { "object_type", "TEXT" },
  { "selected_weight", "NUMERIC" },
  { NULL },
};

static gint64
open_samples (gpointer context, GError **error)
{
  ViewsContext *self = context;
  gint64 n_rows = 0;

  for (guint i = 0; i < self->trace->metrics->len; i++)
    n_rows += (gint64) ((const EmberSeries *) self->trace->metrics->pdata[i])->length;
  return n_rows;
}

static EmberSqlValue
get_sample (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  const EmberSeries *series = find_series (self->trace, &row);

  switch (column)
    {
    case SAMPLE_METRIC:
      return ember_sql_text (series->name);
    case SAMPLE_TIME_MS:
      return self->index->facts.is_untimed ? EMBER_SQL_NO_VALUE : views_milliseconds (series->time[row]);
    case SAMPLE_WEIGHT:
      return weight_value (series, ember_series_weight (series, row));
    case SAMPLE_UNIT:
      return ember_sql_text (unit_names[series->unit]);
    case SAMPLE_STACK_ID:
      return views_stack_id (self, series->stack[row]);
    case SAMPLE_METHOD_ID:
      return ember_sql_id (self->tree->symbol[self->tree->node_of_stack[series->stack[row]]]);
    case SAMPLE_THREAD_ID:
      return ember_sql_id (series->thread[row]);
    case SAMPLE_STATE:
      return series == self->trace->thread_samples && !self->index->facts.is_foreign
                 ? ember_sql_text (state_names[self->trace->states[row]])
                 : EMBER_SQL_NO_VALUE;
    case SAMPLE_OBJECT_TYPE:
      return series->has_object_types
                 ? ember_sql_text (ember_index_object_type (self->index, series->object_type[row])->name)
                 : EMBER_SQL_NO_VALUE;
    case SAMPLE_SELECTED_WEIGHT:
    default:
      return select_weight (&self->query, series, ember_series_get (series, row));
    }
}

const EmberSqlView views_samples = { "samples", N_ ("A cost at a stack, for every metric"), sample_columns,
                                     open_samples, get_sample };

enum
{
  THREAD_ID,
  THREAD_TID,
  THREAD_NAME,
  THREAD_IS_MAIN,
};

static const EmberSqlColumn thread_columns[] = {
  { "id", "INTEGER", TRUE }, { "tid", "INTEGER" }, { "name", "TEXT" }, { "is_main", "INTEGER" }, { NULL },
};

static gint64
open_threads (gpointer context, GError **error)
{
  ViewsContext *self = context;

  return self->index->threads->len - 1;
}

static EmberSqlValue
get_thread (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  const EmberThread *thread = ember_index_thread (self->index, row + 1);

  switch (column)
    {
    case THREAD_ID:
      return ember_sql_integer (row + 1);
    case THREAD_TID:
      return ember_sql_id (thread->system_id);
    case THREAD_NAME:
      return ember_sql_text (thread->name);
    case THREAD_IS_MAIN:
    default:
      return ember_sql_integer (thread->is_main != FALSE);
    }
}

const EmberSqlView views_threads = { "threads", N_ ("The threads"), thread_columns, open_threads,
                                     get_thread };
