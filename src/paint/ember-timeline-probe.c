#include "ember-timeline-probe.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-vocabulary.h"

static void
append_line (GString *text, const char *name, const char *value)
{
  g_string_append_c (text, '\n');
  /* Translators: a name and its value, such as "Gen 2: 40 MB". */
  g_string_append_printf (text, _ ("%s: %s"), name, value);
}

static void
describe_activity (GString *text, const EmberLanes *lanes, EmberRange column)
{
  for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
    {
      double n_threads =
          ember_density_sum (lanes->activity[owner], column) / (double) MAX (column.to - column.from, 1);
      g_autofree char *number = g_strdup_printf ("%.2f", n_threads);
      g_autofree char *value = g_strdup_printf (_ ("%s threads"), number);

      if (n_threads >= 0.005)
        append_line (text, ember_owner_get_label (owner), value);
    }
}

static void
describe_counter (GString *text, const EmberCounter *counter, gint64 time)
{
  const EmberPoint *point = ember_counter_look_up (counter, time);
  g_autofree char *value =
      point != NULL ? ember_format_measure (point->value, counter->unit) : g_strdup (_ ("not reported yet"));

  append_line (text, counter->kind == EMBER_COUNTER_GENERAL ? counter->source : counter->label, value);
}

static void
describe_counters (GString *text, const EmberIndex *index, EmberCounterKind kind, gint64 time)
{
  for (guint32 id = 1; id < index->counters->len; id++)
    if (ember_index_counter (index, id)->kind == kind)
      describe_counter (text, ember_index_counter (index, id), time);
}

static gboolean
is_paused (const EmberLanes *lanes, gint64 time)
{
  const GPtrArray *rows = lanes->span_rows[EMBER_SPAN_GC_PAUSE];

  return rows->len > 0 &&
         ember_span_row_look_up (rows->pdata[0], (EmberRange){ time, time + 1 }, &(guint){ 0 }) != NULL;
}

static void
describe_thread (GString *text, const EmberLanes *lanes, const EmberThreadLane *lane, gint64 time)
{
  const EmberRun *run = ember_thread_lane_look_up (lane, time, &(gint64){ 0 }, &(gint64){ 0 });
  guint32 node = ember_lanes_find_node (lanes, lane, time);
  g_autofree char *length = run != NULL ? ember_format_duration (run->end - run->start) : NULL;

  if (run == NULL)
    {
      g_string_append_printf (text, "\n%s", _ ("Not sampled"));
      return;
    }
  if (is_paused (lanes, time))
    g_string_append_printf (text, "\n%s", _ ("Paused by the GC"));
  else
    append_line (text, ember_state_get_label (run->state), length);
  if (node != 0)
    g_string_append_printf (text, "\n%s",
                            ember_symbol_table_get (lanes->tree->symbols, lanes->tree->symbol[node])->label);
}

char *
ember_track_describe_at (const EmberLanes *lanes, EmberTrackKey key, EmberRange column)
{
  const EmberIndex *index = lanes->trace->index;
  g_autofree char *label = ember_track_dup_label (lanes, key);
  g_autofree char *time = ember_format_time (column.from, column.to - column.from);
  GString *text = g_string_new (NULL);

  /* Translators: a track of the timeline and a time, such as "Activity at 1.25 s". */
  g_string_printf (text, _ ("%s at %s"), label, time);
  switch (ember_track_kind (key))
    {
    case EMBER_TRACK_ACTIVITY:
      describe_activity (text, lanes, column);
      break;
    case EMBER_TRACK_HEAP:
      describe_counters (text, index, EMBER_COUNTER_HEAP, column.to);
      break;
    case EMBER_TRACK_POOL:
      describe_counters (text, index, EMBER_COUNTER_POOL, column.to);
      break;
    case EMBER_TRACK_COUNTER:
      describe_counter (text, ember_index_counter (index, ember_track_id (key)), column.to);
      break;
    case EMBER_TRACK_THREAD:
      describe_thread (text, lanes, ember_track_get_thread_lane (lanes, key), column.from);
      break;
    default:
      break;
    }
  return g_string_free (text, FALSE);
}

char *
ember_span_describe (const EmberTrace *trace, const EmberSpan *span)
{
  GString *text = g_string_new (ember_trace_get_string (trace, span->name));
  g_autofree char *start = ember_format_time (span->start, EMBER_MILLISECOND);
  g_autofree char *duration = ember_span_dup_duration (span);
  g_autofree char *thread = ember_trace_dup_thread_label (trace, span->thread);
  const EmberFunction *culprit = ember_trace_blame (trace, span->stack);

  append_line (text, _ ("Start"), start);
  if (span->duration > 0)
    append_line (text, _ ("Duration"), duration);
  append_line (text, _ ("Thread"), thread);
  if (culprit != NULL)
    append_line (text, _ ("Method"), culprit->label);
  return g_string_free (text, FALSE);
}
