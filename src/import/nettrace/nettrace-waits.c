/* Lock contention and other waits. Both begin and end on the thread that waits. */

#include "nettrace-tracker.h"

enum
{
  CONTENTION_START = 81,
  LOCK_CREATED = 90,
  CONTENTION_STOP = 91,
  WAIT_START = 301,
  WAIT_STOP = 302
};

enum
{
  SOURCE_MONITOR_WAIT = 1
};

typedef struct
{
  gboolean is_open;
  guint32 n_losses;
  EmberSpan span;
} Wait;

typedef struct
{
  Wait lock;
  Wait other;
} ThreadWaits;

typedef struct
{
  NettraceContext *context;
  GArray *threads;
} Waits;

/* If the thread has lost events since, the end that comes may be that of some later wait. */
static gboolean
is_awaiting_end (const Wait *wait, const NettraceEvent *event)
{
  return wait->is_open && wait->n_losses == event->n_losses;
}

static void
add_pointer (NettraceContext *context, EmberReader *payload, const char *key)
{
  guint64 address = ember_reader_unsigned (payload, context->header.pointer_size);

  if (address != 0)
    ember_fields_add_address (context->fields, key, address);
}

static void
on_contention_start (gpointer state, const NettraceEvent *event)
{
  Waits *self = state;
  ThreadWaits *thread = nettrace_thread_state (self->threads, event->thread);
  EmberReader payload = nettrace_event_payload (event);
  guint64 owner;

  ember_reader_take (&payload, 3); /* flags and runtime instance; before .NET 8 that is all */
  add_pointer (self->context, &payload, "lock");
  add_pointer (self->context, &payload, "object");
  owner = ember_reader_u64 (&payload);
  if (owner != 0)
    ember_fields_add_integer (self->context->fields, "owner_thread", (gint64) owner);

  thread->lock = (Wait){ TRUE, event->n_losses, nettrace_span_at (self->context, event, EMBER_SPAN_LOCK) };
  nettrace_span_describe (self->context, &thread->lock.span, "Lock wait", NULL);
}

static void
on_contention_stop (gpointer state, const NettraceEvent *event)
{
  Waits *self = state;
  ThreadWaits *thread = nettrace_thread_state (self->threads, event->thread);
  EmberReader payload = nettrace_event_payload (event);
  EmberSpan span = thread->lock.span;
  double measured;

  if (!is_awaiting_end (&thread->lock, event))
    {
      span = nettrace_span_at (self->context, event, EMBER_SPAN_LOCK);
      nettrace_span_describe (self->context, &span, "Lock wait", NULL);
    }
  thread->lock.is_open = FALSE;

  /* The runtime's own measure leaves out the cost of writing the two events. */
  ember_reader_take (&payload, 3);
  measured = ember_reader_double (&payload);
  if (!payload.failed && measured >= 0 && measured < (double) EMBER_TIME_LIMIT)
    span.duration = (gint64) (measured + 0.5);
  else
    span.duration = event->time - span.start;
  span.start = event->time - span.duration;
  ember_index_writer_add_span (self->context->writer, &span);
}

static void
on_lock_created (gpointer state, const NettraceEvent *event)
{
  ember_index_writer_mark_recorded (((Waits *) state)->context->writer, EMBER_SPAN_LOCK);
}

static void
on_wait_start (gpointer state, const NettraceEvent *event)
{
  Waits *self = state;
  ThreadWaits *thread = nettrace_thread_state (self->threads, event->thread);
  EmberReader payload = nettrace_event_payload (event);
  guint8 source = ember_reader_u8 (&payload);

  ember_index_writer_mark_recorded (self->context->writer, EMBER_SPAN_WAIT);

  /* A contended lock waits on a handle of its own, and that is the same wait. */
  thread->other.is_open = FALSE;
  if (is_awaiting_end (&thread->lock, event))
    return;

  add_pointer (self->context, &payload, "object");
  thread->other = (Wait){ TRUE, event->n_losses, nettrace_span_at (self->context, event, EMBER_SPAN_WAIT) };
  nettrace_span_describe (self->context, &thread->other.span,
                          source == SOURCE_MONITOR_WAIT ? "Monitor wait" : "Handle wait", NULL);
}

static void
on_wait_stop (gpointer state, const NettraceEvent *event)
{
  Waits *self = state;
  Wait *wait = &((ThreadWaits *) nettrace_thread_state (self->threads, event->thread))->other;

  if (is_awaiting_end (wait, event))
    {
      wait->span.duration = event->time - wait->span.start;
      ember_index_writer_add_span (self->context->writer, &wait->span);
    }
  wait->is_open = FALSE;
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, CONTENTION_START, on_contention_start },
    { NETTRACE_PROVIDER_RUNTIME, CONTENTION_STOP, on_contention_stop },
    { NETTRACE_PROVIDER_RUNTIME, LOCK_CREATED, on_lock_created },
    { NETTRACE_PROVIDER_RUNTIME, WAIT_START, on_wait_start },
    { NETTRACE_PROVIDER_RUNTIME, WAIT_STOP, on_wait_stop },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

static void
init (gpointer state)
{
  ((Waits *) state)->threads = g_array_new (FALSE, TRUE, sizeof (ThreadWaits));
}

/* A wait without an end may be a deadlock, which is worth seeing, unless its end was just lost. */
static void
finish (gpointer state)
{
  Waits *self = state;

  if (self->context->facts->flaws[EMBER_FLAW_LOST_EVENTS] > 0)
    return;
  for (guint i = 0; i < self->threads->len; i++)
    {
      const ThreadWaits *thread = &g_array_index (self->threads, ThreadWaits, i);

      if (thread->lock.is_open)
        nettrace_span_write_unfinished (self->context, thread->lock.span);
      else if (thread->other.is_open)
        nettrace_span_write_unfinished (self->context, thread->other.span);
    }
}

static void
clear (gpointer state)
{
  g_array_unref (((Waits *) state)->threads);
}

const NettraceTracker nettrace_waits_tracker = { sizeof (Waits), init, choose, finish, clear };
