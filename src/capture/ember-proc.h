#pragma once

#include <glib.h>

/* The small text files under /proc and /sys. A process may exit at any moment, so a file that
 * cannot be read is no error. */

/* Returns: (transfer full) (nullable): the text of /proc/@pid/@name. */
char *ember_proc_read (int pid, const char *name);

/* Returns: (transfer full): the zero-separated words of /proc/@pid/@name; none if it is unreadable. */
GStrv ember_proc_read_words (int pid, const char *name);

/* Returns: (transfer full) (nullable): where the link /proc/@pid/@name leads. */
char *ember_proc_read_link (int pid, const char *name);

/* Finds the line of @text, which is nullable, that begins with @key.
 * Returns: the number after the key, or -1. */
gint64 ember_proc_find_number (const char *text, const char *key);

typedef struct
{
  char state; /* R, S, D, T, Z… */
  int parent;
  guint n_threads;
  guint64 start_ticks; /* since boot. With the pid, it identifies a process. */
  gint64 cpu_time;     /* in microseconds, user and system */
  gint64 resident_bytes;
} EmberProcStat;

/* Returns: FALSE if the process has exited, even if its parent has yet to collect it. */
gboolean ember_proc_read_stat (int pid, EmberProcStat *stat);

/* Returns: the microseconds since a process started. */
gint64 ember_proc_get_age (guint64 start_ticks);
