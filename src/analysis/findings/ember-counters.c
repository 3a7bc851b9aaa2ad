#include "findings/ember-counters.h"

#include <string.h>

/* For each signal, the first row that the process reports is used. */
static const struct
{
  EmberSignal signal;
  const char *name;
  double scale;
} names[] = {
  { EMBER_SIGNAL_CPU_SHARE, "cpu-usage", 0.01 },
  { EMBER_SIGNAL_CPU_LOAD, "dotnet.process.cpu.time", 1 },
  { EMBER_SIGNAL_PAUSE_SHARE, "total-pause-time-by-gc", 0.001 },
  { EMBER_SIGNAL_PAUSE_SHARE, "dotnet.gc.pause.time", 1 },
  { EMBER_SIGNAL_PAUSE_SHARE, "time-in-gc", 0.01 },
  { EMBER_SIGNAL_JIT_SHARE, "time-in-jit", 0.001 },
  { EMBER_SIGNAL_JIT_SHARE, "dotnet.jit.compilation.time", 1 },
  { EMBER_SIGNAL_THROTTLED_SHARE, "cpu-throttled", 0.01 },
  { EMBER_SIGNAL_ALLOCATION, "alloc-rate", 1 },
  { EMBER_SIGNAL_ALLOCATION, "dotnet.gc.heap.total_allocated", 1 },
  { EMBER_SIGNAL_CONTENTIONS, "monitor-lock-contention-count", 1 },
  { EMBER_SIGNAL_CONTENTIONS, "dotnet.monitor.lock_contentions", 1 },
  { EMBER_SIGNAL_EXCEPTIONS, "exception-count", 1 },
  { EMBER_SIGNAL_EXCEPTIONS, "dotnet.exceptions", 1 },
  { EMBER_SIGNAL_OLD_HEAP, "gen-2-size", 1 },
  { EMBER_SIGNAL_OLD_HEAP, "dotnet.gc.last_collection.heap.size [gc.heap.generation=gen2]", 1 },
  { EMBER_SIGNAL_POOL_THREADS, "pool-workers", 1 },
  { EMBER_SIGNAL_POOL_THREADS, "threadpool-thread-count", 1 },
  { EMBER_SIGNAL_POOL_THREADS, "dotnet.thread_pool.thread.count", 1 },
  { EMBER_SIGNAL_POOL_QUEUE, "threadpool-queue-length", 1 },
  { EMBER_SIGNAL_POOL_QUEUE, "dotnet.thread_pool.queue.length", 1 },
};

EmberCounters
ember_counters_of_inquiry (const EmberInquiry *inquiry)
{
  const GArray *counters = inquiry->trace->index->counters;

  return (EmberCounters){ &g_array_index (counters, EmberCounter, 1), counters->len - 1,
                          inquiry->query.range };
}

static gboolean
is_called (const EmberCounter *counter, const char *name)
{
  const char *rest = g_str_has_prefix (counter->name, name) ? counter->name + strlen (name) : NULL;

  return rest != NULL && (*rest == '\0' || g_str_has_prefix (rest, " ["));
}

static void
add_counter (EmberReading *sum, const GArray *points, EmberRange range, double scale)
{
  gsize first = ember_find_time (points->data, points->len, sizeof (EmberPoint), range.from);
  gsize end = ember_find_time (points->data, points->len, sizeof (EmberPoint), range.to);
  const EmberPoint *all = (const EmberPoint *) points->data;
  double highest = 0;

  if (first >= end)
    return;
  for (gsize i = first; i < end; i++)
    {
      sum->mean += scale * all[i].value / (double) (end - first);
      highest = MAX (highest, scale * all[i].value);
      sum->n_rises += i > first && all[i].value > all[i - 1].value;
      sum->n_falls += i > first && all[i].value < all[i - 1].value;
    }
  sum->n_points = MAX (sum->n_points, end - first);
  sum->first += scale * all[first].value;
  sum->last += scale * all[end - 1].value;
  sum->highest += highest;
}

EmberReading
ember_counter_read (const EmberCounter *counter, EmberRange range)
{
  EmberReading reading = { 0 };

  add_counter (&reading, counter->points, range, 1);
  return reading;
}

gboolean
ember_counter_is_signal (const EmberCounter *counter)
{
  for (gsize row = 0; row < G_N_ELEMENTS (names); row++)
    if (is_called (counter, names[row].name))
      return TRUE;
  return FALSE;
}

EmberReading
ember_counters_read (const EmberCounters *self, EmberSignal signal)
{
  gboolean is_a_level = signal >= EMBER_SIGNAL_OLD_HEAP;
  EmberReading reading = { 0 };

  for (gsize row = 0; row < G_N_ELEMENTS (names) && reading.n_points == 0; row++)
    for (guint i = 0; names[row].signal == signal && i < self->n_counters; i++)
      {
        const EmberCounter *counter = &self->counters[i];

        /* Some runtimes publish the pool's sizes as increments, which say nothing of the level. */
        if (is_called (counter, names[row].name) && !(is_a_level && g_str_has_suffix (counter->unit, "/s")))
          add_counter (&reading, counter->points, self->range, names[row].scale);
      }
  return reading;
}
