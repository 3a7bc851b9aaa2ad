/* Dividing the time of a selection, and of its typical and slowest requests, into EmberSpent. */

#include "ember-id-map.h"
#include "findings/ember-call-shape.h"
#include "findings/ember-rules.h"

#define LEAST_REQUESTS 8
#define SAMPLING_INTERVAL EMBER_MILLISECOND

typedef enum
{
  PACE_TYPICAL,
  PACE_SLOWEST,
  PACE_OTHER,
  N_PACES
} Pace;

typedef struct
{
  const EmberSpan *span;
  Pace pace;
  gint64 covered_until; /* by its calls */
  gint64 end;           /* within the range */
} Request;

typedef struct
{
  double sampled[EMBER_N_SPENT];
  gint64 duration;
  gint64 paused;
  gint64 in_calls;
  guint count;
  guint n_adrift; /* open, and no longer on the thread that began them */
} Tally;

typedef struct
{
  const EmberInquiry *inquiry;
  Request *requests;
  GPtrArray *by_end;
  guint n_begun;
  guint n_ended;
  Request **request_of_thread;
  Tally tallies[N_PACES];
  GPtrArray *compilations;
  guint n_compiled;
  gint64 *compiling_left; /* by thread: compile time that no sample has been charged with yet */
  gint64 *compiling_until;
} Sweep;

static int
compare_ends (gconstpointer a, gconstpointer b)
{
  gint64 first = ember_span_end ((*(Request *const *) a)->span);
  gint64 second = ember_span_end ((*(Request *const *) b)->span);

  return (first > second) - (first < second);
}

static void
classify_requests (Sweep *self)
{
  const EmberInquiry *inquiry = self->inquiry;
  guint n_requests = inquiry->requests->len;
  g_autoptr (GPtrArray) sorted = g_ptr_array_copy (inquiry->requests, NULL, NULL);

  ember_spans_sort_longest_first (sorted);
  for (guint i = 0; i < n_requests; i++)
    {
      const EmberSpan *span = g_ptr_array_index (inquiry->requests, i);
      gboolean is_typical =
          span->duration <= ((const EmberSpan *) g_ptr_array_index (sorted, n_requests / 4))->duration &&
          span->duration >= ((const EmberSpan *) g_ptr_array_index (sorted, n_requests * 3 / 4))->duration;
      Pace pace = is_typical                                                 ? PACE_TYPICAL
                  : span->duration >= ember_inquiry_get_slow_limit (inquiry) ? PACE_SLOWEST
                                                                             : PACE_OTHER;
      EmberRange range = { MAX (span->start, inquiry->query.range.from),
                           MIN (ember_span_end (span), inquiry->query.range.to) };

      /* Only a part of a request that the range cuts has been looked at. */
      if (range.to - range.from < span->duration)
        pace = PACE_OTHER;
      self->requests[i] = (Request){ span, pace, range.from, range.to };
      g_ptr_array_add (self->by_end, &self->requests[i]);
      self->tallies[pace].count++;
      self->tallies[pace].duration += range.to - range.from;
      self->tallies[pace].paused += ember_inquiry_sum_pauses (inquiry, range);
    }
  g_ptr_array_sort (self->by_end, compare_ends);
}

/* Calls that a request makes at the same time count once. */
static void
add_calls (Sweep *self)
{
  g_autoptr (GPtrArray) calls = ember_inquiry_list_spans (self->inquiry, EMBER_CALL_KINDS);
  g_auto (EmberIdMap) positions = { 0 };

  for (guint i = 0; calls->len > 0 && i < self->by_end->len; i++)
    *ember_id_map_slot (&positions, self->requests[i].span->request) = i + 1;
  for (guint i = 0; i < calls->len; i++)
    {
      const EmberSpan *call = g_ptr_array_index (calls, i);
      guint32 position = call->request != 0 && ember_span_is_timed (call)
                             ? ember_id_map_lookup (&positions, call->request)
                             : 0;
      Request *request = &self->requests[MAX (position, 1) - 1];

      if (position == 0)
        continue;
      self->tallies[request->pace].in_calls += ember_range_overlap (
          (EmberRange){ request->covered_until, request->end }, call->start, ember_span_end (call));
      request->covered_until = MAX (request->covered_until, ember_span_end (call));
    }
}

static void
set_adrift (Sweep *self, guint32 thread)
{
  if (self->request_of_thread[thread] != NULL)
    self->tallies[self->request_of_thread[thread]->pace].n_adrift++;
  self->request_of_thread[thread] = NULL;
}

static void
advance (Sweep *self, gint64 time)
{
  for (; self->n_begun < self->by_end->len && self->requests[self->n_begun].span->start <= time;
       self->n_begun++)
    {
      Request *request = &self->requests[self->n_begun];

      set_adrift (self, request->span->thread);
      self->request_of_thread[request->span->thread] = request;
    }
  for (; self->n_ended < self->by_end->len; self->n_ended++)
    {
      Request *request = g_ptr_array_index (self->by_end, self->n_ended);

      if (ember_span_end (request->span) >= time)
        break;
      if (self->request_of_thread[request->span->thread] == request)
        self->request_of_thread[request->span->thread] = NULL;
      else
        self->tallies[request->pace].n_adrift--;
    }
  for (; self->n_compiled < self->compilations->len; self->n_compiled++)
    {
      const EmberSpan *span = g_ptr_array_index (self->compilations, self->n_compiled);

      if (span->start >= time)
        break;
      self->compiling_left[span->thread] += ember_range_overlap (
          (EmberRange){ MAX (self->compiling_until[span->thread], self->inquiry->range.from),
                        EMBER_OPEN_END },
          span->start, ember_span_end (span));
      self->compiling_until[span->thread] = MAX (self->compiling_until[span->thread], ember_span_end (span));
    }
}

/* Samples name no request. One on the thread that began a request is that request's, until the thread
 * moves on. Other work on the pool is shared among the requests that have lost their thread. */
static void
charge_requests (Sweep *self, gsize sample, EmberSpent part, gint64 weight)
{
  const EmberSeries *samples = self->inquiry->samples;
  const Request *request = self->request_of_thread[samples->thread[sample]];
  guint n_adrift = 0;

  if (request != NULL)
    {
      self->tallies[request->pace].sampled[part] += (double) weight;
      return;
    }
  if (!(ember_inquiry_stack (self->inquiry, samples->stack[sample])->places & EMBER_ON_POOL))
    return;
  for (guint pace = 0; pace < N_PACES; pace++)
    n_adrift += self->tallies[pace].n_adrift;
  for (guint pace = 0; n_adrift > 0 && pace < N_PACES; pace++)
    self->tallies[pace].sampled[part] += (double) weight * self->tallies[pace].n_adrift / n_adrift;
}

static EmberSpent
part_of_sample (const EmberInquiry *inquiry, gsize sample)
{
  const EmberStackFacts *facts = ember_inquiry_stack (inquiry, inquiry->samples->stack[sample]);

  switch (ember_inquiry_doing (inquiry, sample))
    {
    case EMBER_DOING_RUN:
      return facts->callee == 0 && facts->method != 0 &&
                     ember_inquiry_method (inquiry, facts->method)->owner == EMBER_OWNER_MINE
                 ? EMBER_SPENT_OWN_CODE
                 : EMBER_SPENT_FRAMEWORK;
    case EMBER_DOING_LOCK:
      return EMBER_SPENT_LOCKS;
    case EMBER_DOING_TASK_WAIT:
    case EMBER_DOING_POOL_WAIT:
      return EMBER_SPENT_BLOCKED;
    default:
      return EMBER_SPENT_IO;
    }
}

static void
add_sample (Sweep *self, gsize sample, EmberTimeSplit *whole)
{
  const EmberInquiry *inquiry = self->inquiry;
  EmberRange extent = ember_inquiry_get_extent (inquiry, sample);
  guint32 thread = inquiry->samples->thread[sample];
  gint64 weight = ember_inquiry_get_weight (inquiry, sample);
  gint64 paused = inquiry->samples->unit == EMBER_UNIT_TIME ? ember_inquiry_sum_pauses (inquiry, extent) : 0;
  gint64 compiling = MIN (self->compiling_left[thread], weight - paused);
  EmberSpent part = part_of_sample (inquiry, sample);

  self->compiling_left[thread] -= compiling;
  whole->parts[EMBER_SPENT_GC] += paused;
  whole->parts[EMBER_SPENT_JIT] += compiling;
  whole->parts[part] += weight - paused - compiling;
  if (compiling > 0)
    charge_requests (self, sample, EMBER_SPENT_JIT, compiling);
  charge_requests (self, sample, part, weight - paused - compiling);
}

/* Pauses are measured. Samples are estimates, and shrink to fit what is left; awaited calls come last,
 * since a call that blocks is in the samples already. Gives the sums. */
static EmberTimeSplit
settle (const Tally *tally)
{
  EmberTimeSplit split = { .total = tally->duration, .n_requests = tally->count };
  gint64 left = tally->duration - tally->paused;
  double sampled = 0;
  double scale;
  gint64 awaited;

  for (guint part = 0; part < EMBER_N_SPENT; part++)
    sampled += tally->sampled[part];
  scale = sampled > (double) left ? (double) left / sampled : 1;
  for (guint part = 0; part < EMBER_N_SPENT; part++)
    {
      split.parts[part] = (gint64) (tally->sampled[part] * scale);
      left -= split.parts[part];
    }
  awaited = CLAMP (tally->in_calls - split.parts[EMBER_SPENT_IO], 0, MAX (left, 0));
  split.parts[EMBER_SPENT_GC] = tally->paused;
  split.parts[EMBER_SPENT_IO] += awaited;
  split.parts[EMBER_SPENT_UNSEEN] = MAX (left - awaited, 0);
  return split;
}

static EmberTimeSplit
mean_of (const Tally *tally)
{
  EmberTimeSplit split = settle (tally);

  split.total = 0;
  for (guint part = 0; part < EMBER_N_SPENT && tally->count > 0; part++)
    {
      split.parts[part] /= tally->count;
      split.total += split.parts[part];
    }
  split.is_too_short = split.total < SAMPLING_INTERVAL && split.parts[EMBER_SPENT_UNSEEN] > split.total / 2;
  return split;
}

static void
sweep_samples (Sweep *self, EmberTimeSplit *whole)
{
  const EmberInquiry *inquiry = self->inquiry;

  for (gsize i = inquiry->first; i < inquiry->end; i++)
    {
      guint32 thread = inquiry->samples->thread[i];

      advance (self, inquiry->samples->time[i]);
      if (ember_inquiry_doing (inquiry, i) >= EMBER_DOING_RUN)
        add_sample (self, i, whole);
      else if (ember_inquiry_doing (inquiry, i) != EMBER_DOING_PREEMPTED)
        {
          set_adrift (self, thread);
          self->compiling_left[thread] = 0;
        }
    }
}

void
ember_inquiry_split_time (const EmberInquiry *inquiry,
                          EmberTimeSplit *whole,
                          EmberTimeSplit *typical,
                          EmberTimeSplit *slowest)
{
  guint n_threads = inquiry->trace->index->threads->len;
  g_autofree Request *requests = g_new0 (Request, inquiry->requests->len + 1);
  g_autofree Request **request_of_thread = g_new0 (Request *, n_threads);
  g_autofree gint64 *compiling = g_new0 (gint64, 2 * (gsize) n_threads);
  g_autoptr (GPtrArray) by_end = g_ptr_array_new ();
  g_autoptr (GPtrArray) compilations = ember_inquiry_list_foreground_jit (inquiry);
  Sweep sweep = { inquiry,
                  requests,
                  by_end,
                  .request_of_thread = request_of_thread,
                  .compilations = compilations,
                  .compiling_left = compiling,
                  .compiling_until = compiling + n_threads };

  *whole = *typical = *slowest = (EmberTimeSplit){ 0 };
  if (inquiry->samples == NULL)
    return;
  classify_requests (&sweep);
  add_calls (&sweep);
  sweep_samples (&sweep, whole);

  /* No thread stands for a call that is awaited, but its request waits all the same. */
  for (guint pace = 0; pace < N_PACES; pace++)
    whole->parts[EMBER_SPENT_IO] += MAX (0, settle (&sweep.tallies[pace]).parts[EMBER_SPENT_IO] -
                                                (gint64) sweep.tallies[pace].sampled[EMBER_SPENT_IO]);
  for (guint part = 0; part < EMBER_N_SPENT; part++)
    whole->total += whole->parts[part];
  whole->unit = inquiry->samples->unit;
  if (inquiry->requests->len >= LEAST_REQUESTS)
    {
      *typical = mean_of (&sweep.tallies[PACE_TYPICAL]);
      *slowest = mean_of (&sweep.tallies[PACE_SLOWEST]);
    }
}
