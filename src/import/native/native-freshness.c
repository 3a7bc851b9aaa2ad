#include "native-freshness.h"

#include <glib/gstdio.h>

#include "ember-file-finder.h"
#include "ember-symbol-search.h"

/* As long as debuginfod's client remembers that a server lacked a file. */
#define RETRY_INTERVAL (10 * G_TIME_SPAN_MINUTE)

/* The empty path stands for the search's own setting. */
static char *
stamp_of (const char *path)
{
  GStatBuf status;

  if (path[0] == '\0')
    return ember_symbol_search_dup_key ();
  if (g_str_equal (path, EMBER_FAILED_DOWNLOAD))
    return g_strdup_printf ("%" G_GINT64_FORMAT, g_get_real_time () / RETRY_INTERVAL);
  if (g_stat (path, &status) != 0)
    return g_strdup ("");
  return g_strdup_printf ("%lld %lld.%ld", (long long) status.st_size, (long long) status.st_ctim.tv_sec,
                          status.st_ctim.tv_nsec);
}

static void
store (gpointer path, gpointer value, gpointer database)
{
  g_autofree char *stamp = stamp_of (path);

  ember_native_code_store_outside_file (database, &(EmberOutsideFile){ path, stamp });
}

void
native_freshness_store (EmberDatabase *database, GHashTable *paths)
{
  store ("", NULL, database);
  g_hash_table_foreach (paths, store, database);
}

gboolean
native_freshness_check (const EmberNativeCode *code)
{
  for (guint i = 0; i < code->outside_files->len; i++)
    {
      const EmberOutsideFile *file = &g_array_index (code->outside_files, EmberOutsideFile, i);
      g_autofree char *stamp = stamp_of (file->path);

      if (!g_str_equal (stamp, file->stamp))
        return FALSE;
    }
  return TRUE;
}
