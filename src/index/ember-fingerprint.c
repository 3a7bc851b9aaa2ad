#include "ember-fingerprint.h"

#include <string.h>

#define N_SAMPLED_BLOCKS 16
#define SAMPLED_BLOCK_SIZE 16384
#define N_DIGITS 32

/* Hashing all of a large trace would take longer than reopening it may. */
static gboolean
hash_sampled_blocks (GFile *file, goffset size, GChecksum *checksum, GCancellable *cancellable)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, NULL);
  goffset last_offset = MAX (0, size - SAMPLED_BLOCK_SIZE);
  guint8 block[SAMPLED_BLOCK_SIZE];

  for (int i = 0; stream != NULL && i < N_SAMPLED_BLOCKS; i++)
    {
      gsize n_read;

      if (!g_seekable_seek (G_SEEKABLE (stream), last_offset * i / (N_SAMPLED_BLOCKS - 1), G_SEEK_SET,
                            cancellable, NULL) ||
          !g_input_stream_read_all (G_INPUT_STREAM (stream), block, sizeof block, &n_read, cancellable, NULL))
        return FALSE;
      g_checksum_update (checksum, block, (gssize) n_read);
    }
  return stream != NULL;
}

char *
ember_file_dup_fingerprint (GFile *file, GCancellable *cancellable)
{
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, "standard::type,standard::size", 0, cancellable, NULL);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  guint64 size;

  if (info == NULL || g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR ||
      !hash_sampled_blocks (file, g_file_info_get_size (info), checksum, cancellable))
    return NULL;
  size = GUINT64_TO_LE (g_file_info_get_size (info));
  g_checksum_update (checksum, (const guchar *) &size, sizeof size);
  return g_strndup (g_checksum_get_string (checksum), N_DIGITS);
}

void
ember_fingerprint_store (EmberDatabase *database, const char *fingerprint)
{
  ember_database_run (database, "INSERT OR REPLACE INTO fact VALUES ('fingerprint', ?)", "s", fingerprint);
}

gboolean
ember_index_was_made_of (const EmberIndex *index, GFile *file, GCancellable *cancellable)
{
  g_autofree char *fingerprint = ember_file_dup_fingerprint (file, cancellable);
  g_autoptr (GBytes) stored = ember_database_get_blob (
      index->database, "SELECT value FROM fact WHERE key = 'fingerprint' LIMIT ?", 1);

  return fingerprint != NULL && stored != NULL && g_bytes_get_size (stored) == N_DIGITS &&
         memcmp (g_bytes_get_data (stored, NULL), fingerprint, N_DIGITS) == 0;
}
