#include "ember-zstd.h"

#include <glib/gi18n.h>
#include <zstd.h>

struct _EmberZstdDecompressor
{
  GObject parent_instance;
  ZSTD_DCtx *context;
  gboolean between_frames;
};

static void converter_iface_init (GConverterIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberZstdDecompressor,
                               ember_zstd_decompressor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_iface_init))

static GConverterResult
convert (GConverter *converter,
         const void *input,
         gsize input_size,
         void *output,
         gsize output_size,
         GConverterFlags flags,
         gsize *bytes_read,
         gsize *bytes_written,
         GError **error)
{
  EmberZstdDecompressor *self = EMBER_ZSTD_DECOMPRESSOR (converter);
  ZSTD_inBuffer from = { input, input_size, 0 };
  ZSTD_outBuffer to = { output, output_size, 0 };
  size_t status = ZSTD_decompressStream (self->context, &to, &from);

  if (ZSTD_isError (status))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA, _ ("The compressed data is damaged: %s"),
                   ZSTD_getErrorName (status));
      return G_CONVERTER_ERROR;
    }

  *bytes_read = from.pos;
  *bytes_written = to.pos;
  if (from.pos > 0 || to.pos > 0)
    {
      self->between_frames = status == 0;
      return G_CONVERTER_CONVERTED;
    }
  if (self->between_frames && (flags & G_CONVERTER_INPUT_AT_END))
    return G_CONVERTER_FINISHED;

  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT, _ ("The compressed data ends early"));
  return G_CONVERTER_ERROR;
}

static void
reset (GConverter *converter)
{
  ZSTD_DCtx_reset (EMBER_ZSTD_DECOMPRESSOR (converter)->context, ZSTD_reset_session_only);
}

static void
converter_iface_init (GConverterIface *iface)
{
  iface->convert = convert;
  iface->reset = reset;
}

static void
ember_zstd_decompressor_finalize (GObject *object)
{
  ZSTD_freeDCtx (EMBER_ZSTD_DECOMPRESSOR (object)->context);
  G_OBJECT_CLASS (ember_zstd_decompressor_parent_class)->finalize (object);
}

static void
ember_zstd_decompressor_class_init (EmberZstdDecompressorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_zstd_decompressor_finalize;
}

static void
ember_zstd_decompressor_init (EmberZstdDecompressor *self)
{
  self->context = ZSTD_createDCtx ();
}

GConverter *
ember_zstd_decompressor_new (void)
{
  return g_object_new (EMBER_TYPE_ZSTD_DECOMPRESSOR, NULL);
}

GBytes *
ember_zstd_pack (gconstpointer data, gsize size)
{
  ZSTD_CCtx *context = ZSTD_createCCtx ();
  gsize capacity = ZSTD_compressBound (size);
  gpointer frame = g_malloc (capacity);
  size_t frame_size;

  ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);
  frame_size = ZSTD_compress2 (context, frame, capacity, data, size);
  ZSTD_freeCCtx (context);

  /* With room for the worst case, only a lack of memory is left, which GLib treats as fatal too. */
  if (ZSTD_isError (frame_size))
    g_error ("zstd: %s", ZSTD_getErrorName (frame_size));
  return g_bytes_new_take (frame, frame_size);
}

GBytes *
ember_zstd_unpack (gconstpointer frame, gsize size, gsize limit)
{
  unsigned long long content_size = ZSTD_getFrameContentSize (frame, size);
  g_autofree gpointer content = NULL;

  if (content_size > limit)
    return NULL;
  content = g_malloc (content_size);
  if (ZSTD_decompress (content, content_size, frame, size) != content_size)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&content), content_size);
}
