#include "gcdump-stream.h"

#include <glib/gi18n.h>

#include "ember-error.h"

#define FIRST_READ (1 << 20)

enum
{
  TAG_NULL = 1,
  TAG_BACK_REFERENCE = 2,
  TAG_BEGIN = 4,
  TAG_BEGIN_PRIVATE = 5,
  TAG_END = 6,
  TAG_BYTE = 8
};

gboolean
gcdump_require (GcdumpStream *self, gboolean condition, const char *what)
{
  if (!condition && self->error == NULL)
    g_set_error (&self->error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                 _ ("The heap dump is damaged before byte %llu: %s"),
                 (unsigned long long) ember_source_get_offset (self->source), what);
  return self->error == NULL;
}

static gboolean
read_bytes (GcdumpStream *self, gpointer buffer, gsize size)
{
  if (self->error != NULL)
    return FALSE;
  if (ember_source_read (self->source, buffer, size, &self->error))
    return TRUE;
  if (g_error_matches (self->error, EMBER_ERROR, EMBER_ERROR_TRUNCATED))
    g_prefix_error_literal (&self->error,
                            _ ("The heap dump is truncated, and a part of one cannot be read. "));
  return FALSE;
}

guint64
gcdump_read_number (GcdumpStream *self, gsize size)
{
  guint64 value = 0;

  return read_bytes (self, &value, size) ? GUINT64_FROM_LE (value) : 0;
}

guint32
gcdump_read_count (GcdumpStream *self)
{
  guint32 count = (guint32) gcdump_read_number (self, 4);

  return gcdump_require (self, count <= G_MAXINT32, _ ("a count is negative")) ? count : 0;
}

float
gcdump_read_float (GcdumpStream *self)
{
  guint8 bytes[4] = { 0 };
  EmberReader reader = ember_reader (bytes, sizeof bytes);

  read_bytes (self, bytes, sizeof bytes);
  return ember_reader_float (&reader);
}

/* The length counts UTF-16 units, each of which is written like a character of UTF-8. Every unit
 * that is left takes at least a byte, so that many can be read at once. */
char *
gcdump_read_text (GcdumpStream *self)
{
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (guint16));
  gint32 n_left = (gint32) gcdump_read_number (self, 4);
  guint8 bytes[256];
  guint n_owed = 0;
  guint16 unit = 0;

  for (gsize size; n_left > 0 && read_bytes (self, bytes, size = MIN ((gsize) n_left, sizeof bytes));)
    for (gsize i = 0; i < size; i++)
      {
        guint8 byte = bytes[i];

        unit = n_owed > 0 ? unit << 6 | (byte & 0x3f) : byte < 0x80 ? byte : byte & 0x1f;
        n_owed = n_owed > 0 ? n_owed - 1 : (guint) (byte >= 0x80) + (byte >= 0xe0);
        if (n_owed == 0)
          {
            g_array_append_vals (units, &(guint16){ GUINT16_TO_LE (unit) }, 1);
            n_left--;
          }
      }
  return ember_utf16_to_text (ember_reader (units->data, units->len * sizeof (guint16)));
}

void
gcdump_skip_text (GcdumpStream *self)
{
  g_free (gcdump_read_text (self));
}

GBytes *
gcdump_read_array (GcdumpStream *self, gsize element_size)
{
  gsize size = gcdump_read_count (self) * element_size;
  guint8 *data = NULL;
  gsize filled = 0;

  while (filled < size)
    {
      gsize step = MIN (size - filled, MAX (filled, FIRST_READ));

      data = g_realloc (data, filled + step);
      if (!read_bytes (self, data + filled, step))
        break;
      filled += step;
    }
  return g_bytes_new_take (data, filled);
}

static gboolean
require_tag (GcdumpStream *self, gboolean is_expected)
{
  return gcdump_require (self, is_expected, _ ("an object does not begin or end where it should"));
}

gboolean
gcdump_begin_object (GcdumpStream *self, GcdumpClass *class)
{
  guint64 tag = gcdump_read_number (self, 1);

  if (tag == TAG_NULL || !require_tag (self, tag == TAG_BEGIN || tag == TAG_BEGIN_PRIVATE))
    return FALSE;
  if (gcdump_read_number (self, 1) == TAG_BACK_REFERENCE)
    {
      gcdump_read_number (self, 4);
      return self->error == NULL;
    }
  require_tag (self, gcdump_read_number (self, 1) == TAG_NULL);
  class->version = (gint32) gcdump_read_number (self, 4);
  class->minimum_reader_version = (gint32) gcdump_read_number (self, 4);
  gcdump_skip_text (self);
  return require_tag (self, gcdump_read_number (self, 1) == TAG_END);
}

void
gcdump_end_object (GcdumpStream *self)
{
  guint64 tag = gcdump_read_number (self, 1);

  if (tag == TAG_BYTE)
    tag = gcdump_read_number (self, 2) >> 8;
  require_tag (self, tag == TAG_END);
}
