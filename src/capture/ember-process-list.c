#include "ember-process-list.h"

#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

#include "ember-dotnet-probe.h"
#include "ember-proc.h"

#define MEASURING_TIME (G_USEC_PER_SEC / 5)

static gboolean
descends_from (int pid, int ancestor)
{
  EmberProcStat stat;

  while (pid != ancestor && ember_proc_read_stat (pid, &stat))
    pid = stat.parent;
  return pid == ancestor;
}

static gboolean
is_own (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d", pid);
  GStatBuf status;

  return g_stat (path, &status) == 0 && status.st_uid == geteuid ();
}

static gboolean
is_wanted (int pid, EmberListFlags flags)
{
  const char *root = g_getenv (EMBER_PROCESS_TREE_VARIABLE);
  EmberProcStat stat;

  /* The kernel's threads have no memory. */
  if (pid == getpid () || (root != NULL && !descends_from (pid, (int) g_ascii_strtoll (root, NULL, 10))) ||
      !ember_proc_read_stat (pid, &stat) || stat.resident_bytes == 0)
    return FALSE;
  return ((flags & EMBER_LIST_NATIVE) && is_own (pid)) || (stat.n_threads > 1 && ember_probe_is_dotnet (pid));
}

static void
measure (GPtrArray *processes)
{
  g_usleep (MEASURING_TIME);
  for (guint i = 0; i < processes->len; i++)
    {
      EmberProcess *process = processes->pdata[i];
      EmberProcStat stat;

      if (ember_proc_read_stat (process->pid, &stat) && stat.start_ticks == process->start_ticks)
        process->cpu = (double) (stat.cpu_time - process->cpu_time) /
                       (double) MAX (ember_proc_get_age (stat.start_ticks) - process->age, 1);
    }
}

static int
rank (const EmberProcess *process)
{
  return (process->runtime == NULL) * 2 + !ember_process_can_be_sampled (process);
}

static int
compare (gconstpointer a, gconstpointer b)
{
  const EmberProcess *first = *(EmberProcess *const *) a;
  const EmberProcess *second = *(EmberProcess *const *) b;
  double difference = fmax (second->cpu, 0) - fmax (first->cpu, 0);

  if (rank (first) != rank (second))
    return rank (first) - rank (second);
  if (difference != 0)
    return difference > 0 ? 1 : -1;
  return (second->start_ticks > first->start_ticks) - (second->start_ticks < first->start_ticks);
}

GPtrArray *
ember_list_processes (EmberListFlags flags)
{
  GPtrArray *processes = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_process_unref);
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  const char *name;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    {
      int pid = (int) g_ascii_strtoll (name, NULL, 10);
      EmberProcess *process = pid > 0 && is_wanted (pid, flags) ? ember_process_new (pid, NULL) : NULL;

      if (process != NULL)
        g_ptr_array_add (processes, process);
    }
  if ((flags & EMBER_LIST_MEASURE) && processes->len > 0)
    measure (processes);
  g_ptr_array_sort (processes, compare);
  return processes;
}

EmberProcess *
ember_find_successor (GPtrArray *processes, const char *name, const char *program, const char *command)
{
  EmberProcess *best = NULL;
  int best_likeness = 0;

  for (guint i = 0; i < processes->len; i++)
    {
      EmberProcess *process = processes->pdata[i];
      int likeness =
          1 + (g_strcmp0 (process->program, program) == 0) + 2 * (g_strcmp0 (process->command, command) == 0);

      if (!g_str_equal (process->name, name) || !ember_process_can_be_sampled (process))
        continue;
      if (best == NULL || likeness > best_likeness ||
          (likeness == best_likeness && process->start_ticks > best->start_ticks))
        {
          best = process;
          best_likeness = likeness;
        }
    }
  return best;
}

gboolean
ember_process_matches (const EmberProcess *self, const char *search)
{
  g_autofree char *text = g_strdup_printf ("%s %d %s %s %s", self->name, self->pid, self->command,
                                           self->runtime != NULL ? self->runtime : "",
                                           self->container != NULL ? self->container : "");
  g_autofree char *folded_text = g_utf8_casefold (text, -1);
  g_autofree char *folded_search = g_utf8_casefold (search, -1);
  g_auto (GStrv) words = g_strsplit (folded_search, " ", -1);

  for (char **word = words; *word != NULL; word++)
    if (strstr (folded_text, *word) == NULL)
      return FALSE;
  return TRUE;
}
