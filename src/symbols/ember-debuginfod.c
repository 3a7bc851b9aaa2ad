/* The client is loaded on demand: it is optional, and linking it would load curl at every start. */

#include "ember-debuginfod.h"

#include <dlfcn.h>
#include <glib/gi18n.h>
#include <unistd.h>

typedef int (*FindFunc) (gpointer client, const char *build_id, int length, char **path);

static struct
{
  gpointer (*begin) (void);
  void (*end) (gpointer client);
  void (*set_user_data) (gpointer client, gpointer data);
  gpointer (*get_user_data) (gpointer client);
  void (*set_progress) (gpointer client, int (*func) (gpointer client, long done, long total));
  FindFunc find_executable;
  FindFunc find_debug_file;
} library;

static gpointer
load (gpointer data)
{
  gpointer handle = dlopen ("libdebuginfod.so.1", RTLD_NOW | RTLD_LOCAL);
  gboolean is_whole = handle != NULL && (library.begin = dlsym (handle, "debuginfod_begin")) != NULL &&
                      (library.end = dlsym (handle, "debuginfod_end")) != NULL &&
                      (library.set_user_data = dlsym (handle, "debuginfod_set_user_data")) != NULL &&
                      (library.get_user_data = dlsym (handle, "debuginfod_get_user_data")) != NULL &&
                      (library.set_progress = dlsym (handle, "debuginfod_set_progressfn")) != NULL &&
                      (library.find_executable = dlsym (handle, "debuginfod_find_executable")) != NULL &&
                      (library.find_debug_file = dlsym (handle, "debuginfod_find_debuginfo")) != NULL;

  return is_whole ? handle : NULL;
}

static gboolean
is_loaded (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, load, NULL) != NULL;
}

const char *
ember_debuginfod_find_obstacle (void)
{
  const char *servers = g_getenv ("DEBUGINFOD_URLS");

  if (servers == NULL || servers[0] == '\0')
    return _ ("DEBUGINFOD_URLS names no server");
  return is_loaded () ? NULL : _ ("The library libdebuginfod is not installed");
}

static int
should_stop (gpointer client, long done, long total)
{
  return g_cancellable_is_cancelled (library.get_user_data (client));
}

char *
ember_debuginfod_fetch (const char *build_id, gboolean is_debug_file, GCancellable *cancellable)
{
  gpointer client = is_loaded () ? library.begin () : NULL;
  char *path = NULL;
  int fd;

  if (client == NULL)
    return NULL;
  library.set_user_data (client, cancellable);
  library.set_progress (client, should_stop);
  /* A length of 0 says that the id is hexadecimal text. */
  fd = (is_debug_file ? library.find_debug_file : library.find_executable) (client, build_id, 0, &path);
  library.end (client);
  if (fd < 0)
    return NULL;
  close (fd);
  return path;
}
