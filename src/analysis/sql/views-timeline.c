#include <glib/gi18n.h>

#include "ember-fields-json.h"
#include "ember-span-list.h"
#include "ember-span-names.h"
#include "ember-span-timing.h"
#include "sql/views-context.h"

enum
{
  SPAN_KIND,
  SPAN_NAME,
  SPAN_GROUP_NAME,
  SPAN_START_MS,
  SPAN_END_MS,
  SPAN_DURATION_MS,
  SPAN_TIMING,
  SPAN_FAILED,
  SPAN_GENERATION,
  SPAN_THREAD_ID,
  SPAN_STACK_ID,
  SPAN_REQUEST_ID,
  SPAN_FIELDS,
};

static const EmberSqlColumn span_columns[] = {
  { "kind", "TEXT" },          { "name", "TEXT" },
  { "group_name", "TEXT" },    { "start_ms", "REAL", TRUE },
  { "end_ms", "REAL" },        { "duration_ms", "REAL" },
  { "timing", "TEXT" },        { "failed", "INTEGER" },
  { "generation", "INTEGER" }, { "thread_id", "INTEGER" },
  { "stack_id", "INTEGER" },   { "request_id", "INTEGER" },
  { "fields", "TEXT" },        { NULL },
};

static gint64
open_spans (gpointer context, GError **error)
{
  ViewsContext *self = context;

  self->spans = ember_spans_select (self->trace, &EMBER_QUERY_INIT, EMBER_KIND (EMBER_N_SPAN_KINDS) - 1,
                                    EMBER_SPANS_STARTING);
  return self->spans->len;
}

static EmberSqlValue
get_span (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  const EmberSpan *span = g_ptr_array_index (self->spans, row);

  switch (column)
    {
    case SPAN_KIND:
      return ember_sql_text (ember_span_kind_names[span->kind]);
    case SPAN_NAME:
      return ember_sql_text (ember_trace_get_string (self->trace, span->name));
    case SPAN_GROUP_NAME:
      return ember_sql_text (ember_trace_get_string (self->trace, span->group));
    case SPAN_START_MS:
      return views_milliseconds (span->start);
    case SPAN_END_MS:
      return views_milliseconds (ember_span_end (span));
    case SPAN_DURATION_MS:
      return span->flags & EMBER_SPAN_UNTIMED ? EMBER_SQL_NO_VALUE : views_milliseconds (span->duration);
    case SPAN_TIMING:
      return ember_sql_text (ember_span_get_timing (span));
    case SPAN_FAILED:
      return span->flags & (EMBER_SPAN_FAILED | EMBER_SPAN_HAS_STATUS)
                 ? ember_sql_integer ((span->flags & EMBER_SPAN_FAILED) != 0)
                 : EMBER_SQL_NO_VALUE;
    case SPAN_GENERATION:
      return span->kind <= EMBER_SPAN_GC_BACKGROUND && span->generation != EMBER_NO_GENERATION
                 ? ember_sql_integer (span->generation)
                 : EMBER_SQL_NO_VALUE;
    case SPAN_THREAD_ID:
      return ember_sql_id (span->thread);
    case SPAN_STACK_ID:
      return views_stack_id (self, span->stack);
    case SPAN_REQUEST_ID:
      return ember_sql_id (span->request);
    case SPAN_FIELDS:
    default:
      return views_keep_text (self,
                              ember_fields_to_json (ember_trace_get_string (self->trace, span->fields)));
    }
}

const EmberSqlView views_spans = { "spans",
                                   N_ ("GC pauses, lock waits, requests and all else that took time"),
                                   span_columns, open_spans, get_span };

enum
{
  COUNTER_NAME,
  COUNTER_SOURCE,
  COUNTER_TIME_MS,
  COUNTER_VALUE,
  COUNTER_UNIT,
};

static const EmberSqlColumn counter_columns[] = {
  { "name", "TEXT" },  { "source", "TEXT" }, { "time_ms", "REAL" },
  { "value", "REAL" }, { "unit", "TEXT" },   { NULL },
};

static gint64
open_counters (gpointer context, GError **error)
{
  ViewsContext *self = context;
  gint64 n_points = 0;

  self->first_points = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (gint64)), 1);
  for (guint32 id = 1; id < self->index->counters->len; id++)
    {
      g_array_append_val (self->first_points, n_points);
      n_points += ember_index_counter (self->index, id)->points->len;
    }
  return n_points;
}

static EmberSqlValue
get_counter (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  guint id = views_find_group (self->first_points, row);
  const EmberCounter *counter = ember_index_counter (self->index, id);
  EmberPoint point =
      g_array_index (counter->points, EmberPoint, row - g_array_index (self->first_points, gint64, id));

  switch (column)
    {
    case COUNTER_NAME:
      return ember_sql_text (counter->name);
    case COUNTER_SOURCE:
      return ember_sql_text (counter->source);
    case COUNTER_TIME_MS:
      return views_milliseconds (point.time);
    case COUNTER_VALUE:
      return ember_sql_real (point.value);
    case COUNTER_UNIT:
    default:
      return ember_sql_text (counter->unit);
    }
}

const EmberSqlView views_counters = { "counters", N_ ("Each value of each counter"), counter_columns,
                                      open_counters, get_counter };
