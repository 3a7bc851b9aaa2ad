#include "nettrace-stacks.h"

#include "ember-id-map.h"

/* EventPipe walks this many frames from the leaf, and leaves out the rest. */
#define CUT_DEPTH 100

typedef struct
{
  EmberReader addresses; /* leaf first */
  guint32 stack;
  guint n_changes; /* when it was resolved */
  guint space;
} Entry;

struct _NettraceStacks
{
  EmberIndexWriter *writer;
  const EmberCodeMap *code;
  guint pointer_size;

  GPtrArray *blocks;
  GArray *entries;
  EmberIdMap entry_by_stack_id; /* positions, plus 1 */

  GArray *frames;
  EmberIdMap frame_by_address;
  guint32 cut_marker;
  gboolean is_native;
  GArray *expiries; /* times, by space */
  guint n_expiries;
};

NettraceStacks *
nettrace_stacks_new (EmberIndexWriter *writer, const EmberCodeMap *code, guint pointer_size)
{
  NettraceStacks *self = g_new0 (NettraceStacks, 1);

  self->writer = writer;
  self->code = code;
  self->pointer_size = pointer_size;
  self->blocks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  self->frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (NettraceFrame)), 1);
  self->expiries = g_array_new (FALSE, TRUE, sizeof (gint64));
  return self;
}

void
nettrace_stacks_set_native (NettraceStacks *self)
{
  self->is_native = TRUE;
}

gboolean
nettrace_stacks_are_native (const NettraceStacks *self)
{
  return self->is_native;
}

void
nettrace_stacks_expire (NettraceStacks *self, guint space, gint64 time)
{
  g_array_set_size (self->expiries, MAX (self->expiries->len, space + 1));
  g_array_index (self->expiries, gint64, space) = time;
  self->n_expiries++;
}

gboolean
nettrace_stacks_add_block (NettraceStacks *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);
  guint32 stack_id = ember_reader_u32 (&reader);

  g_ptr_array_add (self->blocks, g_bytes_ref (block));
  for (guint32 count = ember_reader_u32 (&reader); count > 0 && !reader.failed; count--)
    {
      Entry entry = { ember_reader_slice (&reader, ember_reader_u32 (&reader)) };

      g_array_append_val (self->entries, entry);
      *ember_id_map_slot (&self->entry_by_stack_id, stack_id++) = self->entries->len;
    }
  return !reader.failed;
}

void
nettrace_stacks_forget (NettraceStacks *self)
{
  g_ptr_array_set_size (self->blocks, 0);
  g_array_set_size (self->entries, 0);
  ember_id_map_clear (&self->entry_by_stack_id);
}

static guint32
add_frame (NettraceStacks *self, NettraceFrame frame)
{
  g_array_append_val (self->frames, frame);
  return ember_index_writer_add_frame (self->writer, frame.address);
}

/* Names are not known yet, so an address becomes a new frame whenever its code may have gone. */
static guint32
intern_frame (NettraceStacks *self, guint64 address, guint space, gint64 time)
{
  guint64 key = nettrace_address_in_space (address, space);
  guint32 *frame = ember_id_map_slot (&self->frame_by_address, key);
  gint64 since = g_array_index (self->frames, NettraceFrame, *frame).time;

  if (*frame == 0 || ember_code_map_may_have_changed (self->code, key, since) ||
      (space < self->expiries->len && since < g_array_index (self->expiries, gint64, space)))
    *frame = add_frame (self, (NettraceFrame){ address, time, space });
  return *frame;
}

static guint32
intern_stack (NettraceStacks *self, EmberReader addresses, guint space, gint64 time)
{
  gsize depth = addresses.remaining / self->pointer_size;
  guint32 stack = 0;

  if (depth == CUT_DEPTH && !self->is_native)
    {
      if (self->cut_marker == 0)
        self->cut_marker = add_frame (self, (NettraceFrame){ .is_cut_marker = TRUE });
      stack = ember_index_writer_intern_stack (self->writer, 0, self->cut_marker);
    }
  while (depth-- > 0)
    {
      EmberReader reader = addresses;
      guint64 address;

      ember_reader_take (&reader, depth * self->pointer_size);
      address = self->pointer_size == 8 ? ember_reader_u64 (&reader) : ember_reader_u32 (&reader);
      stack =
          ember_index_writer_intern_stack (self->writer, stack, intern_frame (self, address, space, time));
    }
  return stack;
}

guint32
nettrace_stacks_resolve (NettraceStacks *self, guint32 stack_id, guint space, gint64 time)
{
  guint32 position = ember_id_map_lookup (&self->entry_by_stack_id, stack_id);
  guint n_changes = ember_code_map_count_unloads (self->code) + self->n_expiries;
  Entry *entry;

  if (position == 0)
    return 0;
  entry = &g_array_index (self->entries, Entry, position - 1);
  if (entry->stack == 0 || entry->n_changes != n_changes || entry->space != space)
    *entry =
        (Entry){ entry->addresses, intern_stack (self, entry->addresses, space, time), n_changes, space };
  return entry->stack;
}

const GArray *
nettrace_stacks_get_frames (const NettraceStacks *self)
{
  return self->frames;
}

void
nettrace_stacks_free (NettraceStacks *self)
{
  ember_id_map_clear (&self->entry_by_stack_id);
  ember_id_map_clear (&self->frame_by_address);
  g_ptr_array_unref (self->blocks);
  g_array_unref (self->entries);
  g_array_unref (self->frames);
  g_array_unref (self->expiries);
  g_free (self);
}
