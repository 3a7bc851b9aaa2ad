#include "ember-proc.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

/* The fields of /proc/PID/stat, numbered as in proc(5). */
enum
{
  STAT_STATE = 3,
  STAT_PARENT = 4,
  STAT_USER_TIME = 14,
  STAT_SYSTEM_TIME = 15,
  STAT_THREADS = 20,
  STAT_START = 22,
  STAT_RESIDENT = 24
};

static char *
read_file (int pid, const char *name, gsize *size)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);
  char *text = NULL;

  g_file_get_contents (path, &text, size, NULL);
  return text;
}

char *
ember_proc_read (int pid, const char *name)
{
  return read_file (pid, name, NULL);
}

GStrv
ember_proc_read_words (int pid, const char *name)
{
  gsize size = 0;
  g_autofree char *text = read_file (pid, name, &size);
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  for (gsize i = 0; text != NULL && i < size; i += strlen (text + i) + 1)
    g_strv_builder_add (words, text + i);
  return g_strv_builder_end (words);
}

char *
ember_proc_read_link (int pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);

  return g_file_read_link (path, NULL);
}

gint64
ember_proc_find_number (const char *text, const char *key)
{
  for (const char *line = text; line != NULL; line = strchr (line, '\n'))
    {
      line += line[0] == '\n';
      if (g_str_has_prefix (line, key))
        {
          char *end;
          gint64 number = g_ascii_strtoll (line + strlen (key), &end, 10);

          return end > line + strlen (key) ? number : -1;
        }
    }
  return -1;
}

static gint64
ticks_to_microseconds (guint64 ticks)
{
  return (gint64) ticks * G_USEC_PER_SEC / sysconf (_SC_CLK_TCK);
}

gboolean
ember_proc_read_stat (int pid, EmberProcStat *stat)
{
  g_autofree char *text = ember_proc_read (pid, "stat");
  /* The name before it may hold anything, brackets and spaces too. */
  const char *name_end = text != NULL ? strrchr (text, ')') : NULL;
  guint64 fields[STAT_RESIDENT + 1];
  char *position;

  if (name_end == NULL || strlen (name_end) < strlen (") S "))
    return FALSE;

  position = (char *) name_end + strlen (") S");
  for (int i = STAT_STATE + 1; i <= STAT_RESIDENT; i++)
    fields[i] = g_ascii_strtoull (position, &position, 10);
  *stat = (EmberProcStat){
    .state = name_end[2],
    .parent = (int) fields[STAT_PARENT],
    .n_threads = (guint) fields[STAT_THREADS],
    .start_ticks = fields[STAT_START],
    .cpu_time = ticks_to_microseconds (fields[STAT_USER_TIME] + fields[STAT_SYSTEM_TIME]),
    .resident_bytes = (gint64) fields[STAT_RESIDENT] * sysconf (_SC_PAGESIZE),
  };

  /* A main thread that has ended is a zombie while the others run on. */
  return stat->state != 'X' && (stat->state != 'Z' || stat->n_threads > 1);
}

gint64
ember_proc_get_age (guint64 start_ticks)
{
  struct timespec now;

  clock_gettime (CLOCK_BOOTTIME, &now);
  return MAX (now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000 - ticks_to_microseconds (start_ticks), 0);
}
