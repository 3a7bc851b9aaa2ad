/* The layouts are those of perf_event_open(2). */

#include "perf-entry.h"

#define WORD_SIZE sizeof (guint64)
#define BRANCH_WORDS 3
/* Newer than the headers that we build against. */
#define FORMAT_LOST (1 << 4)
#define BRANCH_HAS_INDEX (1 << 17)
#define BRANCH_HAS_COUNTERS (1 << 19)

#define TRAILER_FIELDS                                                                             \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | \
   PERF_SAMPLE_IDENTIFIER)

static gsize
count_bits (guint64 mask)
{
  return __builtin_popcountll (mask);
}

static EmberReader
read_words (EmberReader *reader, guint64 count)
{
  return ember_reader_slice (reader, MIN (count, G_MAXUINT32) * WORD_SIZE);
}

static guint64
read_if (EmberReader *reader, guint64 is_present)
{
  return is_present ? ember_reader_u64 (reader) : 0;
}

/* Events may differ in layout, but perf sees to it that the id is at the same place in all. */
static const PerfEvent *
find_event (const PerfHeader *header, const PerfRecord *record)
{
  const PerfEvent *first = header->events->len > 0 ? g_ptr_array_index (header->events, 0) : NULL;
  guint64 fields = first != NULL ? first->attributes.sample_type : 0;
  gboolean has_identifier = (fields & PERF_SAMPLE_IDENTIFIER) != 0;
  EmberReader body = record->body;

  if (header->events->len <= 1 || !(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
    return first;
  if (record->type == PERF_RECORD_SAMPLE)
    read_words (&body, has_identifier ? 0
                                      : count_bits (fields & (PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                                              PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)));
  else if (first->attributes.sample_id_all)
    ember_reader_take (
        &body,
        body.remaining -
            WORD_SIZE *
                (1 + (has_identifier ? 0 : count_bits (fields & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)))));
  else
    return first;
  return perf_header_find_event (header, ember_reader_u64 (&body));
}

static void
read_thread_and_time (PerfEntry *self, EmberReader *reader)
{
  guint64 fields = self->event->attributes.sample_type;
  guint64 ids = read_if (reader, fields & PERF_SAMPLE_TID);

  self->pid = (guint32) ids;
  self->tid = ids >> 32;
  self->clock = read_if (reader, fields & PERF_SAMPLE_TIME);
  /* perf's mark for "no time". */
  if (self->clock == G_MAXUINT64)
    self->clock = 0;
}

static gboolean
parse_trailer (PerfEntry *self)
{
  EmberReader trailer = self->record.body;

  if (!self->event->attributes.sample_id_all)
    return TRUE;
  self->record.body = ember_reader_slice (
      &trailer,
      trailer.remaining - WORD_SIZE * count_bits (self->event->attributes.sample_type & TRAILER_FIELDS));
  read_thread_and_time (self, &trailer);
  return !trailer.failed;
}

static void
read_counts (PerfEntry *self, EmberReader *body)
{
  guint64 format = self->event->attributes.read_format;
  gsize n_times = count_bits (format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  gsize n_words = 1 + count_bits (format & (PERF_FORMAT_ID | FORMAT_LOST));
  guint64 n_members;

  if (!(format & PERF_FORMAT_GROUP))
    {
      read_words (body, n_words + n_times);
      return;
    }
  n_members = ember_reader_u64 (body);
  read_words (body, n_times);
  self->counts = read_words (body, MIN (n_members, G_MAXUINT32) * n_words);
  if (!(format & PERF_FORMAT_ID))
    self->counts = (EmberReader){ 0 };
}

gboolean
perf_entry_next_count (PerfEntry *self, guint64 *id, guint64 *count)
{
  *count = ember_reader_u64 (&self->counts);
  *id = ember_reader_u64 (&self->counts);
  read_if (&self->counts, self->event->attributes.read_format & FORMAT_LOST);
  return !self->counts.failed;
}

static void
skip_branches (EmberReader *body, guint64 kinds)
{
  guint64 count = ember_reader_u64 (body);

  read_if (body, kinds & BRANCH_HAS_INDEX);
  read_words (body, MIN (count, G_MAXUINT32) * (BRANCH_WORDS + ((kinds & BRANCH_HAS_COUNTERS) != 0)));
}

static void
read_user_state (PerfEntry *self, EmberReader *body)
{
  const struct perf_event_attr *attributes = &self->event->attributes;
  guint64 abi = read_if (body, attributes->sample_type & PERF_SAMPLE_REGS_USER);
  EmberReader registers =
      read_words (body, abi != PERF_SAMPLE_REGS_ABI_NONE ? count_bits (attributes->sample_regs_user) : 0);
  guint64 room = read_if (body, attributes->sample_type & PERF_SAMPLE_STACK_USER);
  EmberReader copy = ember_reader_slice (body, room);
  guint64 size = read_if (body, room);

  if (abi == PERF_SAMPLE_REGS_ABI_64)
    self->registers = registers;
  self->stack = ember_reader_slice (&copy, MIN (size, room));
}

static gboolean
parse_sample (PerfEntry *self)
{
  const struct perf_event_attr *attributes = &self->event->attributes;
  guint64 fields = attributes->sample_type;
  EmberReader body = self->record.body;

  read_if (&body, fields & PERF_SAMPLE_IDENTIFIER);
  self->ip = read_if (&body, fields & PERF_SAMPLE_IP);
  read_thread_and_time (self, &body);
  read_words (&body, count_bits (fields & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                           PERF_SAMPLE_CPU)));
  if (fields & PERF_SAMPLE_PERIOD)
    self->period = ember_reader_u64 (&body);
  else if (!attributes->freq)
    self->period = attributes->sample_period;
  if (fields & PERF_SAMPLE_READ)
    read_counts (self, &body);
  if (fields & PERF_SAMPLE_CALLCHAIN)
    self->chain = read_words (&body, ember_reader_u64 (&body));
  if (fields & PERF_SAMPLE_RAW)
    ember_reader_take (&body, ember_reader_u32 (&body));
  if (fields & PERF_SAMPLE_BRANCH_STACK)
    skip_branches (&body, attributes->branch_sample_type);
  read_user_state (self, &body);
  return !body.failed;
}

gboolean
perf_entry_parse (PerfEntry *self, const PerfHeader *header, const PerfRecord *record)
{
  *self = (PerfEntry){ *record, find_event (header, record) };
  return self->event != NULL &&
         (record->type == PERF_RECORD_SAMPLE ? parse_sample (self) : parse_trailer (self));
}
