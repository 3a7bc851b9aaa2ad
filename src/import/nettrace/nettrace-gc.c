/* Collections, the pauses that they cause, and the size of the heap after each. */

#include "nettrace-tracker.h"

enum
{
  GC_START = 1,
  GC_STOP = 2,
  RESTART_STOP = 3,
  HEAP_STATS = 4,
  SUSPEND_START = 9
};

/* The sampler suspends the runtime on every tick too, with another reason. */
enum
{
  SUSPEND_FOR_GC = 1,
  SUSPEND_FOR_GC_PREPARATION = 6
};

enum
{
  TYPE_BACKGROUND = 1
};

#define OLDEST_GENERATION 2

static const char *const reasons[] = {
  "small allocation",
  "induced",
  "low memory",
  "empty",
  "large allocation",
  "out of space for small objects",
  "out of space for large objects",
  "induced, not forced",
  "stress",
  "induced by low memory",
  "induced, compacting",
  "low memory in the host",
  "provisional mode",
  "low memory in the host, blocking",
};

static const char *const types[] = { "blocking", "background", "blocking during a background GC" };

typedef struct
{
  EmberSpan span;
  guint32 number;
  guint32 reason;
  guint32 type;
} Collection;

typedef struct
{
  gboolean is_open;
  EmberSpan span;
  guint32 reason;
  guint32 n_losses;
} Suspension;

typedef struct
{
  NettraceContext *context;
  GArray *suspensions; /* by thread: the sampler's and the collector's overlap */
  GArray *running;     /* of Collection */
  Collection latest;
  Collection latest_background;
} Collector;

static void
describe (Collector *self, const Collection *collection, EmberSpan *span)
{
  GString *fields = self->context->fields;
  const char *reason = nettrace_word (reasons, G_N_ELEMENTS (reasons), collection->reason);
  g_autofree char *name = g_strdup_printf ("Gen %u %sGC (%s)", collection->span.generation,
                                           collection->type == TYPE_BACKGROUND ? "background " : "", reason);

  ember_fields_add_integer (fields, "generation", collection->span.generation);
  ember_fields_add_text (fields, "reason", reason);
  ember_fields_add_text (fields, "kind", nettrace_word (types, G_N_ELEMENTS (types), collection->type));
  ember_fields_add_integer (fields, "number", collection->number);
  span->generation = collection->span.generation;
  nettrace_span_describe (self->context, span, name, NULL);
}

static void
on_start (gpointer state, const NettraceEvent *event)
{
  Collector *self = state;
  EmberReader payload = nettrace_event_payload (event);
  Collection collection = { .number = ember_reader_u32 (&payload) };
  guint32 generation = ember_reader_u32 (&payload);

  collection.reason = ember_reader_u32 (&payload);
  collection.type = ember_reader_u32 (&payload);
  collection.span = nettrace_span_at (self->context, event,
                                      collection.type == TYPE_BACKGROUND ? EMBER_SPAN_GC_BACKGROUND
                                                                         : EMBER_SPAN_GC_BLOCKING);
  collection.span.generation = MIN (generation, OLDEST_GENERATION);
  describe (self, &collection, &collection.span);

  g_array_append_val (self->running, collection);
  self->latest = collection;
  if (collection.type == TYPE_BACKGROUND)
    self->latest_background = collection;
}

/* Other collections run inside a background one, so only the number tells which has stopped. */
static void
on_stop (gpointer state, const NettraceEvent *event)
{
  Collector *self = state;
  EmberReader payload = nettrace_event_payload (event);
  guint32 number = ember_reader_u32 (&payload);

  for (guint i = self->running->len; i-- > 0;)
    {
      Collection *collection = &g_array_index (self->running, Collection, i);

      if (collection->number == number)
        {
          collection->span.duration = event->time - collection->span.start;
          ember_index_writer_add_span (self->context->writer, &collection->span);
          g_array_remove_index (self->running, i);
          return;
        }
    }
}

static void
set_open (Collector *self, Suspension *suspension, gboolean is_open)
{
  self->context->n_pausing += is_open - suspension->is_open;
  suspension->is_open = is_open;
}

static void
on_suspend (gpointer state, const NettraceEvent *event)
{
  Collector *self = state;
  Suspension *suspension = nettrace_thread_state (self->suspensions, event->thread);
  EmberReader payload = nettrace_event_payload (event);

  /* Even the sampler's suspensions prove that collections would have been recorded. */
  ember_index_writer_mark_recorded (self->context->writer, EMBER_SPAN_GC_PAUSE);
  suspension->reason = ember_reader_u32 (&payload);
  set_open (self, suspension,
            suspension->reason == SUSPEND_FOR_GC || suspension->reason == SUSPEND_FOR_GC_PREPARATION);
  if (suspension->is_open)
    {
      suspension->span = nettrace_span_at (self->context, event, EMBER_SPAN_GC_PAUSE);
      suspension->n_losses = event->n_losses;
    }
}

/* Returns: (nullable): the collection that @suspension was for. */
static const Collection *
find_cause (const Collector *self, const Suspension *suspension)
{
  /* A background collection stops the process a second time, long after it began. */
  if (suspension->reason == SUSPEND_FOR_GC_PREPARATION)
    return self->latest_background.span.name != 0 ? &self->latest_background : NULL;
  return self->latest.span.name != 0 && self->latest.span.start >= suspension->span.start ? &self->latest
                                                                                          : NULL;
}

static void
on_restart (gpointer state, const NettraceEvent *event)
{
  Collector *self = state;
  Suspension *suspension = nettrace_thread_state (self->suspensions, event->thread);
  const Collection *cause = find_cause (self, suspension);
  EmberSpan *pause = &suspension->span;

  if (!suspension->is_open)
    return;
  set_open (self, suspension, FALSE);

  pause->duration = event->time - pause->start;
  pause->flags = event->n_losses != suspension->n_losses ? EMBER_SPAN_GUESSED : 0;
  pause->generation = EMBER_NO_GENERATION;
  if (cause != NULL)
    describe (self, cause, pause);
  else
    nettrace_span_describe (self->context, pause, "GC pause", NULL);
  ember_index_writer_add_span (self->context->writer, pause);
  self->context->paused += pause->duration;
}

static void
add_heap_size (Collector *self,
               const NettraceEvent *event,
               EmberReader *payload,
               const char *name,
               const char *label)
{
  EmberIndexWriter *writer = self->context->writer;
  EmberCounter counter = { name, label, "bytes", event->metadata->provider_name, EMBER_COUNTER_HEAP };
  guint64 size = ember_reader_u64 (payload);

  ember_reader_u64 (payload); /* how much was promoted */
  if (!payload->failed)
    ember_index_writer_add_point (writer, ember_index_writer_intern_counter (writer, &counter), event->time,
                                  (double) size);
}

static void
on_heap_stats (gpointer state, const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);

  add_heap_size (state, event, &payload, "heap-gen-0", "Gen 0");
  add_heap_size (state, event, &payload, "heap-gen-1", "Gen 1");
  add_heap_size (state, event, &payload, "heap-gen-2", "Gen 2");
  add_heap_size (state, event, &payload, "heap-loh", "LOH");
  ember_reader_take (&payload, 30); /* finalization, pins, sync blocks, handles, runtime instance */
  add_heap_size (state, event, &payload, "heap-poh", "POH");
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, GC_START, on_start },
    { NETTRACE_PROVIDER_RUNTIME, GC_STOP, on_stop },
    { NETTRACE_PROVIDER_RUNTIME, SUSPEND_START, on_suspend },
    { NETTRACE_PROVIDER_RUNTIME, RESTART_STOP, on_restart },
    { NETTRACE_PROVIDER_RUNTIME, HEAP_STATS, on_heap_stats },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

static void
init (gpointer state)
{
  Collector *self = state;

  self->suspensions = g_array_new (FALSE, TRUE, sizeof (Suspension));
  self->running = g_array_new (FALSE, FALSE, sizeof (Collection));
}

static void
finish (gpointer state)
{
  Collector *self = state;

  for (guint i = 0; i < self->running->len; i++)
    nettrace_span_write_unfinished (self->context, g_array_index (self->running, Collection, i).span);
}

static void
clear (gpointer state)
{
  Collector *self = state;

  g_array_unref (self->suspensions);
  g_array_unref (self->running);
}

const NettraceTracker nettrace_gc_tracker = { sizeof (Collector), init, choose, finish, clear };
