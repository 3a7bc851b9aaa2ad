#pragma once

#include "ember-chunk.h"
#include "ember-database.h"

/* Packs full chunks and writes them to the index on a thread of its own, while parsing goes on. */
typedef struct _EmberChunkStore EmberChunkStore;

EmberChunkStore *ember_chunk_store_new (EmberDatabase *database);

/* These empty the chunks. They wait if the thread is far behind, which bounds the memory. */
void ember_chunk_store_add_samples (EmberChunkStore *self, guint32 metric, EmberChunk *samples);
void ember_chunk_store_add_spans (EmberChunkStore *self, EmberChunk *spans);
void ember_chunk_store_add_events (EmberChunkStore *self, EmberChunk *events, EmberChunk *payloads);

/* Waits until all is written. */
void ember_chunk_store_free (EmberChunkStore *self);
