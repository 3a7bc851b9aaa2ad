#pragma once

#include "ember-reader.h"

/* An event's payload stays in the index as recorded, and its type's layout says how to read it.
 *
 * A layout is words between spaces, each "TYPE:Name". Types are u8 to u64, i8 to i64, x32 and
 * x64 (shown in hexadecimal), f32, f64, bool, char, str, guid and time. "{:Name" opens a struct
 * and "}" closes it. "[:Name" is an array with a 16-bit count, of whatever the next word is.
 *
 * Version 6 of nettrace adds vi and vu (variable length), b8, c8 (a unit of UTF-8, whose arrays
 * are text), "[N:Name" for an array of N, and "[+:Name" and "[@:Name" for one that lies elsewhere:
 * an offset and a size, counted from after them or from the start of the payload. */

void ember_layout_append (GString *layout, const char *type, const char *name);

/* Appends the values of @payload to @fields (see ember-fields.h). Newer versions of an event add
 * values at the end, so it stops quietly where the payload does, and gives bytes that the layout
 * does not explain in hexadecimal. */
void ember_payload_decode (const char *layout, EmberReader payload, GString *fields);
