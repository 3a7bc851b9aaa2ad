#include "perf-records.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-zstd.h"

/* Larger than any record, and small enough to stay in the processor's cache. */
#define BUFFER_SIZE (256 << 10)
#define HEADER_SIZE sizeof (struct perf_event_header)

/* Bytes that arrive in pieces which have nothing to do with where records end. */
typedef struct
{
  guint8 *bytes;
  gsize length;
  guint64 n_to_skip; /* some records are followed by data that is not counted in their size */
} Stream;

typedef struct
{
  PerfRecordFunc func;
  gpointer user_data;
  guint64 offset; /* of the next record in the file */
  Stream file;
  Stream unpacked;
  GConverter *decompressor;
} Walker;

static gboolean drain (Walker *self, Stream *stream, GError **error);

gboolean
perf_record_refuse (const PerfRecord *record, GError **error)
{
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED, _ ("The record at byte %llu is damaged"),
               (unsigned long long) record->offset);
  return FALSE;
}

/* All compressed records together are one zstd stream, which is never closed. */
static gboolean
unpack (Walker *self, const PerfRecord *record, GError **error)
{
  EmberReader input = record->body;
  Stream *stream = &self->unpacked;

  if (record->type == PERF_RECORD_COMPRESSED2)
    input = ember_reader_slice (&input, ember_reader_u64 (&input));
  for (gboolean is_full = FALSE; input.remaining > 0 || is_full;)
    {
      g_autoptr (GError) cause = NULL;
      gsize n_read = 0;
      gsize n_written = 0;

      if (g_converter_convert (self->decompressor, input.position, input.remaining,
                               stream->bytes + stream->length, BUFFER_SIZE - stream->length, 0, &n_read,
                               &n_written, &cause) == G_CONVERTER_ERROR)
        return g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT) ||
               perf_record_refuse (record, error);
      ember_reader_take (&input, n_read);
      stream->length += n_written;
      is_full = stream->length == BUFFER_SIZE;
      if (!drain (self, stream, error))
        return FALSE;
    }
  return !input.failed || perf_record_refuse (record, error);
}

static gboolean
take_record (Walker *self, Stream *stream, const PerfRecord *record, GError **error)
{
  EmberReader body = record->body;

  switch (record->type)
    {
    case PERF_RECORD_COMPRESSED:
    case PERF_RECORD_COMPRESSED2:
      return stream == &self->file ? unpack (self, record, error) : perf_record_refuse (record, error);
    case PERF_RECORD_HEADER_TRACING_DATA:
      stream->n_to_skip = ember_reader_u32 (&body);
      return TRUE;
    case PERF_RECORD_AUXTRACE:
      stream->n_to_skip = ember_reader_u64 (&body);
      return TRUE;
    default:
      return self->func (record, self->user_data, error);
    }
}

/* Hands over the whole records, and moves what is left to the front. */
static gboolean
drain (Walker *self, Stream *stream, GError **error)
{
  EmberReader rest = ember_reader (stream->bytes, stream->length);

  while (rest.remaining >= (stream->n_to_skip > 0 ? 1 : HEADER_SIZE))
    {
      gsize size = MIN (stream->n_to_skip, rest.remaining);

      stream->n_to_skip -= size;
      if (size == 0)
        {
          EmberReader next = rest;
          PerfRecord record = { .offset = self->offset };

          record.type = ember_reader_u32 (&next);
          record.misc = ember_reader_u16 (&next);
          size = ember_reader_u16 (&next);
          if (size < HEADER_SIZE || record.type == 0)
            return perf_record_refuse (&record, error);
          if (size > rest.remaining)
            break;
          record.body = ember_reader_slice (&next, size - HEADER_SIZE);
          if (!take_record (self, stream, &record, error))
            return FALSE;
        }
      ember_reader_take (&rest, size);
      self->offset += stream == &self->file ? size : 0;
    }
  memmove (stream->bytes, rest.position, rest.remaining);
  stream->length = rest.remaining;
  return TRUE;
}

static gboolean
walk (Walker *self, EmberSource *source, const PerfHeader *header, GError **error)
{
  guint64 n_left = header->data_end > 0 ? header->data_end - self->offset : G_MAXUINT64;
  g_autoptr (GError) cause = NULL;
  gsize n_read;

  do
    {
      ember_source_read_up_to (source, self->file.bytes + self->file.length,
                               MIN (BUFFER_SIZE - self->file.length, n_left), &n_read, &cause);
      self->file.length += n_read;
      n_left -= n_read;
      if (!drain (self, &self->file, error))
        return FALSE;
    }
  while (cause == NULL && n_read > 0 && n_left > 0);

  if (cause == NULL && !header->is_unfinished && self->file.length + self->unpacked.length == 0 &&
      (header->is_piped || n_left == 0))
    return TRUE;
  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_TRUNCATED, _ ("The data ends early, at byte %llu"),
                 (unsigned long long) ember_source_get_offset (source));
  return FALSE;
}

gboolean
perf_read_records (EmberSource *source,
                   const PerfHeader *header,
                   PerfRecordFunc func,
                   gpointer user_data,
                   guint64 *stopped_at,
                   GError **error)
{
  g_autofree guint8 *buffers = g_malloc_n (2, BUFFER_SIZE);
  g_autoptr (GConverter) decompressor = ember_zstd_decompressor_new ();
  Walker self = {
    func, user_data, ember_source_get_offset (source), { buffers }, { buffers + BUFFER_SIZE }, decompressor
  };
  gboolean is_whole = walk (&self, source, header, error);

  *stopped_at = self.offset;
  return is_whole;
}
