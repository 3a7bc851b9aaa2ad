#include "ember-lanes.h"

/* A thread is idle if it ran or was blocked for less than this part of the trace. */
#define IDLE_FRACTION 0.002

static gboolean
is_blocked (EmberState state)
{
  return state != EMBER_STATE_RUNNING && state != EMBER_STATE_IDLE;
}

static void
extend_lane (EmberThreadLane *lane, gint64 start, gint64 end, EmberState state)
{
  EmberRun *last = lane->runs->len > 0 ? &g_array_index (lane->runs, EmberRun, lane->runs->len - 1) : NULL;

  start = last != NULL ? MAX (start, last->end) : start;
  if (last != NULL && last->state == state && last->end == start)
    last->end = end;
  else
    g_array_append_vals (lane->runs,
                         &(EmberRun){ end, start, lane->running, lane->blocked, lane->preempted, state }, 1);
  lane->preempted += state == EMBER_STATE_PREEMPTED ? end - start : 0;
  lane->running += state == EMBER_STATE_RUNNING ? end - start : 0;
  lane->blocked += is_blocked (state) ? end - start : 0;
}

static void
thread_lane_clear (gpointer data)
{
  EmberThreadLane *lane = data;

  g_array_unref (lane->runs);
  g_array_unref (lane->samples);
}

static void
add_samples (EmberLanes *self, const EmberSeries *samples)
{
  const EmberCallTree *tree = self->tree;
  const guint8 *kept = ember_filter_get_stacks (self->filter);
  g_autofree guint *lane_of_thread = g_new0 (guint, self->trace->index->threads->len); /* positions, plus 1 */
  g_autofree guint *depths = g_new0 (guint, tree->n_nodes);

  for (guint32 node = 1; node < tree->n_nodes; node++)
    depths[node] = depths[tree->parent[node]] + 1;

  for (guint32 i = 0; i < samples->length; i++)
    {
      EmberSample sample = ember_series_get (samples, i);
      guint32 node = tree->node_of_stack[sample.stack];
      EmberThreadLane *lane;

      if (lane_of_thread[sample.thread] == 0)
        {
          EmberThreadLane empty = { sample.thread, g_array_new (FALSE, FALSE, sizeof (EmberRun)),
                                    g_array_new (FALSE, FALSE, sizeof (guint32)) };

          lane_of_thread[sample.thread] = g_array_append_vals (self->threads, &empty, 1)->len;
        }
      lane = &g_array_index (self->threads, EmberThreadLane, lane_of_thread[sample.thread] - 1);
      if (self->trace->states[i] == EMBER_STATE_RUNNING || is_blocked (self->trace->states[i]))
        lane->engaged += sample.weight;
      if (kept != NULL && !kept[sample.stack])
        continue;
      g_array_append_val (lane->samples, i);
      lane->depth = MAX (lane->depth, depths[node]);
      extend_lane (lane, sample.time - sample.weight, sample.time, self->trace->states[i]);
      if (self->trace->states[i] == EMBER_STATE_RUNNING)
        ember_density_add (self->activity[ember_symbol_table_get (tree->symbols, tree->symbol[node])->owner],
                           sample.time - sample.weight, sample.time, (double) sample.weight);
    }
}

static gint64
importance (const EmberLanes *self, const EmberThreadLane *lane)
{
  return ember_index_thread (self->trace->index, lane->thread)->is_main ? G_MAXINT64 : lane->engaged;
}

static int
compare_lanes (gconstpointer a, gconstpointer b, gpointer self)
{
  return (importance (self, a) < importance (self, b)) - (importance (self, a) > importance (self, b));
}

static void
order_threads (EmberLanes *self)
{
  double idle_below = (double) self->trace->index->facts.end * IDLE_FRACTION;

  g_array_sort_with_data (self->threads, compare_lanes, self);
  while (self->n_busy_threads < self->threads->len &&
         (double) importance (self, &g_array_index (self->threads, EmberThreadLane, self->n_busy_threads)) >=
             idle_below)
    self->n_busy_threads++;
}

EmberLanes *
ember_lanes_new (EmberTrace *trace)
{
  return ember_lanes_new_for_query (trace, &EMBER_QUERY_INIT);
}

EmberLanes *
ember_lanes_new_for_query (EmberTrace *trace, const EmberQuery *query)
{
  EmberLanes *self = g_new0 (EmberLanes, 1);

  self->trace = ember_trace_ref (trace);
  self->filter = ember_filter_ref (query->filter);
  self->tree = ember_tree_cache_get (trace->trees, query->shape, query->filter);
  self->threads = g_array_new (FALSE, FALSE, sizeof (EmberThreadLane));
  g_array_set_clear_func (self->threads, thread_lane_clear);
  for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
    self->activity[owner] = ember_density_new (trace->index->facts.end);

  if (trace->thread_samples != NULL)
    add_samples (self, trace->thread_samples);
  order_threads (self);
  for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
    ember_density_seal (self->activity[owner]);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    self->span_rows[kind] = ember_span_rows_new (trace, kind, self->filter);
  return self;
}

void
ember_lanes_free (EmberLanes *self)
{
  for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
    ember_density_free (self->activity[owner]);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    g_ptr_array_unref (self->span_rows[kind]);
  g_array_unref (self->threads);
  ember_call_tree_unref (self->tree);
  ember_filter_unref (self->filter);
  ember_trace_unref (self->trace);
  g_free (self);
}

const EmberRun *
ember_thread_lane_look_up (const EmberThreadLane *lane, gint64 time, gint64 *running, gint64 *blocked)
{
  gsize position = ember_find_time (lane->runs->data, lane->runs->len, sizeof (EmberRun), time);
  const EmberRun *run;
  gint64 elapsed;

  *running = lane->running;
  *blocked = lane->blocked;
  if (position == lane->runs->len)
    return NULL;

  run = &g_array_index (lane->runs, EmberRun, position);
  elapsed = MAX (0, time - run->start);
  *running = run->running_before + (run->state == EMBER_STATE_RUNNING ? elapsed : 0);
  *blocked = run->blocked_before + (is_blocked (run->state) ? elapsed : 0);
  return time >= run->start ? run : NULL;
}

gint64
ember_thread_lane_sum_preempted (const EmberThreadLane *lane, gint64 time)
{
  gsize position = ember_find_time (lane->runs->data, lane->runs->len, sizeof (EmberRun), time);
  const EmberRun *run;

  if (position == lane->runs->len)
    return lane->preempted;
  run = &g_array_index (lane->runs, EmberRun, position);
  return run->preempted_before + (run->state == EMBER_STATE_PREEMPTED ? MAX (0, time - run->start) : 0);
}

guint32
ember_lanes_find_node (const EmberLanes *self, const EmberThreadLane *lane, gint64 time)
{
  const EmberSeries *samples = self->trace->thread_samples;
  const guint32 *positions = (const guint32 *) lane->samples->data;
  guint low = 0;

  for (guint high = lane->samples->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (samples->time[positions[middle]] < time)
        low = middle + 1;
      else
        high = middle;
    }
  if (low == lane->samples->len ||
      samples->time[positions[low]] - ember_series_weight (samples, positions[low]) > time)
    return 0;
  return self->tree->node_of_stack[samples->stack[positions[low]]];
}

const EmberPoint *
ember_counter_look_up (const EmberCounter *counter, gint64 time)
{
  gsize after = ember_find_time (counter->points->data, counter->points->len, sizeof (EmberPoint), time + 1);

  return after > 0 ? &g_array_index (counter->points, EmberPoint, after - 1) : NULL;
}
