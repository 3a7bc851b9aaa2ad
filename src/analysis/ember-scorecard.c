#include "ember-scorecard.h"

static void
tally_every_type (const EmberSeries *series, const EmberQuery *query, const guint32 *keys, EmberCost *costs)
{
  ember_tally (series,
               &(EmberQuery){ .range = query->range, .threads = query->threads, .filter = query->filter },
               NULL, keys, costs);
}

GArray *
ember_trace_sum_by_thread (const EmberTrace *trace, const EmberQuery *query, const char *metric)
{
  const EmberSeries *series = ember_trace_find_metric (trace, metric);
  GArray *costs =
      g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberCost)), trace->index->threads->len);

  if (series != NULL)
    tally_every_type (series, query, series->thread, (EmberCost *) costs->data);
  return costs;
}

EmberCost
ember_trace_sum (const EmberTrace *trace, const EmberQuery *query, const char *metric)
{
  const EmberSeries *series = ember_trace_find_metric (trace, metric);
  EmberCost sum = { 0 };

  if (series != NULL)
    tally_every_type (series, query, NULL, &sum);
  return sum;
}

gint64
ember_profile_sum_waiting (const EmberProfile *profile)
{
  if (!g_str_equal (profile->query.metric, "active"))
    return 0;
  return ember_trace_sum (profile->trace, &profile->query, "wall").weight - profile->total[0].weight;
}

gint64
ember_trace_count_samples (const EmberTrace *trace, const EmberQuery *query, EmberSampleFlags flags)
{
  /* Where the kernel sampled, thread time is made of intervals and not of samples. */
  const EmberSeries *cpu = ember_trace_find_metric (trace, "cpu");
  const EmberSeries *series = cpu != NULL ? cpu : trace->thread_samples;
  gint64 count = 0;

  if (series == NULL)
    return 0;
  for (gsize i = ember_series_find (series, query->range.from);
       i < series->length && series->time[i] < query->range.to; i++)
    count += (series->flags[i] & flags) == flags &&
             ember_query_selects (query, series->thread[i], series->stack[i]);
  return count;
}

double
ember_trace_rate (const EmberTrace *trace, const EmberQuery *query, double count)
{
  EmberRange range = ember_trace_clamp (trace, query->range);

  return range.to > range.from ? count * EMBER_SECOND / (double) (range.to - range.from) : 0;
}

static void
add_collections (EmberScorecard *self, const EmberTrace *trace, const EmberQuery *query)
{
  g_autoptr (GPtrArray) collections = ember_spans_select (
      trace, query, EMBER_KIND (EMBER_SPAN_GC_BLOCKING) | EMBER_KIND (EMBER_SPAN_GC_BACKGROUND),
      EMBER_SPANS_STARTING);
  g_autoptr (GPtrArray) pauses =
      ember_spans_select (trace, query, EMBER_KIND (EMBER_SPAN_GC_PAUSE), EMBER_SPANS_OVERLAPPING);

  for (guint i = 0; i < collections->len; i++)
    self->collections[MIN (((const EmberSpan *) g_ptr_array_index (collections, i))->generation,
                           G_N_ELEMENTS (self->collections) - 1)]++;
  for (guint i = 0; i < pauses->len; i++)
    {
      const EmberSpan *pause = g_ptr_array_index (pauses, i);

      self->pause_total += ember_range_overlap (query->range, pause->start, ember_span_end (pause));
      self->pause_max = MAX (self->pause_max, pause->duration);
    }
}

static EmberSpanStatistics
measure (const EmberTrace *trace, const EmberQuery *query, EmberSpanKind kind)
{
  g_autoptr (GPtrArray) spans = ember_spans_select (trace, query, EMBER_KIND (kind), EMBER_SPANS_STARTING);

  return ember_spans_measure (spans);
}

EmberScorecard
ember_scorecard_compute (const EmberTrace *trace, const EmberQuery *query)
{
  EmberRange range = ember_trace_clamp (trace, query->range);
  EmberScorecard self = {
    .duration = range.to - range.from,
    .allocated = ember_trace_sum (trace, query, "alloc"),
    .lock_waits = ember_trace_sum (trace, query, "lock"),
    .other_waits = ember_trace_sum (trace, query, "wait"),
    .exceptions = ember_trace_sum (trace, query, "exceptions"),
    .requests = measure (trace, query, EMBER_SPAN_REQUEST),
    .http_calls = measure (trace, query, EMBER_SPAN_HTTP),
    .queries = measure (trace, query, EMBER_SPAN_QUERY),
  };

  self.requests_per_second = ember_trace_rate (trace, query, self.requests.count);
  add_collections (&self, trace, query);
  return self;
}
