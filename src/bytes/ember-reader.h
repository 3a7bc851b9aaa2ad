#pragma once

#include <glib.h>
#include <string.h>

/* A cursor over little-endian bytes that someone else owns.
 *
 * A read past the end yields zeros and sets `failed`, which stays set. A parser
 * can therefore read a whole record and check once. The reads are inline because
 * a large trace makes a hundred million of them. */
typedef struct
{
  const guint8 *position;
  gsize remaining;
  gboolean failed;
} EmberReader;

static inline EmberReader
ember_reader (gconstpointer data, gsize size)
{
  return (EmberReader){ .position = data, .remaining = data != NULL ? size : 0 };
}

static inline EmberReader
ember_reader_of_bytes (GBytes *bytes)
{
  return ember_reader (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static inline void
ember_reader_fail (EmberReader *self)
{
  self->failed = TRUE;
  self->remaining = 0;
}

/* Returns: (transfer none): the next @size bytes, or NULL if there are fewer. */
static inline const guint8 *
ember_reader_take (EmberReader *self, gsize size)
{
  const guint8 *start = self->position;

  if (G_UNLIKELY (size > self->remaining))
    {
      ember_reader_fail (self);
      return NULL;
    }
  if (size > 0)
    self->position += size;
  self->remaining -= size;
  return start;
}

/* Returns: a reader of the next @size bytes, which has failed if there are fewer. */
static inline EmberReader
ember_reader_slice (EmberReader *self, gsize size)
{
  const guint8 *start = ember_reader_take (self, size);

  return self->failed ? (EmberReader){ .failed = TRUE } : ember_reader (start, size);
}

static inline void
ember_reader_copy (EmberReader *self, gpointer destination, gsize size)
{
  const guint8 *start = ember_reader_take (self, size);

  if (G_LIKELY (start != NULL))
    memcpy (destination, start, size);
  else
    memset (destination, 0, size);
}

/* An unsigned number of @size bytes, 8 at most. */
static inline guint64
ember_reader_unsigned (EmberReader *self, gsize size)
{
  guint64 value = 0;

  ember_reader_copy (self, &value, size);
  return GUINT64_FROM_LE (value);
}

static inline guint8
ember_reader_u8 (EmberReader *self)
{
  return (guint8) ember_reader_unsigned (self, 1);
}

static inline guint16
ember_reader_u16 (EmberReader *self)
{
  return (guint16) ember_reader_unsigned (self, 2);
}

static inline guint32
ember_reader_u32 (EmberReader *self)
{
  return (guint32) ember_reader_unsigned (self, 4);
}

static inline guint64
ember_reader_u64 (EmberReader *self)
{
  return ember_reader_unsigned (self, 8);
}

/* Seven bits a byte, low bits first. */
static inline guint64
ember_reader_varint (EmberReader *self)
{
  guint64 value = 0;

  for (guint shift = 0; shift < 64 && self->remaining > 0; shift += 7)
    {
      guint8 byte = *self->position++;

      self->remaining--;
      value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }
  ember_reader_fail (self);
  return 0;
}

float ember_reader_float (EmberReader *self);
double ember_reader_double (EmberReader *self);

/* Steps over UTF-16 that ends in a zero unit. Returns: a reader of its units, without the zero. */
EmberReader ember_reader_skip_utf16 (EmberReader *self);

/* Reads UTF-16 that ends in a zero unit. Returns: (transfer full): valid UTF-8, never NULL. */
char *ember_reader_utf16 (EmberReader *self);

/* Returns: (transfer full): all of @units as valid UTF-8, never NULL. */
char *ember_utf16_to_text (EmberReader units);
