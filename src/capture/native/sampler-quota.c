#include "sampler-quota.h"

#include <string.h>

#include "sampler-proc.h"

/* Returns: the processors that the group in @folder may use, or 0 if it has no limit. */
static double
read_limit (const char *folder)
{
  char quota[64];
  char period[64];

  /* Version 2 has "QUOTA PERIOD" or "max PERIOD". Version 1 has a file for each, and -1. */
  if (sampler_read_text (quota, sizeof quota, "%s/cpu.max", folder))
    g_strlcpy (period, quota + strcspn (quota, " "), sizeof period);
  else if (!sampler_read_text (quota, sizeof quota, "%s/cpu.cfs_quota_us", folder) ||
           !sampler_read_text (period, sizeof period, "%s/cpu.cfs_period_us", folder))
    return 0;
  return MAX (g_ascii_strtod (quota, NULL), 0) / MAX (g_ascii_strtod (period, NULL), 1);
}

static void
search_upwards (SamplerQuota *self, const char *hierarchy, char *group)
{
  for (char *end = group + strlen (group); end != NULL; end = strrchr (group, '/'))
    {
      g_autofree char *folder = NULL;
      double limit;

      *end = '\0';
      folder = g_strconcat (hierarchy, group, NULL);
      limit = read_limit (folder);
      if (limit > 0 && (self->folder == NULL || limit < self->n_processors))
        {
          g_free (self->folder);
          *self = (SamplerQuota){ g_steal_pointer (&folder), limit };
        }
    }
}

SamplerQuota
sampler_quota_find (const char *membership, const char *mount)
{
  g_auto (GStrv) lines = g_strsplit (membership, "\n", -1);
  SamplerQuota self = { 0 };

  /* A line is "ID:CONTROLLERS:GROUP", with no controllers in version 2. */
  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) parts = g_strsplit (*line, ":", 3);
      g_auto (GStrv) controllers = g_strv_length (parts) == 3 ? g_strsplit (parts[1], ",", -1) : NULL;

      if (controllers != NULL &&
          (controllers[0] == NULL || g_strv_contains ((const char **) controllers, "cpu")))
        {
          g_autofree char *hierarchy = g_build_filename (mount, parts[1], NULL);

          search_upwards (&self, hierarchy, parts[2]);
        }
    }
  return self;
}

gboolean
sampler_quota_read (const SamplerQuota *self, SamplerThrottling *throttling)
{
  char text[1024];

  if (self->folder == NULL || !sampler_read_text (text, sizeof text, "%s/cpu.stat", self->folder))
    return FALSE;
  *throttling = (SamplerThrottling){
    sampler_find_number (text, "nr_periods "),
    sampler_find_number (text, "nr_throttled "),
    sampler_find_number (text, "throttled_time ") + sampler_find_number (text, "throttled_usec ") * 1000,
  };
  return TRUE;
}
