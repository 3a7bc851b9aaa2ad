#include "ember-chunk.h"

#include "ember-zstd.h"

#define FULL_SIZE (512 << 10)
#define UNPACKED_LIMIT (256 << 20)
/* More than any record's numbers can take, so that they are written without further checks. */
#define RECORD_ROOM 128

enum
{
  HAS_ACTIVITY = 1 << 0,
  HAS_RELATED_ACTIVITY = 1 << 1,
  N_EVENT_FLAGS = 2
};

static void
reserve (EmberChunk *self, gsize size)
{
  if (G_LIKELY (self->capacity - self->size >= size))
    return;
  self->capacity = MAX (self->capacity * 2, self->size + size);
  self->data = g_realloc (self->data, self->capacity);
}

static inline void
put_number (EmberChunk *self, guint64 value)
{
  guint8 *position = self->data + self->size;

  for (; value >= 0x80; value >>= 7)
    *position++ = (guint8) (value | 0x80);
  *position++ = (guint8) value;
  self->size = position - self->data;
}

static void
put_bytes (EmberChunk *self, const guint8 *bytes, gsize size)
{
  if (bytes == NULL || size == 0)
    return;
  reserve (self, size);
  memcpy (self->data + self->size, bytes, size);
  self->size += size;
}

/* Spans are written as they end, so their starts can step back: the low bit is the sign. */
static void
begin_record (EmberChunk *self, gint64 time)
{
  gint64 step = time - self->last_time;

  reserve (self, RECORD_ROOM);
  put_number (self, step < 0 ? (guint64) -step << 1 | 1 : (guint64) step << 1);
  if (self->count++ == 0)
    self->first_time = time;
  self->last_time = time;
}

static inline gint64
read_time (EmberReader *chunk, gint64 previous)
{
  guint64 number = ember_reader_varint (chunk);
  gint64 step = (gint64) MIN (number >> 1, (guint64) EMBER_TIME_LIMIT);

  return number & 1 ? previous - step : previous + step;
}

void
ember_chunk_add_sample (EmberChunk *self, const EmberSample *sample)
{
  begin_record (self, sample->time);
  put_number (self, sample->weight);
  put_number (self, sample->stack);
  put_number (self, sample->thread);
  put_number (self, (guint64) sample->object_type << 8 | sample->flags);
}

gboolean
ember_chunk_read_sample (EmberReader *chunk, EmberSample *sample)
{
  guint64 type_and_flags;

  sample->time = read_time (chunk, sample->time);
  sample->weight = (gint64) ember_reader_varint (chunk);
  sample->stack = ember_reader_varint (chunk);
  sample->thread = ember_reader_varint (chunk);
  type_and_flags = ember_reader_varint (chunk);
  sample->object_type = type_and_flags >> 8;
  sample->flags = type_and_flags & 0xff;
  return !chunk->failed;
}

void
ember_chunk_add_span (EmberChunk *self, const EmberSpan *span)
{
  const guint64 numbers[] = { span->duration, span->thread,  span->stack, span->name,  span->group,
                              span->fields,   span->request, span->kind,  span->flags, span->generation };

  begin_record (self, span->start);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    put_number (self, numbers[i]);
}

gboolean
ember_chunk_read_span (EmberReader *chunk, EmberSpan *span)
{
  span->start = read_time (chunk, span->start);
  span->duration = (gint64) ember_reader_varint (chunk);
  span->thread = ember_reader_varint (chunk);
  span->stack = ember_reader_varint (chunk);
  span->name = ember_reader_varint (chunk);
  span->group = ember_reader_varint (chunk);
  span->fields = ember_reader_varint (chunk);
  span->request = ember_reader_varint (chunk);
  span->kind = ember_reader_varint (chunk);
  span->flags = ember_reader_varint (chunk);
  span->generation = ember_reader_varint (chunk);
  return !chunk->failed;
}

void
ember_chunk_add_event (EmberChunk *self, EmberChunk *payloads, const EmberEvent *event)
{
  guint flags = (event->activity != NULL ? HAS_ACTIVITY : 0) |
                (event->related_activity != NULL ? HAS_RELATED_ACTIVITY : 0);

  begin_record (self, event->time);
  put_number (self, (guint64) event->type << N_EVENT_FLAGS | flags);
  put_number (self, event->thread);
  put_number (self, event->stack);
  put_number (self, event->payload_size);
  put_bytes (payloads, event->activity, EMBER_ACTIVITY_ID_SIZE);
  put_bytes (payloads, event->related_activity, EMBER_ACTIVITY_ID_SIZE);
  put_bytes (payloads, event->payload, event->payload_size);
}

gboolean
ember_chunk_read_event (EmberReader *chunk, EmberReader *payloads, EmberEvent *event)
{
  guint64 type_and_flags;

  event->time = read_time (chunk, event->time);
  type_and_flags = ember_reader_varint (chunk);
  event->type = type_and_flags >> N_EVENT_FLAGS;
  event->thread = ember_reader_varint (chunk);
  event->stack = ember_reader_varint (chunk);
  event->payload_size = ember_reader_varint (chunk);
  event->activity =
      type_and_flags & HAS_ACTIVITY ? ember_reader_take (payloads, EMBER_ACTIVITY_ID_SIZE) : NULL;
  event->related_activity =
      type_and_flags & HAS_RELATED_ACTIVITY ? ember_reader_take (payloads, EMBER_ACTIVITY_ID_SIZE) : NULL;
  event->payload = ember_reader_take (payloads, event->payload_size);
  return !chunk->failed && !payloads->failed;
}

gboolean
ember_chunk_is_full (const EmberChunk *self)
{
  return self->size >= FULL_SIZE;
}

GBytes *
ember_chunk_take (EmberChunk *self)
{
  GBytes *packed = ember_zstd_pack (self->data, self->size);

  *self = (EmberChunk){ .data = self->data, .capacity = self->capacity };
  return packed;
}

void
ember_chunk_clear (EmberChunk *self)
{
  g_free (self->data);
  *self = (EmberChunk){ 0 };
}

GBytes *
ember_chunk_unpack (gconstpointer packed, gsize size)
{
  return ember_zstd_unpack (packed, size, UNPACKED_LIMIT);
}
