#include "ember-source.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-gzip.h"
#include "ember-zstd.h"

#define HEAD_SIZE (1 << 16)
#define PROGRESS_STEP (1 << 20)
/* Real traces pack to between a fifth and a hundredth. */
#define EXPANSION_LIMIT 1000
#define ALWAYS_UNPACKED (128 << 20)

struct _EmberSource
{
  GFile *file;
  GFileInputStream *file_stream;
  GInputStream *stream;
  GCancellable *cancellable;
  goffset file_size;
  guint64 offset;
  guint64 reported_offset;
  guint64 glimpse_size; /* 0 if all is wanted */
  EmberProgressFunc progress;
  gpointer progress_data;
};

static GConverter *
utf16_decoder_new (void)
{
  return G_CONVERTER (g_charset_converter_new ("UTF-8", "UTF-16", NULL));
}

/* In the order in which they can enclose each other. */
static const struct
{
  const char *magic;
  GConverter *(*converter_new) (void); /* NULL if the magic is only to be skipped */
} wrappers[] = {
  { "\x28\xb5\x2f\xfd", ember_zstd_decompressor_new },
  { "\x1f\x8b", ember_gzip_decompressor_new },
  { "\x1f\x8b", ember_gzip_decompressor_new }, /* a pprof file is gzip before anyone packs it */
  { "\xff\xfe", utf16_decoder_new },
  { "\xfe\xff", utf16_decoder_new },
  { "\xef\xbb\xbf", NULL },
};

/* Makes @base the stream to read, and buffers its head. */
static gboolean
read_from (EmberSource *self, GInputStream *base, GError **error)
{
  GInputStream *buffered = g_buffered_input_stream_new_sized (base, HEAD_SIZE);
  g_autoptr (GError) cause = NULL;

  g_clear_object (&self->stream);
  self->stream = buffered;
  while (ember_source_get_head (self).remaining < HEAD_SIZE &&
         g_buffered_input_stream_fill (G_BUFFERED_INPUT_STREAM (buffered), -1, self->cancellable, &cause) > 0)
    continue;

  /* What can be read is shown, and the reader meets the fault again when it gets there. */
  if (cause == NULL || ember_source_get_head (self).remaining > 0)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
unwrap (EmberSource *self, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (wrappers); i++)
    {
      g_autoptr (GConverter) converter = NULL;
      g_autoptr (GInputStream) content = NULL;
      gsize length = strlen (wrappers[i].magic);

      if (!ember_head_has_magic (ember_source_get_head (self), 0, wrappers[i].magic, length))
        continue;
      if (wrappers[i].converter_new == NULL)
        return g_input_stream_skip (self->stream, length, self->cancellable, error) >= 0;

      converter = wrappers[i].converter_new ();
      content = g_converter_input_stream_new (self->stream, converter);
      if (!read_from (self, content, error))
        return FALSE;
    }
  return TRUE;
}

EmberSource *
ember_source_open (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberSource) self = g_new0 (EmberSource, 1);
  g_autoptr (GFileInfo) info = NULL;

  g_set_object (&self->file, file);
  g_set_object (&self->cancellable, cancellable);
  self->file_stream = g_file_read (file, cancellable, error);
  if (self->file_stream == NULL)
    return NULL;

  info =
      g_file_input_stream_query_info (self->file_stream, G_FILE_ATTRIBUTE_STANDARD_SIZE, cancellable, NULL);
  self->file_size = info != NULL ? g_file_info_get_size (info) : 0;
  if (!read_from (self, G_INPUT_STREAM (self->file_stream), error) || !unwrap (self, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
ember_source_watch (EmberSource *self, EmberProgressFunc progress, gpointer user_data)
{
  self->progress = progress;
  self->progress_data = user_data;
}

EmberSource *
ember_source_open_part (const EmberSource *self, GFile *file, GError **error)
{
  EmberSource *part = ember_source_open (file, self->cancellable, error);

  if (part != NULL)
    ember_source_watch (part, self->progress, self->progress_data);
  return part;
}

GCancellable *
ember_source_get_cancellable (const EmberSource *self)
{
  return self->cancellable;
}

EmberReader
ember_source_get_head (EmberSource *self)
{
  gsize size;
  gconstpointer head = g_buffered_input_stream_peek_buffer (G_BUFFERED_INPUT_STREAM (self->stream), &size);

  return ember_reader (head, size);
}

static void
report_progress (EmberSource *self)
{
  if (self->progress == NULL || self->file_size == 0 || self->offset - self->reported_offset < PROGRESS_STEP)
    return;
  self->reported_offset = self->offset;
  self->progress ((double) g_seekable_tell (G_SEEKABLE (self->file_stream)) / (double) self->file_size,
                  self->progress_data);
}

static void
set_truncated (const EmberSource *self, GError **error)
{
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_TRUNCATED, _ ("The data ends early, at byte %llu"),
               (unsigned long long) self->offset);
}

void
ember_source_glimpse (EmberSource *self, guint64 size)
{
  self->glimpse_size = size;
}

gboolean
ember_source_is_glimpse (const EmberSource *self)
{
  return self->glimpse_size > 0;
}

static gboolean
check_limits (const EmberSource *self, GError **error)
{
  if (self->glimpse_size > 0 && self->offset >= self->glimpse_size)
    set_truncated (self, error);
  else if (self->file_size > 0 && self->offset > ALWAYS_UNPACKED &&
           self->offset / EXPANSION_LIMIT > (guint64) self->file_size)
    g_set_error_literal (
        error, EMBER_ERROR, EMBER_ERROR_LIMIT,
        _ ("It unpacks to more than 1,000 times its size. If you trust it, unpack it yourself."));
  else
    return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
  return FALSE;
}

gboolean
ember_source_read_up_to (EmberSource *self, gpointer buffer, gsize size, gsize *n_read, GError **error)
{
  g_autoptr (GError) cause = NULL;

  *n_read = 0;
  if (!check_limits (self, error))
    return FALSE;
  g_input_stream_read_all (self->stream, buffer, size, n_read, self->cancellable, &cause);
  self->offset += *n_read;
  report_progress (self);
  if (cause == NULL)
    return TRUE;

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    set_truncated (self, error);
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_INVALID_DATA))
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED, cause->message);
  else
    g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

gboolean
ember_source_read (EmberSource *self, gpointer buffer, gsize size, GError **error)
{
  gsize n_read;

  if (!ember_source_read_up_to (self, buffer, size, &n_read, error))
    return FALSE;
  if (n_read < size)
    set_truncated (self, error);
  return n_read == size;
}

guint64
ember_source_get_offset (const EmberSource *self)
{
  return self->offset;
}

void
ember_source_free (EmberSource *self)
{
  g_clear_object (&self->stream);
  g_clear_object (&self->file_stream);
  g_clear_object (&self->file);
  g_clear_object (&self->cancellable);
  g_free (self);
}

/* Returns: whether the content is the file itself, not unpacked. */
static gboolean
is_plain (const EmberSource *self)
{
  return g_filter_input_stream_get_base_stream (G_FILTER_INPUT_STREAM (self->stream)) ==
         G_INPUT_STREAM (self->file_stream);
}

gboolean
ember_source_jump_to_tail (EmberSource *self, gsize size, const char *mark, gsize mark_length)
{
  goffset start = MAX (self->file_size - (goffset) size, (goffset) self->offset);
  g_autofree guint8 *tail = g_malloc (size);
  const guint8 *found;

  if (!is_plain (self) ||
      !g_seekable_seek (G_SEEKABLE (self->stream), start, G_SEEK_SET, self->cancellable, NULL) ||
      !g_input_stream_read_all (self->stream, tail, size, &size, self->cancellable, NULL) ||
      (found = memmem (tail, size, mark, mark_length)) == NULL)
    return FALSE;
  self->glimpse_size = G_MAXUINT64;
  self->offset = start + (found - tail);
  return g_seekable_seek (G_SEEKABLE (self->stream), (goffset) self->offset, G_SEEK_SET, self->cancellable,
                          NULL);
}

gboolean
ember_source_skip (EmberSource *self, guint64 size, GError **error)
{
  /* A converter's stream would skip bytes of its input, not of its output. */
  gssize n_skipped = is_plain (self)
                         ? g_input_stream_skip (self->stream, MIN (size, G_MAXSSIZE), self->cancellable, NULL)
                         : 0;
  guint8 discarded[1 << 14];

  self->offset += MAX (n_skipped, 0);
  for (size -= MAX (n_skipped, 0); size > 0; size -= MIN (size, sizeof discarded))
    if (!ember_source_read (self, discarded, MIN (size, sizeof discarded), error))
      return FALSE;
  return TRUE;
}

GFile *
ember_source_get_file (const EmberSource *self)
{
  return self->file;
}
