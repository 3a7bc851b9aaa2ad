#include "perf-spaces.h"

typedef struct
{
  PerfSpace space;
  gboolean shares_mappings; /* since a fork; most children exec without changing them */
} Process;

struct _PerfSpaces
{
  GHashTable *processes; /* by pid */
  guint64 n_versions;
};

static void
process_free (gpointer process)
{
  g_array_unref (((Process *) process)->space.mappings);
  g_free (process);
}

PerfSpaces *
perf_spaces_new (void)
{
  PerfSpaces *self = g_new0 (PerfSpaces, 1);

  self->processes = g_hash_table_new_full (NULL, NULL, NULL, process_free);
  return self;
}

void
perf_spaces_free (PerfSpaces *self)
{
  g_hash_table_unref (self->processes);
  g_free (self);
}

static Process *
start_process (PerfSpaces *self, guint32 pid, Process *parent)
{
  Process *process = g_new (Process, 1);

  if (parent != NULL)
    {
      parent->shares_mappings = TRUE;
      *process = (Process){
        { pid, parent->space.first_pid, ++self->n_versions, g_array_ref (parent->space.mappings) }, TRUE
      };
    }
  else
    *process =
        (Process){ { pid, pid, ++self->n_versions, g_array_new (FALSE, FALSE, sizeof (PerfMapping)) } };
  g_hash_table_insert (self->processes, GUINT_TO_POINTER (pid), process);
  return process;
}

static Process *
get_process (PerfSpaces *self, guint32 pid)
{
  Process *process = g_hash_table_lookup (self->processes, GUINT_TO_POINTER (pid));

  return process != NULL ? process : start_process (self, pid, NULL);
}

PerfSpace *
perf_spaces_get (PerfSpaces *self, guint32 pid)
{
  return &get_process (self, pid)->space;
}

void
perf_spaces_fork (PerfSpaces *self, guint32 pid, guint32 parent_pid)
{
  start_process (self, pid, get_process (self, parent_pid));
}

void
perf_spaces_exec (PerfSpaces *self, guint32 pid)
{
  start_process (self, pid, NULL);
}

/* Returns: the position of the first mapping that ends after @address. */
static guint
find_position (const GArray *mappings, guint64 address)
{
  guint low = 0;

  for (guint high = mappings->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (mappings, PerfMapping, middle).end <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const PerfMapping *
perf_space_find (const PerfSpace *self, guint64 address)
{
  guint position = find_position (self->mappings, address);
  const PerfMapping *mapping =
      position < self->mappings->len ? &g_array_index (self->mappings, PerfMapping, position) : NULL;

  return mapping != NULL && mapping->start <= address ? mapping : NULL;
}

/* Makes sure that no mapping reaches across @address. Returns: the position of the first from there on. */
static guint
split_at (GArray *mappings, guint64 address)
{
  guint position = find_position (mappings, address);
  PerfMapping *front = position < mappings->len ? &g_array_index (mappings, PerfMapping, position) : NULL;
  PerfMapping back;

  if (front == NULL || front->start >= address)
    return position;
  back = (PerfMapping){ address, front->end, front->offset + (address - front->start), front->module };
  front->end = address;
  g_array_insert_vals (mappings, position + 1, &back, 1);
  return position + 1;
}

/* The kernel does not report unmapping, so a mapping lasts until another takes its place. */
void
perf_spaces_map (PerfSpaces *self, guint32 pid, PerfMapping mapping)
{
  Process *process = get_process (self, pid);
  GArray *mappings = process->space.mappings;
  guint first;

  if (mapping.end <= mapping.start)
    return;
  if (process->shares_mappings)
    {
      process->space.mappings = g_array_copy (mappings);
      process->shares_mappings = FALSE;
      g_array_unref (mappings);
      mappings = process->space.mappings;
    }
  first = split_at (mappings, mapping.start);
  g_array_remove_range (mappings, first, split_at (mappings, mapping.end) - first);
  g_array_insert_val (mappings, first, mapping);
  process->space.version = ++self->n_versions;
}
