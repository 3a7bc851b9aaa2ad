#pragma once

#include "ember-source.h"

#define GCDUMP_SIGNATURE "\x14\0\0\0!FastSerialization.1"

/* Reads the FastSerialization framing of a .gcdump. The first failure sticks, and later reads yield
 * zeros, so a parser checks `error` once. */
typedef struct
{
  EmberSource *source;
  GError *error;
} GcdumpStream;

typedef struct
{
  gint32 version;
  gint32 minimum_reader_version;
} GcdumpClass;

/* Fails the stream as damaged, unless @condition holds. @what completes "The heap dump is damaged:". */
gboolean gcdump_require (GcdumpStream *self, gboolean condition, const char *what);

/* An unsigned number of @size bytes, 8 at most. */
guint64 gcdump_read_number (GcdumpStream *self, gsize size);
guint32 gcdump_read_count (GcdumpStream *self);
float gcdump_read_float (GcdumpStream *self);

/* Returns: (transfer full): valid UTF-8, never NULL. */
char *gcdump_read_text (GcdumpStream *self);
void gcdump_skip_text (GcdumpStream *self);

/* Reads a count and that many elements. Memory follows what is there, not what the count claims.
 * Returns: (transfer full): their bytes, never NULL. */
GBytes *gcdump_read_array (GcdumpStream *self, gsize element_size);

/* Returns: FALSE for a null object. @class keeps its value where the file refers to an earlier one. */
gboolean gcdump_begin_object (GcdumpStream *self, GcdumpClass *class);
/* Skips an optional tagged byte before the end. */
void gcdump_end_object (GcdumpStream *self);
