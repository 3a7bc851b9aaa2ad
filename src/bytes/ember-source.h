#pragma once

#include <gio/gio.h>

#include "ember-reader.h"

/* A file's content as a stream, unpacked if it was gzip or zstd. Text with a byte-order mark comes
 * as UTF-8 without one. For one thread. */
typedef struct _EmberSource EmberSource;

/* Called on the reading thread with the share of the file that has been read, 0 to 1. */
typedef void (*EmberProgressFunc) (double fraction, gpointer user_data);

/* Returns: (transfer full): the source, or NULL with @error set. */
EmberSource *ember_source_open (GFile *file, GCancellable *cancellable, GError **error);
void ember_source_watch (EmberSource *self, EmberProgressFunc progress, gpointer user_data);

/* Opens @file, which was unpacked from @self, with the same watcher and cancellable. */
EmberSource *ember_source_open_part (const EmberSource *self, GFile *file, GError **error);

/* Makes the content seem to be cut short after about @size bytes, for a first look at a large file. */
void ember_source_glimpse (EmberSource *self, guint64 size);
gboolean ember_source_is_glimpse (const EmberSource *self);

/* Goes on from the first @mark in the last @size bytes, past the end of a glimpse.
 * Returns: FALSE if there is none, or the file is packed. Nothing more can be read then. */
gboolean ember_source_jump_to_tail (EmberSource *self, gsize size, const char *mark, gsize mark_length);

/* Returns: the first bytes of the content, for telling formats apart. Call it before reading. */
EmberReader ember_source_get_head (EmberSource *self);

/* Fills @buffer. Fails with EMBER_ERROR_TRUNCATED if the content ends first. */
gboolean ember_source_read (EmberSource *self, gpointer buffer, gsize size, GError **error);

/* Fills @buffer as far as the content goes. Even when it fails, @n_read bytes are good. */
gboolean
ember_source_read_up_to (EmberSource *self, gpointer buffer, gsize size, gsize *n_read, GError **error);

/* Steps over @size bytes, without reading them where the file allows. */
gboolean ember_source_skip (EmberSource *self, guint64 size, GError **error);

/* Both return (transfer none) (nullable). */
GFile *ember_source_get_file (const EmberSource *self);
GCancellable *ember_source_get_cancellable (const EmberSource *self);

/* Returns: how many unpacked bytes have been read. */
guint64 ember_source_get_offset (const EmberSource *self);

void ember_source_free (EmberSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSource, ember_source_free)

static inline gboolean
ember_head_has_magic (EmberReader head, gsize offset, const char *magic, gsize length)
{
  return head.remaining >= offset + length && memcmp (head.position + offset, magic, length) == 0;
}
