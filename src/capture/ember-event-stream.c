#include "ember-event-stream.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "ember-capture-error.h"
#include "ember-event-format.h"
#include "ember-event-writer.h"
#include "ember-providers.h"

#define TRACE_FIELDS_SIZE 48
#define ACTIVITY_ID_SIZE 16
#define TYPE_NAME_LIMIT 64
#define BLOCK_LIMIT (32 << 20)
#define KIND_LIMIT (1 << 20)

typedef struct
{
  guint32 kind;
  guint32 sequence;
  guint64 capture_thread;
  guint64 ticks;
  gsize payload_size;
} Row;

struct _EmberEventStream
{
  int file;
  GByteArray *pending;
  GArray *kinds;         /* of EmberEventKind, by metadata id */
  GHashTable *sequences; /* the last number from each thread */
  guint64 last_ticks;
  EmberStreamTally tally;
  EmberEventFunc func;
  gpointer user_data;
};

static void
kind_clear (gpointer data)
{
  g_free (((EmberEventKind *) data)->provider);
  g_free (((EmberEventKind *) data)->name);
}

static gboolean
fail_to_write (int number, GError **error)
{
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number), _ ("The file cannot be written: %s"),
               g_strerror (number));
  return FALSE;
}

EmberEventStream *
ember_event_stream_new (const char *path, GError **error)
{
  int file = path != NULL ? open (path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
  EmberEventStream *self;

  if (path != NULL && file < 0)
    {
      fail_to_write (errno, error);
      return NULL;
    }
  self = g_new0 (EmberEventStream, 1);
  self->file = file;
  self->pending = g_byte_array_new ();
  self->kinds = g_array_new (FALSE, TRUE, sizeof (EmberEventKind));
  g_array_set_clear_func (self->kinds, kind_clear);
  self->sequences = g_hash_table_new (NULL, NULL);
  return self;
}

void
ember_event_stream_free (EmberEventStream *self)
{
  if (self->file >= 0)
    close (self->file);
  g_byte_array_unref (self->pending);
  g_array_unref (self->kinds);
  g_hash_table_unref (self->sequences);
  g_free (self);
}

void
ember_event_stream_watch (EmberEventStream *self, EmberEventFunc func, gpointer user_data)
{
  self->func = func;
  self->user_data = user_data;
}

/* Writes all of @bytes or none. */
static gboolean
keep (EmberEventStream *self, const guint8 *bytes, gsize size, GError **error)
{
  for (gsize done = 0; self->file >= 0 && done < size;)
    {
      ssize_t n = TEMP_FAILURE_RETRY (
          pwrite (self->file, bytes + done, size - done, (off_t) (self->tally.size + done)));

      if (n < 0)
        {
          int number = errno;

          return fail_to_write (ftruncate (self->file, (off_t) self->tally.size) == 0 ? number : errno,
                                error);
        }
      done += n;
    }
  self->tally.size += size;
  return TRUE;
}

/* Each thread numbers its events from 1, the dropped ones too. A lower number is a new thread. */
static void
advance_sequence (EmberEventStream *self, guint64 thread, guint32 sequence, guint32 n_received)
{
  guint32 last = GPOINTER_TO_UINT (g_hash_table_lookup (self->sequences, GSIZE_TO_POINTER (thread)));

  if (sequence > last)
    self->tally.n_lost += sequence - last - n_received;
  g_hash_table_insert (self->sequences, GSIZE_TO_POINTER (thread), GUINT_TO_POINTER (sequence));
}

static void
read_sequence_point (EmberEventStream *self, EmberReader block)
{
  guint64 ticks = ember_reader_u64 (&block);

  self->last_ticks = MAX (self->last_ticks, ticks);
  for (guint32 count = ember_reader_u32 (&block); count > 0 && block.remaining > 0; count--)
    {
      guint64 thread = ember_reader_u64 (&block);
      guint32 sequence = ember_reader_u32 (&block);

      if (sequence > GPOINTER_TO_UINT (g_hash_table_lookup (self->sequences, GSIZE_TO_POINTER (thread))))
        advance_sequence (self, thread, sequence, 0);
    }
}

static void
declare_kind (EmberEventStream *self, EmberReader payload)
{
  guint32 id = ember_reader_u32 (&payload);
  EmberEventKind *kind;

  if (id >= KIND_LIMIT)
    return;
  g_array_set_size (self->kinds, MAX (self->kinds->len, id + 1));
  kind = &g_array_index (self->kinds, EmberEventKind, id);
  kind_clear (kind);
  kind->provider = ember_reader_utf16 (&payload);
  kind->id = ember_reader_u32 (&payload);
  kind->name = ember_reader_utf16 (&payload);
  kind->is_runtime = g_str_equal (kind->provider, EMBER_PROVIDER_RUNTIME);
}

/* Returns: (nullable): the payload. */
static const guint8 *
read_row (EmberReader *block, Row *row)
{
  guint8 flags = ember_reader_u8 (block);

  if (flags & HAS_METADATA_ID)
    row->kind = (guint32) ember_reader_varint (block);
  if (flags & HAS_SEQUENCE)
    {
      row->sequence += (guint32) ember_reader_varint (block);
      row->capture_thread = ember_reader_varint (block);
      ember_reader_varint (block); /* the processor */
    }
  row->sequence += row->kind != 0;
  for (int n_ids = !!(flags & HAS_THREAD) + !!(flags & HAS_STACK_ID); n_ids > 0; n_ids--)
    ember_reader_varint (block);
  row->ticks += ember_reader_varint (block);
  ember_reader_take (block, (gsize) ACTIVITY_ID_SIZE *
                                (!!(flags & HAS_ACTIVITY) + !!(flags & HAS_RELATED_ACTIVITY)));
  if (flags & HAS_PAYLOAD_SIZE)
    row->payload_size = ember_reader_varint (block);
  return ember_reader_take (block, row->payload_size);
}

static void
read_event (EmberEventStream *self, const Row *row, const guint8 *payload)
{
  const EmberEventKind *kind =
      row->kind < self->kinds->len ? &g_array_index (self->kinds, EmberEventKind, row->kind) : NULL;

  self->tally.n_events++;
  self->last_ticks = MAX (self->last_ticks, row->ticks);
  advance_sequence (self, row->capture_thread, row->sequence, 1);
  if (self->func != NULL && kind != NULL && kind->provider != NULL)
    self->func (kind, (guint8 *) payload, row->payload_size, self->user_data);
}

static void
read_rows (EmberEventStream *self, EmberReader block, gboolean are_events)
{
  Row row = { 0 };

  ember_reader_take (&block, ember_reader_u16 (&block) - sizeof (guint16));
  while (block.remaining > 0)
    {
      const guint8 *payload = read_row (&block, &row);

      if (block.failed)
        return;
      if (are_events)
        read_event (self, &row, payload);
      else
        declare_kind (self, ember_reader (payload, row.payload_size));
    }
}

static gboolean
is_named (EmberReader name, const char *text)
{
  return name.remaining == strlen (text) && memcmp (name.position, text, name.remaining) == 0;
}

static gboolean
expect (gboolean condition, const EmberEventStream *self, GError **error)
{
  if (!condition)
    g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_PROTOCOL,
                 _ ("What it sent after byte %llu is not a trace."), (unsigned long long) self->tally.size);
  return condition;
}

/* Reads the signature or one object. If that has not all arrived, it leaves @input failed. */
static gboolean
read_piece (EmberEventStream *self, EmberReader *input, GError **error)
{
  const guint8 *start = input->position;
  EmberReader name;
  EmberReader content;
  guint32 size;

  if (self->tally.size == 0)
    return ember_reader_take (input, sizeof SIGNATURE - 1) == NULL ||
           expect (memcmp (start, SIGNATURE, sizeof SIGNATURE - 1) == 0, self, error);
  if (!expect (*start == TAG_BEGIN_OBJECT, self, error))
    return FALSE;

  ember_reader_take (input, 3 + 2 * sizeof (guint32)); /* tags and versions */
  size = ember_reader_u32 (input);
  if (!expect (size <= TYPE_NAME_LIMIT, self, error))
    return FALSE;
  name = ember_reader_slice (input, size);
  ember_reader_u8 (input);
  size = is_named (name, "Trace") ? TRACE_FIELDS_SIZE : ember_reader_u32 (input);
  if (!expect (size <= BLOCK_LIMIT, self, error))
    return FALSE;
  if (!is_named (name, "Trace"))
    ember_reader_take (input, -(self->tally.size + (input->position - start)) % 4);
  content = ember_reader_slice (input, size);
  if (ember_reader_u8 (input) != TAG_END_OBJECT)
    return expect (input->failed, self, error);

  if (is_named (name, "EventBlock") || is_named (name, "MetadataBlock"))
    read_rows (self, content, is_named (name, "EventBlock"));
  else if (is_named (name, "SPBlock"))
    read_sequence_point (self, content);
  return TRUE;
}

gboolean
ember_event_stream_feed (EmberEventStream *self, const guint8 *bytes, gsize size, GError **error)
{
  guint used = 0;

  g_byte_array_append (self->pending, bytes, size);
  while (used < self->pending->len && !self->tally.has_ended)
    {
      const guint8 *start = self->pending->data + used;
      EmberReader input = ember_reader (start, self->pending->len - used);

      self->tally.has_ended = self->tally.size > 0 && *start == TAG_NULL;
      if (!self->tally.has_ended && !read_piece (self, &input, error))
        return FALSE;
      if (input.failed)
        break;
      if (!keep (self, start, input.position - start, error))
        return FALSE;
      used += input.position - start;
    }
  g_byte_array_remove_range (self->pending, 0, self->tally.has_ended ? self->pending->len : used);
  return TRUE;
}

const EmberStreamTally *
ember_event_stream_get_tally (const EmberEventStream *self)
{
  return &self->tally;
}

/* The runtime declares a kind of event when it first writes one. */
gboolean
ember_event_stream_has_heard (const EmberEventStream *self, const char *provider)
{
  for (guint i = 0; i < self->kinds->len; i++)
    {
      const char *heard = g_array_index (self->kinds, EmberEventKind, i).provider;

      if (heard != NULL && g_ascii_strcasecmp (heard, provider) == 0)
        return TRUE;
    }
  return FALSE;
}

gboolean
ember_event_stream_finish (EmberEventStream *self, const char *const *context, GError **error)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  EmberEventWriter writer = { bytes, self->tally.size, self->kinds->len };

  if (self->tally.n_events > 0)
    ember_event_writer_add_context (&writer, self->last_ticks, context);
  if (self->tally.has_ended)
    ember_event_writer_end (&writer);
  return keep (self, bytes->data, bytes->len, error) &&
         (self->file < 0 || fdatasync (self->file) == 0 || errno == EINVAL || fail_to_write (errno, error));
}
