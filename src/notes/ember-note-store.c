#include "ember-note-store.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

static char *
dup_path (const char *fingerprint)
{
  return g_strdup_printf ("%s/emberline/notes/%s.notes", g_get_user_data_dir (), fingerprint);
}

GPtrArray *
ember_note_store_load (const char *fingerprint, const GPtrArray *seed, GError **error)
{
  g_autofree char *path = dup_path (fingerprint);
  g_autoptr (GBytes) bytes = NULL;
  GPtrArray *notes;
  char *content;
  gsize size;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return ember_notes_copy (seed);
  if (!g_file_get_contents (path, &content, &size, error))
    return NULL;
  bytes = g_bytes_new_take (content, size);
  notes = ember_notes_decode (bytes, error);
  if (notes == NULL)
    {
      g_autofree char *name = g_filename_display_name (path);

      g_prefix_error (error, "%s: ", name);
    }
  return notes;
}

void
ember_note_change_apply (const EmberNoteChange *self, GPtrArray *notes)
{
  if (self->removes)
    ember_notes_remove (notes, self->note->id);
  else
    ember_notes_put (notes, self->note, self->position);
}

static gboolean
rewrite (const char *fingerprint, const GPtrArray *seed, const EmberNoteChange *change, GError **error)
{
  g_autofree char *path = dup_path (fingerprint);
  g_autoptr (GPtrArray) notes = ember_note_store_load (fingerprint, seed, error);
  g_autoptr (GBytes) bytes = NULL;

  if (notes == NULL)
    return FALSE;
  ember_note_change_apply (change, notes);
  bytes = ember_notes_encode (notes);
  return g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
                                   G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

gboolean
ember_note_store_change (const char *fingerprint,
                         const GPtrArray *seed,
                         const EmberNoteChange *change,
                         GError **error)
{
  g_autofree char *path = dup_path (fingerprint);
  g_autofree char *folder = g_path_get_dirname (path);
  gboolean is_saved;
  int lock;

  /* If either of these fails, so will writing, with a better message. */
  g_mkdir_with_parents (folder, 0700);
  lock = g_open (folder, O_RDONLY | O_CLOEXEC, 0);
  if (lock >= 0)
    flock (lock, LOCK_EX);
  is_saved = rewrite (fingerprint, seed, change, error);
  if (lock >= 0)
    close (lock);
  return is_saved;
}
