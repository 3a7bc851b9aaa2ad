#pragma once

#include "ember-hot-spots.h"
#include "ember-span-list.h"

/* The figures of a range, a choice of threads and a filter, whatever the metric. They are 0 where
 * ember_trace_has_recorded() says that they are not known. */
typedef struct
{
  gint64 duration;

  gint64 collections[3]; /* by generation */
  gint64 pause_total;
  gint64 pause_max;

  EmberCost allocated;
  EmberCost lock_waits;
  EmberCost other_waits;
  EmberCost exceptions;

  double requests_per_second;
  EmberSpanStatistics requests;
  EmberSpanStatistics http_calls;
  EmberSpanStatistics queries;
} EmberScorecard;

/* These block; call from any thread. */
EmberScorecard ember_scorecard_compute (const EmberTrace *trace, const EmberQuery *query);

/* Returns: the total of @metric over the range, threads and filter of @query. */
EmberCost ember_trace_sum (const EmberTrace *trace, const EmberQuery *query, const char *metric);

/* Returns: (transfer full): the same, as an EmberCost for each thread id. */
GArray *ember_trace_sum_by_thread (const EmberTrace *trace, const EmberQuery *query, const char *metric);

/* Returns: the thread time that @profile leaves out as waiting, which only "active" does. */
gint64 ember_profile_sum_waiting (const EmberProfile *profile);

/* Returns: how many thread samples that @query selects have all of @flags. */
gint64 ember_trace_count_samples (const EmberTrace *trace, const EmberQuery *query, EmberSampleFlags flags);

/* Returns: @count divided by the seconds that the range of @query covers. */
double ember_trace_rate (const EmberTrace *trace, const EmberQuery *query, double count);
