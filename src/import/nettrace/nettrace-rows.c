#include "nettrace-rows.h"

#include "ember-model.h"
#include "nettrace-framing.h"

#define BLOCK_HAS_COMPRESSED_ROWS 1

enum
{
  HAS_METADATA_ID = 1 << 0,
  HAS_SEQUENCE = 1 << 1,
  HAS_THREAD = 1 << 2,
  HAS_STACK_ID = 1 << 3,
  HAS_ACTIVITY = 1 << 4, /* or labels */
  HAS_RELATED_ACTIVITY = 1 << 5,
  HAS_PAYLOAD_SIZE = 1 << 7,
};

void
nettrace_rows_begin (EmberReader *block, guint version, NettraceRow *row)
{
  gsize header_size = ember_reader_u16 (block);

  *row = (NettraceRow){ .has_labels = version >= NETTRACE_TABLES_VERSION,
                        .is_compressed = ember_reader_u16 (block) & BLOCK_HAS_COMPRESSED_ROWS };
  /* Earlier versions allow uncompressed rows too, but no runtime wrote them. */
  if (!row->is_compressed && !row->has_labels)
    ember_reader_fail (block);
  ember_reader_take (block, header_size - 2 * sizeof (guint16));
}

const guint8 *
nettrace_read_activity (EmberReader *reader)
{
  static const guint8 none[EMBER_ACTIVITY_ID_SIZE];
  const guint8 *id = ember_reader_take (reader, sizeof none);

  return id != NULL && memcmp (id, none, sizeof none) != 0 ? id : NULL;
}

static gboolean
read_uncompressed (EmberReader *block, NettraceRow *row)
{
  EmberReader fields = ember_reader_slice (block, ember_reader_u32 (block));

  row->metadata_id = ember_reader_u32 (&fields) & G_MAXINT32;
  row->sequence = ember_reader_u32 (&fields);
  row->thread = ember_reader_u64 (&fields);
  row->capture_thread = ember_reader_u64 (&fields);
  ember_reader_u32 (&fields); /* the processor */
  row->stack_id = ember_reader_u32 (&fields);
  row->ticks = ember_reader_u64 (&fields);
  row->label_list = ember_reader_u32 (&fields);
  row->payload_size = ember_reader_u32 (&fields);
  row->payload = ember_reader_take (&fields, row->payload_size);
  if (fields.failed)
    ember_reader_fail (block);
  return !block->failed;
}

gboolean
nettrace_rows_next (EmberReader *block, NettraceRow *row)
{
  guint8 flags;

  if (block->remaining == 0)
    return FALSE;
  if (G_UNLIKELY (!row->is_compressed))
    return read_uncompressed (block, row);

  flags = ember_reader_u8 (block);
  if (flags & HAS_METADATA_ID)
    row->metadata_id = ember_reader_varint (block);
  if (flags & HAS_SEQUENCE)
    {
      row->sequence += (guint32) ember_reader_varint (block);
      row->capture_thread = ember_reader_varint (block);
      ember_reader_varint (block); /* the processor */
    }
  row->sequence += row->metadata_id != 0 || row->has_labels;
  if (flags & HAS_THREAD)
    row->thread = ember_reader_varint (block);
  if (flags & HAS_STACK_ID)
    row->stack_id = ember_reader_varint (block);

  /* This wraps around where time steps back. */
  row->ticks += ember_reader_varint (block);
  if ((flags & HAS_ACTIVITY) && row->has_labels)
    row->label_list = ember_reader_varint (block);
  else if (flags & HAS_ACTIVITY)
    row->activity = nettrace_read_activity (block);
  if ((flags & HAS_RELATED_ACTIVITY) && !row->has_labels)
    row->related_activity = nettrace_read_activity (block);
  if (flags & HAS_PAYLOAD_SIZE)
    row->payload_size = ember_reader_varint (block);
  row->payload = ember_reader_take (block, row->payload_size);
  return !block->failed;
}
