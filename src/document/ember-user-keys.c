#include "ember-user-keys.h"

static char *
dup_path (const char *file_name)
{
  return g_build_filename (g_get_user_data_dir (), "emberline", file_name, NULL);
}

GKeyFile *
ember_user_keys_load (const char *file_name, GError **error)
{
  g_autofree char *path = dup_path (file_name);
  g_autoptr (GKeyFile) keys = g_key_file_new ();

  if (g_file_test (path, G_FILE_TEST_EXISTS) &&
      !g_key_file_load_from_file (keys, path, G_KEY_FILE_KEEP_COMMENTS, error))
    {
      g_prefix_error (error, "%s: ", path);
      return NULL;
    }
  return g_steal_pointer (&keys);
}

gboolean
ember_user_keys_store (const char *file_name,
                       const char *group,
                       const char *key,
                       const char *value,
                       GError **error)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autoptr (GKeyFile) keys = ember_user_keys_load (file_name, error);
  g_autofree char *path = dup_path (file_name);
  g_autofree char *folder = g_path_get_dirname (path);

  if (keys == NULL)
    return FALSE;
  if (value != NULL)
    g_key_file_set_string (keys, group, key, value);
  else
    g_key_file_remove_group (keys, group, NULL);
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (keys, path, error);
}

char *
ember_user_keys_dup_group (const char *name)
{
  return g_uri_escape_string (name, " ", TRUE);
}
