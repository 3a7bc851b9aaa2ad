#include "ember-symbol-search.h"

#include <glib/gi18n.h>

#include "ember-debuginfod.h"

static GMutex lock;
static EmberSymbolSearch current;

static char *
make_absolute (const char *path)
{
  return path != NULL ? g_canonicalize_filename (path, NULL) : NULL;
}

static EmberSymbolSearch
copy (const EmberSymbolSearch *search)
{
  guint n_folders = search->debug_folders != NULL ? g_strv_length (search->debug_folders) : 0;
  GStrv folders = g_new0 (char *, n_folders + 1);

  for (guint i = 0; i < n_folders; i++)
    folders[i] = make_absolute (search->debug_folders[i]);
  return (EmberSymbolSearch){ make_absolute (search->symfs), folders, make_absolute (search->kallsyms),
                              search->uses_debuginfod };
}

EmberSymbolSearch
ember_symbol_search_get (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return copy (&current);
}

void
ember_symbol_search_set (const EmberSymbolSearch *search)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  ember_symbol_search_clear (&current);
  current = copy (search);
}

void
ember_symbol_search_add_folder (EmberSymbolSearch *self, const char *path)
{
  guint length = g_strv_length (self->debug_folders);

  self->debug_folders = g_renew (char *, self->debug_folders, length + 2);
  self->debug_folders[length] = g_strdup (path);
  self->debug_folders[length + 1] = NULL;
}

void
ember_symbol_search_clear (EmberSymbolSearch *self)
{
  g_free (self->symfs);
  g_strfreev (self->debug_folders);
  g_free (self->kallsyms);
}

char *
ember_symbol_search_dup_key (void)
{
  g_auto (EmberSymbolSearch) search = ember_symbol_search_get ();
  g_autofree char *folders = g_strjoinv ("\n", search.debug_folders);
  g_autofree char *text = g_strdup_printf (
      "%s\n%s\n%s\n%s", search.symfs != NULL ? search.symfs : "",
      search.kallsyms != NULL ? search.kallsyms : "",
      search.uses_debuginfod && g_getenv ("DEBUGINFOD_URLS") != NULL ? g_getenv ("DEBUGINFOD_URLS") : "",
      folders);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);
}

static gboolean
check_path (const char *option, const char *path, gboolean is_folder, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  if (g_file_test (path, is_folder ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR))
    return TRUE;
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               is_folder ? _ ("%s: there is no folder “%s”") : _ ("%s: there is no file “%s”"), option,
               shown);
  return FALSE;
}

static gboolean
on_path (const char *option, const char *path, gpointer data, GError **error)
{
  g_auto (EmberSymbolSearch) search = ember_symbol_search_get ();
  gboolean is_kallsyms = g_str_equal (option, "--kallsyms");
  char **setting = is_kallsyms ? &search.kallsyms : &search.symfs;

  if (!check_path (option, path, !is_kallsyms, error))
    return FALSE;
  g_free (*setting);
  *setting = g_strdup (path);
  ember_symbol_search_set (&search);
  return TRUE;
}

static gboolean
on_debug_folder (const char *option, const char *path, gpointer data, GError **error)
{
  g_auto (EmberSymbolSearch) search = ember_symbol_search_get ();

  if (!check_path (option, path, TRUE, error))
    return FALSE;
  ember_symbol_search_add_folder (&search, path);
  ember_symbol_search_set (&search);
  return TRUE;
}

static gboolean
on_debuginfod (const char *option, const char *value, gpointer data, GError **error)
{
  g_auto (EmberSymbolSearch) search = ember_symbol_search_get ();
  const char *obstacle = ember_debuginfod_find_obstacle ();

  if (obstacle != NULL)
    {
      g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "%s: %s", option, obstacle);
      return FALSE;
    }
  search.uses_debuginfod = TRUE;
  ember_symbol_search_set (&search);
  return TRUE;
}

GOptionGroup *
ember_symbol_search_options_new (void)
{
  static const GOptionEntry entries[] = {
    { "symfs", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_path,
      N_ ("Look for the recorded binaries under this root"), N_ ("DIR") },
    { "debug-dir", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_debug_folder,
      N_ ("Look for binaries, debug files and perf maps here too; repeatable"), N_ ("DIR") },
    { "kallsyms", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_path,
      N_ ("Name kernel frames from this copy of /proc/kallsyms"), N_ ("FILE") },
    { "debuginfod", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, on_debuginfod,
      N_ ("Download missing symbols from the servers in DEBUGINFOD_URLS") },
    { NULL },
  };
  GOptionGroup *group = g_option_group_new ("symbols", _ ("Symbol Options:"),
                                            _ ("Show the options for finding native symbols"), NULL, NULL);

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  g_option_group_add_entries (group, entries);
  return group;
}
