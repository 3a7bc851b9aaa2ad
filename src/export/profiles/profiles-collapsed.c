/* A line for each call path, with all threads merged. Time is in microseconds. */

#include "profiles/profiles-job.h"

/* The format has no way to escape its separators. */
static void
append_name (GString *output, const char *name)
{
  for (; *name != '\0'; name++)
    g_string_append_c (output, (char) (*name == ';' ? ':' : g_ascii_iscntrl (*name) ? ' ' : *name));
}

void
profiles_write_collapsed (ProfilesJob *job)
{
  const EmberProfile *profile = job->profile;
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  gint64 unit = profile->unit == EMBER_UNIT_TIME ? EMBER_MICROSECOND : 1;
  gint64 carry = unit / 2; /* what rounding leaves over goes to the next line, which keeps the total */

  for (guint32 node = 0; node < profile->tree->n_nodes && profiles_job_flush (job); node++)
    {
      carry += profile->self[node].weight;
      if (carry < unit)
        continue;
      profiles_job_get_path (job, node, path);
      for (guint depth = 0; depth < path->len; depth++)
        {
          append_name (job->output,
                       g_array_index (job->frames, ProfilesFrame, g_array_index (path, guint32, depth)).name);
          g_string_append_c (job->output, depth + 1 < path->len ? ';' : ' ');
        }
      g_string_append_printf (job->output, "%" G_GINT64_FORMAT "\n", carry / unit);
      carry %= unit;
    }
}
