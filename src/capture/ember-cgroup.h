#pragma once

#include <glib.h>

/* The control groups of one process, version 1 or 2, with their ancestors, whose limits hold too. */
typedef struct _EmberCgroup EmberCgroup;

/* A figure is -1 where there is no limit, or the kernel does not tell. */
typedef struct
{
  double cpu_limit; /* in cores */
  gint64 n_periods; /* these three count up, in the group that sets the CPU limit */
  gint64 n_throttled_periods;
  gint64 throttled_time; /* in microseconds */
  gint64 memory_limit;
  gint64 memory_used; /* in the group that sets it, less the file cache that can be dropped */
} EmberCgroupState;

EmberCgroup *ember_cgroup_new (int pid);
/* The same from the texts of /proc/PID/cgroup and of our own /proc/self/mountinfo. */
EmberCgroup *ember_cgroup_new_from_tables (const char *memberships, const char *mounts);
void ember_cgroup_free (EmberCgroup *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCgroup, ember_cgroup_free)

EmberCgroupState ember_cgroup_read (const EmberCgroup *self);

/* Returns: (transfer full) (nullable): the engine and short id of the container that the text of
 * /proc/PID/cgroup points to, such as "docker 3f2a9c1b7d4e". */
char *ember_cgroup_name_container (const char *memberships);
