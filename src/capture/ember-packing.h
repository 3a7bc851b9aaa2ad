#pragma once

#include <glib.h>

/* Appends the low @size bytes of @value, the lowest first. */
void ember_pack_number (GByteArray *bytes, guint64 value, guint size);
void ember_pack_varint (GByteArray *bytes, guint64 value);
void ember_pack_double (GByteArray *bytes, double value);
/* Appends @text as UTF-16 that ends in a zero unit. */
void ember_pack_utf16 (GByteArray *bytes, const char *text);
