/* The thread pool: how many workers it has, and why it changes its aim. */

#include "nettrace-tracker.h"

enum
{
  WORKER_START = 50,
  WORKER_STOP = 51,
  ADJUSTMENT = 55,
  WORKER_WAIT = 57
};

static const char *const reasons[] = {
  "warming up", "initializing",     "random move",          "climbing", "change point", "stabilizing",
  "starvation", "thread timed out", "cooperative blocking",
};

typedef struct
{
  NettraceContext *context;
  guint32 counter;
  guint32 n_workers;
} Pool;

static void
on_worker_count (gpointer state, const NettraceEvent *event)
{
  Pool *self = state;
  EmberIndexWriter *writer = self->context->writer;
  EmberReader payload = nettrace_event_payload (event);
  guint32 n_workers = ember_reader_u32 (&payload);

  if (self->counter != 0 && n_workers == self->n_workers)
    return;
  if (self->counter == 0)
    self->counter = ember_index_writer_intern_counter (
        writer, &(EmberCounter){ "pool-workers", "Pool threads", "count", event->metadata->provider_name,
                                 EMBER_COUNTER_POOL });
  self->n_workers = n_workers;
  ember_index_writer_mark_recorded (writer, EMBER_SPAN_POOL);
  ember_index_writer_add_point (writer, self->counter, event->time, n_workers);
}

static void
on_adjustment (gpointer state, const NettraceEvent *event)
{
  NettraceContext *context = ((Pool *) state)->context;
  EmberReader payload = nettrace_event_payload (event);
  EmberSpan span = nettrace_span_at (context, event, EMBER_SPAN_POOL);
  double throughput = ember_reader_double (&payload);
  guint32 n_workers = ember_reader_u32 (&payload);
  const char *reason = nettrace_word (reasons, G_N_ELEMENTS (reasons), ember_reader_u32 (&payload));
  g_autofree char *name = g_strdup_printf ("Pool adjustment (%s)", reason);

  ember_fields_add_text (context->fields, "reason", reason);
  ember_fields_add_integer (context->fields, "threads", n_workers);
  ember_fields_add_double (context->fields, "items_per_second", throughput);
  nettrace_span_describe (context, &span, name, NULL);
  ember_index_writer_add_span (context->writer, &span);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, WORKER_START, on_worker_count },
    { NETTRACE_PROVIDER_RUNTIME, WORKER_STOP, on_worker_count },
    { NETTRACE_PROVIDER_RUNTIME, WORKER_WAIT, on_worker_count },
    { NETTRACE_PROVIDER_RUNTIME, ADJUSTMENT, on_adjustment },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

const NettraceTracker nettrace_pool_tracker = { sizeof (Pool), NULL, choose, NULL, NULL };
