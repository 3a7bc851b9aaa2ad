#pragma once

#include "ember-model.h"
#include "ember-reader.h"

/* How samples, spans and events are laid out in the index's blobs: varints, with each time
 * relative to the one before, under zstd. As rows they would be larger than the trace. */

typedef struct
{
  guint8 *data;
  gsize size;
  gsize capacity;
  guint32 count;
  gint64 first_time;
  gint64 last_time;
} EmberChunk;

void ember_chunk_add_sample (EmberChunk *self, const EmberSample *sample);
void ember_chunk_add_span (EmberChunk *self, const EmberSpan *span);
/* Payloads go into a chunk of their own, where they repeat exactly and so pack far better. */
void ember_chunk_add_event (EmberChunk *self, EmberChunk *payloads, const EmberEvent *event);

gboolean ember_chunk_is_full (const EmberChunk *self);

/* Empties @self. Returns: (transfer full): what it held, packed. */
GBytes *ember_chunk_take (EmberChunk *self);
void ember_chunk_clear (EmberChunk *self);

/* Returns: (transfer full) (nullable): the content of a packed chunk, unless it is damaged. */
GBytes *ember_chunk_unpack (gconstpointer packed, gsize size);

/* Each of these takes the previous record, all zeros at first, and replaces it with the next. */
gboolean ember_chunk_read_sample (EmberReader *chunk, EmberSample *sample);
gboolean ember_chunk_read_span (EmberReader *chunk, EmberSpan *span);
gboolean ember_chunk_read_event (EmberReader *chunk, EmberReader *payloads, EmberEvent *event);
