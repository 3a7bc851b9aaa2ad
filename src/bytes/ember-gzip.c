#include "ember-gzip.h"

struct _EmberGzipDecompressor
{
  GObject parent_instance;
  GConverter *member;
  gboolean between_members;
};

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
  EmberGzipDecompressor *self = EMBER_GZIP_DECOMPRESSOR (converter);
  gboolean is_at_end =
      input_size > 0 ? *(const guint8 *) input == 0 : (flags & G_CONVERTER_INPUT_AT_END) != 0;
  GConverterResult result;

  /* Like gzip, this takes zeros after a member for padding. */
  if (self->between_members && is_at_end)
    {
      *bytes_read = *bytes_written = 0;
      return G_CONVERTER_FINISHED;
    }

  result = g_converter_convert (self->member, input, input_size, output, output_size, flags, bytes_read,
                                bytes_written, error);
  if (result != G_CONVERTER_ERROR)
    self->between_members = result == G_CONVERTER_FINISHED;
  if (result != G_CONVERTER_FINISHED)
    return result;
  g_converter_reset (self->member);
  return G_CONVERTER_CONVERTED;
}

static void
reset (GConverter *converter)
{
  g_converter_reset (EMBER_GZIP_DECOMPRESSOR (converter)->member);
}

static void
converter_iface_init (GConverterIface *iface)
{
  *iface = (GConverterIface){ iface->g_iface, convert, reset };
}

G_DEFINE_FINAL_TYPE_WITH_CODE (EmberGzipDecompressor,
                               ember_gzip_decompressor,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_CONVERTER, converter_iface_init))

static void
ember_gzip_decompressor_finalize (GObject *object)
{
  g_object_unref (EMBER_GZIP_DECOMPRESSOR (object)->member);
  G_OBJECT_CLASS (ember_gzip_decompressor_parent_class)->finalize (object);
}

static void
ember_gzip_decompressor_class_init (EmberGzipDecompressorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gzip_decompressor_finalize;
}

static void
ember_gzip_decompressor_init (EmberGzipDecompressor *self)
{
  self->member = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
}

GConverter *
ember_gzip_decompressor_new (void)
{
  return g_object_new (EMBER_TYPE_GZIP_DECOMPRESSOR, NULL);
}
