#include "sampler-proc.h"

#include <fcntl.h>

#include <unistd.h>

guint64
sampler_read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (guint64) now.tv_sec * 1000000000 + (guint64) now.tv_nsec;
}

gboolean
sampler_read_text (char *text, gsize size, const char *path_format, ...)
{
  char path[PATH_MAX];
  va_list arguments;
  gssize length = 0;
  int descriptor;

  va_start (arguments, path_format);
  g_vsnprintf (path, sizeof path, path_format, arguments);
  va_end (arguments);

  descriptor = open (path, O_RDONLY | O_CLOEXEC);
  if (descriptor >= 0)
    {
      length = read (descriptor, text, size - 1);
      close (descriptor);
    }
  if (length > 0 && text[length - 1] == '\n')
    length--;
  text[MAX (length, 0)] = '\0';
  return length > 0;
}

GArray *
sampler_list_threads (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task", pid);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (GPid));

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    g_array_append_vals (threads, &(GPid){ (GPid) g_ascii_strtoll (name, NULL, 10) }, 1);
  return threads;
}
