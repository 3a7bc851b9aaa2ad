/* The time that the JIT compiler spends on each method. */

#include "ember-dotnet-name.h"
#include "nettrace-tracker.h"

enum
{
  METHOD_LOAD = 143,
  COMPILING_STARTED = 145
};

#define FLAG_JIT_COMPILED 8
#define TIER_SHIFT 7
#define TIER_MASK 7
/* Compiling one method can run a static constructor, which needs compiling in turn. */
#define NESTING_LIMIT 8

static const char *const tiers[] = {
  "unknown",
  "minimal",
  "optimized",
  "tier 0",
  "tier 1",
  "on-stack replacement",
  "tier 0, instrumented",
  "tier 1, instrumented",
};

typedef struct
{
  guint depth;
  struct
  {
    guint64 method;
    gint64 start;
  } open[NESTING_LIMIT];
} Compilations;

typedef struct
{
  NettraceContext *context;
  GArray *threads;
} Compiler;

static void
on_compiling_started (gpointer state, const NettraceEvent *event)
{
  Compilations *thread = nettrace_thread_state (((Compiler *) state)->threads, event->thread);
  EmberReader payload = nettrace_event_payload (event);

  /* Attempts that another thread overtook never end, and would fill the list. */
  thread->depth %= NESTING_LIMIT;
  thread->open[thread->depth].method = ember_reader_u64 (&payload);
  thread->open[thread->depth++].start = event->time;
}

/* The start is recorded only at the verbose level. */
static void
time_span (Compilations *thread, guint64 method, EmberSpan *span)
{
  for (guint depth = thread->depth; depth-- > 0;)
    if (thread->open[depth].method == method)
      {
        span->duration = span->start - thread->open[depth].start;
        span->start = thread->open[depth].start;
        thread->depth = depth;
        return;
      }
  span->flags |= EMBER_SPAN_UNTIMED;
}

static void
describe (NettraceContext *context, EmberReader *names, guint32 size, guint32 flags, EmberSpan *span)
{
  g_autofree char *type = ember_reader_utf16 (names);
  g_autofree char *method = ember_reader_utf16 (names);
  g_autofree char *signature = ember_reader_utf16 (names);
  g_autofree char *full_name = g_strconcat (type, ".", method, NULL);
  g_auto (EmberDotnetName) name = ember_dotnet_name_parse (type, method, signature);

  ember_fields_add_text (context->fields, "tier", tiers[flags >> TIER_SHIFT & TIER_MASK]);
  ember_fields_add_integer (context->fields, "code_bytes", size);
  ember_fields_add_text (context->fields, "method", full_name);
  nettrace_span_describe (context, span, name.label, NULL);
}

static void
on_method_load (gpointer state, const NettraceEvent *event)
{
  Compiler *self = state;
  EmberReader payload = nettrace_event_payload (event);
  EmberSpan span = nettrace_span_at (self->context, event, EMBER_SPAN_JIT);
  guint64 method = ember_reader_u64 (&payload);
  guint32 size;
  guint32 flags;

  ember_reader_take (&payload, 16); /* module and address */
  size = ember_reader_u32 (&payload);
  ember_reader_u32 (&payload); /* token */
  flags = ember_reader_u32 (&payload);
  if (!(flags & FLAG_JIT_COMPILED))
    return;

  time_span (nettrace_thread_state (self->threads, event->thread), method, &span);
  describe (self->context, &payload, size, flags, &span);
  ember_index_writer_add_span (self->context->writer, &span);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, COMPILING_STARTED, on_compiling_started },
    { NETTRACE_PROVIDER_RUNTIME, METHOD_LOAD, on_method_load },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

static void
init (gpointer state)
{
  ((Compiler *) state)->threads = g_array_new (FALSE, TRUE, sizeof (Compilations));
}

static void
clear (gpointer state)
{
  g_array_unref (((Compiler *) state)->threads);
}

const NettraceTracker nettrace_jit_tracker = { sizeof (Compiler), init, choose, NULL, clear };
