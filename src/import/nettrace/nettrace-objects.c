/* Allocations and exceptions: the samples that have a type as well as a stack. */

#include <math.h>

#include "dotnet/dotnet-roles.h"
#include "ember-dotnet-name.h"
#include "nettrace-tracker.h"

enum
{
  ALLOCATION_TICK = 10,
  EXCEPTION_THROWN = 80,
  ALLOCATION_SAMPLED = 303
};

enum
{
  HEAP_LARGE = 1
};

/* The mean distance in bytes between two sampled allocations. */
#define SAMPLING_DISTANCE 102400.0
#define SIZE_LIMIT (G_GUINT64_CONSTANT (1) << 40)

typedef struct
{
  guint32 object_type;
  guint32 name;
  guint32 fields;
} Description;

typedef struct
{
  NettraceContext *context;
  guint32 ticked_metric;
  guint32 sampled_metric;
  guint32 exceptions_metric;
  /* Both are keyed by the UTF-16 of the event, which spares converting it a million times. */
  GHashTable *types;
  GHashTable *exceptions;
} Objects;

static guint
units_hash (gconstpointer data)
{
  EmberReader units = *(const EmberReader *) data;
  guint64 hash = units.remaining;

  while (units.remaining >= sizeof hash)
    hash = (hash ^ hash >> 29) * 31 + ember_reader_u64 (&units);
  return (guint) (hash ^ hash >> 32);
}

static gboolean
units_equal (gconstpointer a, gconstpointer b)
{
  const EmberReader *first = a;
  const EmberReader *second = b;

  return first->remaining == second->remaining &&
         (first->remaining == 0 || memcmp (first->position, second->position, first->remaining) == 0);
}

static EmberReader *
units_copy (EmberReader units)
{
  EmberReader *copy = g_malloc (sizeof *copy + units.remaining);

  *copy = ember_reader (copy + 1, units.remaining);
  ember_reader_copy (&units, copy + 1, units.remaining);
  return copy;
}

static guint32
intern_type (Objects *self, EmberReader units)
{
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (self->types, &units));

  if (id == 0)
    {
      g_autofree char *name = units.remaining > 0 ? ember_utf16_to_text (units) : g_strdup ("[unknown]");
      g_autofree char *label = units.remaining > 0 ? ember_dotnet_type_label (name) : g_strdup (name);

      id = ember_index_writer_add_object_type (
          self->context->writer, &(EmberObjectType){ name, label, dotnet_trait_of_type (name) });
      g_hash_table_insert (self->types, units_copy (units), GUINT_TO_POINTER (id));
    }
  return id;
}

static void
add_sample (Objects *self,
            const NettraceEvent *event,
            guint32 metric,
            guint64 weight,
            guint32 type,
            gboolean is_large)
{
  EmberSample sample = { event->time, (gint64) MIN (weight, SIZE_LIMIT),       event->stack, event->thread,
                         type,        is_large ? EMBER_SAMPLE_LARGE_OBJECT : 0 };

  ember_index_writer_add_sample (self->context->writer, metric, &sample);
}

/* A tick comes about every 100 KB, and charges them all to the object that crossed the line. */
static void
on_allocation_tick (gpointer state, const NettraceEvent *event)
{
  Objects *self = state;
  EmberReader payload = nettrace_event_payload (event);
  guint64 amount = ember_reader_u32 (&payload);
  guint32 heap = ember_reader_u32 (&payload);

  ember_reader_u16 (&payload);
  if (payload.remaining > 0)
    amount = ember_reader_u64 (&payload);
  ember_reader_take (&payload, self->context->header.pointer_size);
  add_sample (self, event, self->ticked_metric, amount,
              intern_type (self, ember_reader_skip_utf16 (&payload)), heap == HEAP_LARGE);
}

/* Each byte has the same chance of being sampled, so an object stands for its size over its chance. */
static void
on_allocation_sampled (gpointer state, const NettraceEvent *event)
{
  Objects *self = state;
  guint pointer_size = self->context->header.pointer_size;
  EmberReader payload = nettrace_event_payload (event);
  guint32 heap = ember_reader_u32 (&payload);
  guint32 type;
  guint64 recorded_size;
  double size;

  ember_reader_take (&payload, sizeof (guint16) + pointer_size);
  type = intern_type (self, ember_reader_skip_utf16 (&payload));
  ember_reader_take (&payload, pointer_size);
  recorded_size = ember_reader_u64 (&payload);
  size = (double) CLAMP (recorded_size, 1, SIZE_LIMIT);
  add_sample (self, event, self->sampled_metric,
              (guint64) floor (size / (1 - exp (-size / SAMPLING_DISTANCE)) + 0.5), type, heap == HEAP_LARGE);
}

static Description *
describe_exception (Objects *self, EmberReader type, EmberReader message)
{
  g_autofree char *type_name = ember_utf16_to_text (type);
  g_autofree char *text = ember_utf16_to_text (message);
  EmberSpan span = { 0 };

  ember_fields_add_text (self->context->fields, "type", type_name);
  ember_fields_add_text (self->context->fields, "message", text);
  nettrace_span_describe (self->context, &span, type_name, NULL);
  return g_memdup2 (&(Description){ intern_type (self, type), span.name, span.fields }, sizeof (Description));
}

static void
on_exception (gpointer state, const NettraceEvent *event)
{
  Objects *self = state;
  EmberReader payload = nettrace_event_payload (event);
  EmberReader type = ember_reader_skip_utf16 (&payload);
  EmberReader message = ember_reader_skip_utf16 (&payload);
  EmberReader both = ember_reader (event->payload, event->payload_size - payload.remaining);
  Description *description = g_hash_table_lookup (self->exceptions, &both);
  EmberSpan span = nettrace_span_at (self->context, event, EMBER_SPAN_EXCEPTION);

  if (description == NULL)
    {
      description = describe_exception (self, type, message);
      g_hash_table_insert (self->exceptions, units_copy (both), description);
    }
  span.name = description->name;
  span.group = description->name;
  span.fields = description->fields;
  ember_index_writer_add_span (self->context->writer, &span);
  add_sample (self, event, self->exceptions_metric, 1, description->object_type, FALSE);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, ALLOCATION_TICK, on_allocation_tick },
    { NETTRACE_PROVIDER_RUNTIME, ALLOCATION_SAMPLED, on_allocation_sampled },
    { NETTRACE_PROVIDER_RUNTIME, EXCEPTION_THROWN, on_exception },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

static void
init (gpointer state)
{
  Objects *self = state;
  EmberIndexWriter *writer = self->context->writer;

  /* The two estimate the same bytes. Where a trace has both, the writer keeps the first. */
  self->ticked_metric = ember_index_writer_add_metric (writer, "alloc", EMBER_UNIT_BYTES);
  self->sampled_metric = ember_index_writer_add_metric (writer, "alloc", EMBER_UNIT_BYTES);
  self->exceptions_metric = ember_index_writer_add_metric (writer, "exceptions", EMBER_UNIT_COUNT);
  self->types = g_hash_table_new_full (units_hash, units_equal, g_free, NULL);
  self->exceptions = g_hash_table_new_full (units_hash, units_equal, g_free, g_free);
}

static void
clear (gpointer state)
{
  Objects *self = state;

  g_hash_table_unref (self->types);
  g_hash_table_unref (self->exceptions);
}

const NettraceTracker nettrace_objects_tracker = { sizeof (Objects), init, choose, NULL, clear };
