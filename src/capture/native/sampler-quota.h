#pragma once

#include <glib.h>

/* The tightest CPU limit among a process's cgroup and that group's ancestors. */
typedef struct
{
  char *folder; /* NULL if there is no limit */
  double n_processors;
} SamplerQuota;

/* All since the group was made. */
typedef struct
{
  guint64 n_periods;
  guint64 n_throttled;
  guint64 nanoseconds;
} SamplerThrottling;

/* @membership is the text of /proc/PID/cgroup, and @mount is normally /sys/fs/cgroup. */
SamplerQuota sampler_quota_find (const char *membership, const char *mount);

/* Returns: whether there is a limit, and @throttling could be read. */
gboolean sampler_quota_read (const SamplerQuota *self, SamplerThrottling *throttling);
