#include "nettrace-tables.h"

#include "ember-model.h"
#include "nettrace-framing.h"

#define LABEL_IS_LAST 0x80

enum
{
  THREAD_NAME = 1,
  THREAD_PID,
  THREAD_TID,
  THREAD_PAIR
};

enum
{
  LABEL_ACTIVITY = 1,
  LABEL_RELATED_ACTIVITY,
  LABEL_TRACE,
  LABEL_SPAN,
  LABEL_TEXT,
  LABEL_NUMBER,
  LABEL_OPCODE,
  LABEL_KEYWORDS,
  LABEL_LEVEL,
  LABEL_VERSION
};

typedef struct
{
  const guint8 *activity;
  const guint8 *related_activity;
} LabelList;

static void
thread_clear (gpointer thread)
{
  g_free (((NettraceThread *) thread)->name);
}

void
nettrace_tables_init (NettraceTables *self)
{
  *self = (NettraceTables){
    .threads = g_array_new (FALSE, FALSE, sizeof (NettraceThread)),
    .label_lists = g_array_new (FALSE, FALSE, sizeof (LabelList)),
    .label_blocks = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref),
  };
  g_array_set_clear_func (self->threads, thread_clear);
}

void
nettrace_tables_clear (NettraceTables *self)
{
  ember_id_map_clear (&self->thread_by_index);
  ember_id_map_clear (&self->label_list_by_index);
  g_array_unref (self->threads);
  g_array_unref (self->label_lists);
  g_ptr_array_unref (self->label_blocks);
}

/* An entry of a kind that we do not know has no length, so it ends the row. */
static NettraceThread
read_thread (EmberReader *row)
{
  NettraceThread thread = { 0 };

  while (row->remaining > 0)
    switch (ember_reader_u8 (row))
      {
      case THREAD_NAME:
        g_free (thread.name);
        thread.name = nettrace_read_text (row);
        break;
      case THREAD_PID:
        thread.pid = ember_reader_varint (row);
        break;
      case THREAD_TID:
        thread.tid = ember_reader_varint (row);
        break;
      case THREAD_PAIR:
        nettrace_skip_text (row);
        nettrace_skip_text (row);
        break;
      default:
        return thread;
      }
  return thread;
}

gboolean
nettrace_tables_add_threads (NettraceTables *self, GBytes *block)
{
  for (EmberReader reader = ember_reader_of_bytes (block); reader.remaining > 0;)
    {
      EmberReader row = ember_reader_slice (&reader, ember_reader_u16 (&reader));
      guint64 index = ember_reader_varint (&row);
      NettraceThread thread = read_thread (&row);

      *ember_id_map_slot (&self->thread_by_index, index) = g_array_append_val (self->threads, thread)->len;
      if (row.failed)
        return FALSE;
    }
  return TRUE;
}

static void
read_label (EmberReader *reader, guint kind, LabelList *list)
{
  static const guint8 sizes[] = { [LABEL_TRACE] = 16,   [LABEL_SPAN] = 8,  [LABEL_OPCODE] = 1,
                                  [LABEL_KEYWORDS] = 8, [LABEL_LEVEL] = 1, [LABEL_VERSION] = 1 };

  if (kind == LABEL_ACTIVITY)
    list->activity = nettrace_read_activity (reader);
  else if (kind == LABEL_RELATED_ACTIVITY)
    list->related_activity = nettrace_read_activity (reader);
  else if (kind == LABEL_TEXT || kind == LABEL_NUMBER)
    {
      nettrace_skip_text (reader);
      if (kind == LABEL_TEXT)
        nettrace_skip_text (reader);
      else
        ember_reader_varint (reader);
    }
  else if (kind > 0 && kind < G_N_ELEMENTS (sizes))
    ember_reader_take (reader, sizes[kind]);
  else
    ember_reader_fail (reader);
}

gboolean
nettrace_tables_add_labels (NettraceTables *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);
  guint32 index = ember_reader_u32 (&reader);

  g_ptr_array_add (self->label_blocks, g_bytes_ref (block));
  for (guint32 count = ember_reader_u32 (&reader); count > 0 && !reader.failed; count--)
    {
      LabelList list = { 0 };

      for (guint8 kind = 0; !(kind & LABEL_IS_LAST) && !reader.failed;)
        {
          kind = ember_reader_u8 (&reader);
          read_label (&reader, kind & ~LABEL_IS_LAST, &list);
        }
      *ember_id_map_slot (&self->label_list_by_index, index++) =
          g_array_append_val (self->label_lists, list)->len;
    }
  return !reader.failed;
}

NettraceThread *
nettrace_tables_find_thread (const NettraceTables *self, guint64 index)
{
  guint32 position = ember_id_map_lookup (&self->thread_by_index, index);

  return position > 0 ? &g_array_index (self->threads, NettraceThread, position - 1) : NULL;
}

void
nettrace_tables_apply_labels (const NettraceTables *self, NettraceRow *row)
{
  guint32 position = ember_id_map_lookup (&self->label_list_by_index, row->label_list);
  LabelList list =
      position > 0 ? g_array_index (self->label_lists, LabelList, position - 1) : (LabelList){ 0 };

  row->activity = list.activity;
  row->related_activity = list.related_activity;
}

void
nettrace_tables_forget_threads (NettraceTables *self)
{
  g_array_set_size (self->threads, 0);
  ember_id_map_clear (&self->thread_by_index);
}

void
nettrace_tables_forget_labels (NettraceTables *self)
{
  g_array_set_size (self->label_lists, 0);
  g_ptr_array_set_size (self->label_blocks, 0);
  ember_id_map_clear (&self->label_list_by_index);
}
