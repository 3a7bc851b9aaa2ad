/* Thread samples, and how much time each stands for.
 *
 * On each tick the sampler records every managed thread. The header's period is only a wish, so a
 * sample weighs the time since the thread's sample on the tick before. Looking back and not ahead
 * charges a GC pause to the stacks that it stopped, since the sampler gets in just as it ends. */

#include "native/native-schedule.h"
#include "nettrace-tracker.h"

/* A longer silence that no collection explains is not time that the next stacks were running. */
#define SILENCE_LIMIT (250 * EMBER_MILLISECOND)

enum
{
  SAMPLE_EXTERNAL = 1,
  SAMPLE_MANAGED = 2
};

typedef struct
{
  guint64 tick;
  gint64 time;
} LastSample;

typedef struct
{
  NettraceContext *context;
  guint32 metric;
  GArray *last_samples; /* by thread */

  guint64 tick; /* counted from 1 */
  gint64 tick_start;
  gint64 paused_at_tick_start;
  guint32 n_losses;
  gint64 period; /* from the tick before to this one, or 0 if that is not known */
  gint64 last_known_period;
  GArray *samples; /* of this tick; those without a period wait for the next */
} Sampler;

static void
write_tick (Sampler *self, gint64 next_period)
{
  gint64 stand_in = next_period > 0 ? next_period : self->last_known_period;

  for (guint i = 0; i < self->samples->len; i++)
    {
      EmberSample *sample = &g_array_index (self->samples, EmberSample, i);

      if (sample->weight == 0)
        sample->weight = MIN (stand_in, sample->time);
      ember_index_writer_add_sample (self->context->writer, self->metric, sample);
    }
  g_array_set_size (self->samples, 0);
}

static gint64
measure_period (const Sampler *self, const NettraceEvent *event)
{
  const NettraceContext *context = self->context;
  gint64 period = event->time - self->tick_start;
  gint64 unexplained = period - (context->paused - self->paused_at_tick_start);

  if (self->tick == 0)
    return 0;
  if (event->n_losses == self->n_losses && (unexplained <= SILENCE_LIMIT || context->n_pausing > 0))
    return period;
  context->facts->flaws[EMBER_FLAW_SAMPLER_GAPS] += period;
  return 0;
}

static void
begin_tick (Sampler *self, const NettraceEvent *event)
{
  self->period = measure_period (self, event);
  write_tick (self, self->period);
  if (self->period > 0)
    self->last_known_period = self->period;
  self->tick++;
  self->tick_start = event->time;
  self->paused_at_tick_start = self->context->paused;
  self->n_losses = event->n_losses;
}

static void
on_sample (gpointer state, const NettraceEvent *event)
{
  Sampler *self = state;
  LastSample *last = nettrace_thread_state (self->last_samples, event->thread);
  EmberReader payload = nettrace_event_payload (event);
  guint32 type = ember_reader_u32 (&payload);
  EmberSample sample = {
    .time = event->time,
    .stack = event->stack,
    .thread = event->thread,
    .flags = (type == SAMPLE_MANAGED ? EMBER_SAMPLE_MANAGED : 0) |
             (type == SAMPLE_EXTERNAL ? EMBER_SAMPLE_EXTERNAL : 0),
  };

  /* Nothing marks a tick but a thread that comes round again. */
  if (last->tick == self->tick || event->n_losses != self->n_losses ||
      event->time - self->tick_start > SILENCE_LIMIT)
    begin_tick (self, event);

  if (self->period > 0)
    sample.weight = last->tick + 1 == self->tick ? event->time - last->time : self->period;
  *last = (LastSample){ self->tick, event->time };
  g_array_append_val (self->samples, sample);
  if (self->context->schedule != NULL && type == SAMPLE_EXTERNAL)
    native_schedule_wait_stack (self->context->schedule, event->thread, event->time, event->stack);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  return metadata->provider == NETTRACE_PROVIDER_SAMPLER && metadata->id == 0 ? on_sample : NULL;
}

static void
init (gpointer state)
{
  Sampler *self = state;

  self->metric = ember_index_writer_add_metric (self->context->writer, "wall", EMBER_UNIT_TIME);
  self->last_samples = g_array_new (FALSE, TRUE, sizeof (LastSample));
  self->samples = g_array_new (FALSE, FALSE, sizeof (EmberSample));
  /* Used only in a trace too short to measure a period. */
  self->last_known_period = self->context->header.nominal_sample_period;
}

static void
finish (gpointer state)
{
  write_tick (state, 0);
}

static void
clear (gpointer state)
{
  Sampler *self = state;

  g_array_unref (self->last_samples);
  g_array_unref (self->samples);
}

const NettraceTracker nettrace_sampler_tracker = { sizeof (Sampler), init, choose, finish, clear };
