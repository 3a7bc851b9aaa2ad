#pragma once

#include "perf-modules.h"

/* What each process has mapped at present. Changes must come in time order. */
typedef struct _PerfSpaces PerfSpaces;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset; /* of `start` in the module */
  PerfModule *module;
} PerfMapping;

typedef struct
{
  guint32 pid;
  guint32 first_pid; /* of the process that started the program, before any forks */
  guint64 version;   /* no other space, nor this one at another time, has the same */

  /*< private >*/
  GArray *mappings; /* by address, without overlaps */
} PerfSpace;

PerfSpaces *perf_spaces_new (void);
void perf_spaces_free (PerfSpaces *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfSpaces, perf_spaces_free)

void perf_spaces_map (PerfSpaces *self, guint32 pid, PerfMapping mapping);
void perf_spaces_fork (PerfSpaces *self, guint32 pid, guint32 parent_pid);
void perf_spaces_exec (PerfSpaces *self, guint32 pid);

/* Returns: (transfer none) */
PerfSpace *perf_spaces_get (PerfSpaces *self, guint32 pid);
/* Returns: (transfer none) (nullable) */
const PerfMapping *perf_space_find (const PerfSpace *self, guint64 address);
