#include "ember-cache.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "ember-schema.h"

#define INDEX_SUFFIX ".index"
#define DRAFT_SUFFIX ".draft"

/* A draft is locked just after it is made, so a new one without a lock is not abandoned. */
#define DRAFT_GRACE_SECONDS 60

struct _EmberCacheEntry
{
  char *folder;
  char *path;
  char *draft_path;
  int draft_fd;
};

typedef struct
{
  char *path;
  gint64 size;
  gint64 used;
} StoredIndex;

char *
ember_cache_dup_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "emberline", NULL);
}

EmberCacheEntry *
ember_cache_entry_new (GFile *file, const char *fingerprint, GCancellable *cancellable)
{
  g_autoptr (GFileInfo) info = g_file_query_info (file, "time::*", 0, cancellable, NULL);

  g_autofree char *stamp = NULL;
  g_autofree char *key = NULL;
  EmberCacheEntry *self;

  if (info == NULL || fingerprint == NULL)
    return NULL;

  stamp =
      g_strdup_printf ("%s %s %d %" G_GUINT64_FORMAT ".%u", fingerprint, EMBER_VERSION, EMBER_SCHEMA_VERSION,
                       g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_TIME_MODIFIED),
                       g_file_info_get_attribute_uint32 (info, G_FILE_ATTRIBUTE_TIME_MODIFIED_USEC));
  key = g_compute_checksum_for_string (G_CHECKSUM_SHA256, stamp, -1);

  self = g_new0 (EmberCacheEntry, 1);
  self->folder = ember_cache_dup_folder ();
  self->path = g_strdup_printf ("%s/%.32s" INDEX_SUFFIX, self->folder, key);
  self->draft_fd = -1;
  return self;
}

EmberIndex *
ember_cache_entry_load (EmberCacheEntry *self)
{
  EmberIndex *index = ember_index_load (ember_database_open_read_only (self->path), NULL);

  /* Many file systems do not keep access times by themselves. */
  if (index != NULL)
    utimensat (AT_FDCWD, self->path,
               (struct timespec[]){ { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_OMIT } }, 0);
  return index;
}

EmberDatabase *
ember_cache_entry_begin (EmberCacheEntry *self)
{
  g_autofree char *path = g_build_filename (self->folder, "XXXXXX" DRAFT_SUFFIX, NULL);

  g_mkdir_with_parents (self->folder, 0700);
  self->draft_fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (self->draft_fd < 0)
    return NULL;
  flock (self->draft_fd, LOCK_EX);
  self->draft_path = g_steal_pointer (&path);
  return ember_database_create (self->draft_path);
}

static void
remove_if_abandoned (const char *path, const GStatBuf *status)
{
  int fd = g_open (path, O_RDONLY | O_CLOEXEC, 0);

  if (fd < 0)
    return;
  if (status->st_mtime + DRAFT_GRACE_SECONDS < time (NULL) && flock (fd, LOCK_EX | LOCK_NB) == 0)
    g_unlink (path);
  close (fd);
}

static void
stored_index_clear (gpointer stored)
{
  g_free (((StoredIndex *) stored)->path);
}

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const StoredIndex *) a)->used;
  gint64 second = ((const StoredIndex *) b)->used;

  return (first < second) - (first > second);
}

/* Removes what killed processes left. Returns: (transfer full): the StoredIndexes, the latest used first. */
static GArray *
list_indexes (void)
{
  g_autofree char *folder_path = ember_cache_dup_folder ();
  g_autoptr (GDir) folder = g_dir_open (folder_path, 0, NULL);
  GArray *indexes = g_array_new (FALSE, FALSE, sizeof (StoredIndex));
  const char *name;

  g_array_set_clear_func (indexes, stored_index_clear);
  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder_path, name, NULL);
      GStatBuf status;

      if (g_stat (path, &status) != 0)
        continue;
      if (g_str_has_suffix (name, DRAFT_SUFFIX))
        remove_if_abandoned (path, &status);
      else if (g_str_has_suffix (name, INDEX_SUFFIX))
        g_array_append_vals (indexes,
                             &(StoredIndex){ g_steal_pointer (&path), status.st_size, status.st_atime }, 1);
    }

  g_array_sort (indexes, compare_latest_first);
  return indexes;
}

EmberCacheUse
ember_cache_measure (gboolean clears)
{
  g_autoptr (GArray) indexes = list_indexes ();
  EmberCacheUse use = { 0 };

  for (guint i = 0; i < indexes->len; i++)
    {
      const StoredIndex *stored = &g_array_index (indexes, StoredIndex, i);

      if (!clears || g_unlink (stored->path) != 0)
        use = (EmberCacheUse){ use.n_indexes + 1, use.bytes + stored->size };
    }
  return use;
}

/* Removes the indexes least recently used beyond the cap. */
static void
tidy (const EmberCacheEntry *self)
{
  g_autoptr (GArray) indexes = list_indexes ();
  gint64 total = 0;

  for (guint i = 0; i < indexes->len; i++)
    {
      const StoredIndex *stored = &g_array_index (indexes, StoredIndex, i);

      total += stored->size;
      if (total > EMBER_CACHE_CAP && !g_str_equal (stored->path, self->path))
        g_unlink (stored->path);
    }
}

void
ember_cache_entry_publish (EmberCacheEntry *self)
{
  if (self->draft_path != NULL && g_fsync (self->draft_fd) == 0 &&
      g_rename (self->draft_path, self->path) == 0)
    {
      g_clear_pointer (&self->draft_path, g_free);
      tidy (self);
    }
}

void
ember_cache_entry_free (EmberCacheEntry *self)
{
  if (self->draft_path != NULL)
    g_unlink (self->draft_path);
  if (self->draft_fd >= 0)
    close (self->draft_fd);
  g_free (self->draft_path);
  g_free (self->path);
  g_free (self->folder);
  g_free (self);
}
