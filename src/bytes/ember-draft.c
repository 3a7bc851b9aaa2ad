#include "ember-draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "ember-error.h"

#define COPY_STEP (1 << 20)

struct _EmberDraft
{
  GFile *file;
  GFile *destination;
  int fd;
  gboolean owns_name;
};

static gboolean
fail (int number, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (number), g_strerror (number));
  return FALSE;
}

static EmberDraft *
create_in (const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename (folder, ".emberline-XXXXXX", NULL);
  int fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  EmberDraft *self;

  if (fd < 0)
    {
      fail (errno, error);
      return NULL;
    }
  self = g_new0 (EmberDraft, 1);
  *self = (EmberDraft){ .file = g_file_new_for_path (path), .fd = fd, .owns_name = TRUE };
  return self;
}

EmberDraft *
ember_draft_new (GFile *destination, GError **error)
{
  const char *path = g_file_peek_path (destination);
  g_autofree char *folder = path != NULL ? g_path_get_dirname (path) : NULL;
  EmberDraft *self;

  /* Renaming over a device such as /dev/null would replace the device. */
  if (path == NULL || (g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR)))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE,
                           _ ("This is not an ordinary file"));
      return NULL;
    }
  self = create_in (folder, error);
  if (self != NULL)
    self->destination = g_object_ref (destination);
  return self;
}

EmberDraft *
ember_draft_new_scratch (GError **error)
{
  EmberDraft *self = create_in (g_get_tmp_dir (), error);

  if (self == NULL)
    g_prefix_error (error, _ ("No temporary file can be made in %s: "), g_get_tmp_dir ());
  return self;
}

void
ember_draft_hide (EmberDraft *self)
{
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", self->fd);

  g_unlink (ember_draft_get_path (self));
  self->owns_name = FALSE;
  g_object_unref (self->file);
  self->file = g_file_new_for_path (path);
}

const char *
ember_draft_get_path (const EmberDraft *self)
{
  return g_file_peek_path (self->file);
}

GFile *
ember_draft_get_file (const EmberDraft *self)
{
  return self->file;
}

gboolean
ember_draft_check_room (const EmberDraft *self, guint64 size, GError **error)
{
  struct statvfs status;

  if (fstatvfs (self->fd, &status) == 0 && status.f_blocks > 0 &&
      size / MAX (status.f_frsize, 1) > status.f_bavail)
    return fail (ENOSPC, error);
  return TRUE;
}

gboolean
ember_draft_append (EmberDraft *self, gconstpointer data, gsize size, GError **error)
{
  for (gsize done = 0; done < size;)
    {
      gssize n_written = write (self->fd, (const guint8 *) data + done, size - done);

      if (n_written < 0 && errno != EINTR)
        return fail (errno, error);
      done += MAX (n_written, 0);
    }
  return TRUE;
}

gboolean
ember_draft_append_source (EmberDraft *self, EmberSource *source, GError **error)
{
  g_autofree guint8 *buffer = g_malloc (COPY_STEP);
  g_autoptr (GError) cause = NULL;

  while (cause == NULL)
    {
      guint64 offset = ember_source_get_offset (source);

      ember_source_read (source, buffer, COPY_STEP, &cause);
      if (!ember_draft_append (self, buffer, ember_source_get_offset (source) - offset, error))
        return FALSE;
    }
  if (g_error_matches (cause, EMBER_ERROR, EMBER_ERROR_TRUNCATED))
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

gboolean
ember_draft_commit (EmberDraft *self, gboolean replaces, GError **error)
{
  if (g_fsync (self->fd) != 0)
    return fail (errno, error);
  if (!g_file_move (self->file, self->destination,
                    G_FILE_COPY_NO_FALLBACK_FOR_MOVE | (replaces ? G_FILE_COPY_OVERWRITE : 0), NULL, NULL,
                    NULL, error))
    return FALSE;
  self->owns_name = FALSE;
  return TRUE;
}

void
ember_draft_free (EmberDraft *self)
{
  if (self->owns_name)
    g_unlink (ember_draft_get_path (self));
  close (self->fd);
  g_clear_object (&self->destination);
  g_object_unref (self->file);
  g_free (self);
}
