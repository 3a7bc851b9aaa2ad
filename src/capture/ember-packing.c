#include "ember-packing.h"

#include <string.h>

void
ember_pack_number (GByteArray *bytes, guint64 value, guint size)
{
  value = GUINT64_TO_LE (value);
  g_byte_array_append (bytes, (const guint8 *) &value, size);
}

void
ember_pack_varint (GByteArray *bytes, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    ember_pack_number (bytes, value | 0x80, 1);
  ember_pack_number (bytes, value, 1);
}

void
ember_pack_double (GByteArray *bytes, double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  ember_pack_number (bytes, bits, sizeof bits);
}

void
ember_pack_utf16 (GByteArray *bytes, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  glong n_units = 0;
  g_autofree gunichar2 *units = g_utf8_to_utf16 (valid, -1, NULL, &n_units, NULL);

  for (glong i = 0; i <= n_units; i++)
    ember_pack_number (bytes, units[i], sizeof *units);
}
