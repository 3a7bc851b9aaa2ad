#include "ember-cgroup.h"

#include <string.h>
#include <unistd.h>

#include "ember-proc.h"

/* Version 1 spells "no limit" as a number near the largest there is. */
#define MEMORY_UNLIMITED (G_GINT64_CONSTANT (1) << 62)

/* Each lists folders from the process's own group up to the root. */
struct _EmberCgroup
{
  GPtrArray *cpu_folders;
  GPtrArray *memory_folders;
};

static gboolean
lists (const char *list, const char *word)
{
  g_auto (GStrv) words = g_strsplit (list, ",", -1);

  return g_strv_contains ((const char *const *) words, word);
}

/* A NULL @controller means version 2. Lines read "ID:CONTROLLERS:PATH". */
static char *
find_group (const char *memberships, const char *controller)
{
  g_auto (GStrv) lines = g_strsplit (memberships, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);

      if (g_strv_length (fields) == 3 &&
          (controller != NULL ? lists (fields[1], controller) : fields[1][0] == '\0'))
        return g_strdup (fields[2]);
    }
  return NULL;
}

static void
add_folders (GPtrArray *folders, const char *mount_point, const char *group)
{
  g_autofree char *path = g_strdup (group);

  for (char *end = path + strlen (path); end != NULL; end = strrchr (path, '/'))
    {
      *end = '\0';
      g_ptr_array_add (folders, g_build_filename (mount_point, path, NULL));
    }
}

/* Lines read "ID PARENT DEVICE ROOT MOUNT-POINT OPTIONS… - TYPE SOURCE OPTIONS". */
static GPtrArray *
list_folders (const char *memberships, const char *mounts, const char *controller)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) lines = g_strsplit (mounts, "\n", -1);
  g_autofree char *old_group = find_group (memberships, controller);
  g_autofree char *group = old_group != NULL ? g_strdup (old_group) : find_group (memberships, NULL);

  /* A path that climbs is outside our own cgroup namespace, and so out of sight. */
  for (char **line = lines;
       group != NULL && !g_str_has_prefix (group, "/..") && *line != NULL && folders->len == 0; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, " ", -1);
      guint n = g_strv_length (fields);

      if (n >= 10 && g_str_has_prefix (group, fields[3]) &&
          (old_group != NULL ? g_str_equal (fields[n - 3], "cgroup") && lists (fields[n - 1], controller)
                             : g_str_equal (fields[n - 3], "cgroup2")))
        {
          g_autofree char *mount_point = g_strcompress (fields[4]);

          add_folders (folders, mount_point, group + (fields[3][1] != '\0' ? strlen (fields[3]) : 0));
        }
    }
  return folders;
}

EmberCgroup *
ember_cgroup_new_from_tables (const char *memberships, const char *mounts)
{
  EmberCgroup *self = g_new0 (EmberCgroup, 1);

  self->cpu_folders = list_folders (memberships, mounts, "cpu");
  self->memory_folders = list_folders (memberships, mounts, "memory");
  return self;
}

EmberCgroup *
ember_cgroup_new (int pid)
{
  g_autofree char *memberships = ember_proc_read (pid, "cgroup");
  g_autofree char *mounts = ember_proc_read (getpid (), "mountinfo");

  return ember_cgroup_new_from_tables (memberships != NULL ? memberships : "", mounts != NULL ? mounts : "");
}

void
ember_cgroup_free (EmberCgroup *self)
{
  g_ptr_array_unref (self->cpu_folders);
  g_ptr_array_unref (self->memory_folders);
  g_free (self);
}

static char *
read_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

static gint64
read_number (const char *folder, const char *name, const char *key)
{
  g_autofree char *text = read_file (folder, name);

  return ember_proc_find_number (text, key);
}

static double
read_cpu_limit (const char *folder)
{
  g_autofree char *both = read_file (folder, "cpu.max");
  g_autofree char *only_quota = read_file (folder, "cpu.cfs_quota_us");
  g_autofree char *only_period = read_file (folder, "cpu.cfs_period_us");
  gint64 quota = ember_proc_find_number (both != NULL ? both : only_quota, "");
  gint64 period = ember_proc_find_number (both != NULL ? strchr (both, ' ') : only_period, "");

  return quota > 0 && period > 0 ? (double) quota / (double) period : -1;
}

static void
read_cpu (const char *folder, EmberCgroupState *state)
{
  double limit = read_cpu_limit (folder);
  g_autofree char *stat = NULL;
  gint64 nanoseconds;

  if (limit < 0 || (state->cpu_limit > 0 && limit >= state->cpu_limit))
    return;

  stat = read_file (folder, "cpu.stat");
  nanoseconds = ember_proc_find_number (stat, "throttled_time ");
  state->cpu_limit = limit;
  state->n_periods = ember_proc_find_number (stat, "nr_periods ");
  state->n_throttled_periods = ember_proc_find_number (stat, "nr_throttled ");
  state->throttled_time =
      nanoseconds >= 0 ? nanoseconds / 1000 : ember_proc_find_number (stat, "throttled_usec ");
}

static void
read_memory (const char *folder, EmberCgroupState *state)
{
  gint64 old_limit = read_number (folder, "memory.limit_in_bytes", "");
  gboolean is_old = old_limit >= 0;
  gint64 limit = is_old ? old_limit : read_number (folder, "memory.max", "");
  gint64 used;
  gint64 cached;

  if (limit < 0 || limit >= MEMORY_UNLIMITED || (state->memory_limit >= 0 && limit >= state->memory_limit))
    return;

  used = read_number (folder, is_old ? "memory.usage_in_bytes" : "memory.current", "");
  cached = read_number (folder, "memory.stat", is_old ? "total_inactive_file " : "inactive_file ");
  state->memory_limit = limit;
  state->memory_used = used >= 0 ? used - CLAMP (cached, 0, used) : -1;
}

EmberCgroupState
ember_cgroup_read (const EmberCgroup *self)
{
  EmberCgroupState state = { -1, -1, -1, -1, -1, -1 };

  for (guint i = 0; i < self->cpu_folders->len; i++)
    read_cpu (self->cpu_folders->pdata[i], &state);
  for (guint i = 0; i < self->memory_folders->len; i++)
    read_memory (self->memory_folders->pdata[i], &state);
  return state;
}

char *
ember_cgroup_name_container (const char *memberships)
{
  static const char *const engines[][2] = {
    { "kubepods", "kubernetes" },
    { "libpod", "podman" },
    { "docker", "docker" },
    { "containerd", "containerd" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (engines); i++)
    {
      g_autofree char *pattern = g_strconcat (engines[i][0], ".*?([0-9a-f]{12})[0-9a-f]{52}", NULL);
      g_auto (GStrv) parts = g_regex_split_simple (pattern, memberships, G_REGEX_RAW, 0);

      if (g_strv_length (parts) > 1)
        return g_strconcat (engines[i][1], " ", parts[1], NULL);
    }
  return NULL;
}
