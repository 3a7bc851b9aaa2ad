#include "ember-reader.h"

#define REPLACEMENT_CHARACTER 0xfffd

float
ember_reader_float (EmberReader *self)
{
  union
  {
    guint32 bits;
    float value;
  } number = { ember_reader_u32 (self) };

  return number.value;
}

double
ember_reader_double (EmberReader *self)
{
  union
  {
    guint64 bits;
    double value;
  } number = { ember_reader_u64 (self) };

  return number.value;
}

EmberReader
ember_reader_skip_utf16 (EmberReader *self)
{
  EmberReader units;
  gsize size = 0;

  while (size + 2 <= self->remaining && (self->position[size] | self->position[size + 1]) != 0)
    size += 2;
  units = ember_reader_slice (self, size);
  ember_reader_take (self, 2);
  return units;
}

char *
ember_reader_utf16 (EmberReader *self)
{
  return ember_utf16_to_text (ember_reader_skip_utf16 (self));
}

static gboolean
is_high_surrogate (gunichar2 unit)
{
  return (unit & 0xfc00) == 0xd800;
}

static gboolean
is_low_surrogate (gunichar2 unit)
{
  return (unit & 0xfc00) == 0xdc00;
}

char *
ember_utf16_to_text (EmberReader units)
{
  gsize length = units.remaining / 2;
  g_autofree gunichar2 *aligned = g_new0 (gunichar2, length + 1);

  for (gsize i = 0; i < length; i++)
    aligned[i] = ember_reader_u16 (&units);

  /* A .NET string may hold half of a surrogate pair, which GLib would refuse along with the rest. */
  for (gsize i = 0; i < length; i++)
    {
      if (is_high_surrogate (aligned[i]) && is_low_surrogate (aligned[i + 1]))
        i++;
      else if (is_high_surrogate (aligned[i]) || is_low_surrogate (aligned[i]))
        aligned[i] = REPLACEMENT_CHARACTER;
    }
  return g_utf16_to_utf8 (aligned, -1, NULL, NULL, NULL);
}
