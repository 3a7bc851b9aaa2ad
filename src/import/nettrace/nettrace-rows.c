#include "nettrace-rows.h"

#include "ember-model.h"

#define BLOCK_HAS_COMPRESSED_ROWS 1

enum
{
  HAS_METADATA_ID = 1 << 0,
  HAS_SEQUENCE = 1 << 1,
  HAS_THREAD = 1 << 2,
  HAS_STACK_ID = 1 << 3,
  HAS_ACTIVITY = 1 << 4,
  HAS_RELATED_ACTIVITY = 1 << 5,
  HAS_PAYLOAD_SIZE = 1 << 7,
};

void
nettrace_rows_begin (EmberReader *block, NettraceRow *row)
{
  gsize header_size = ember_reader_u16 (block);

  /* The format allows uncompressed rows, but no runtime writes them. */
  if (!(ember_reader_u16 (block) & BLOCK_HAS_COMPRESSED_ROWS))
    ember_reader_fail (block);
  ember_reader_take (block, header_size - 2 * sizeof (guint16));
  *row = (NettraceRow){ 0 };
}

static const guint8 *
read_activity (EmberReader *block)
{
  static const guint8 none[EMBER_ACTIVITY_ID_SIZE];
  const guint8 *id = ember_reader_take (block, sizeof none);

  return id != NULL && memcmp (id, none, sizeof none) != 0 ? id : NULL;
}

gboolean
nettrace_rows_next (EmberReader *block, NettraceRow *row)
{
  guint8 flags;

  if (block->remaining == 0)
    return FALSE;

  flags = ember_reader_u8 (block);
  if (flags & HAS_METADATA_ID)
    row->metadata_id = ember_reader_varint (block);
  if (flags & HAS_SEQUENCE)
    {
      row->sequence += (guint32) ember_reader_varint (block);
      row->capture_thread = ember_reader_varint (block);
      ember_reader_varint (block); /* the processor */
    }
  row->sequence += row->metadata_id != 0;
  if (flags & HAS_THREAD)
    row->thread = ember_reader_varint (block);
  if (flags & HAS_STACK_ID)
    row->stack_id = ember_reader_varint (block);

  /* This wraps around where time steps back. */
  row->ticks += ember_reader_varint (block);
  if (flags & HAS_ACTIVITY)
    row->activity = read_activity (block);
  if (flags & HAS_RELATED_ACTIVITY)
    row->related_activity = read_activity (block);
  if (flags & HAS_PAYLOAD_SIZE)
    row->payload_size = ember_reader_varint (block);
  row->payload = ember_reader_take (block, row->payload_size);
  return !block->failed;
}
