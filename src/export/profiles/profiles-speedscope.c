/* A sampled profile for each thread. Gaps are left out, since speedscope would count them into its
 * total and so into every percentage; the samples' times go into a member of our own. */

#include "profiles/profiles-json.h"

static const char *const units
    [] = { [EMBER_UNIT_TIME] = "milliseconds", [EMBER_UNIT_BYTES] = "bytes", [EMBER_UNIT_COUNT] = "none" };

static char *
name_thread (const EmberThread *thread)
{
  if (thread->system_id == 0)
    return g_strdup (thread->name);
  return g_strchomp (g_strdup_printf ("Thread (%" G_GINT64_FORMAT ") %s", thread->system_id, thread->name));
}

static void
write_stacks (ProfilesJob *job, ProfilesJson *json, const ProfilesThread *thread)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));

  profiles_json_open_array (json, "samples");
  for (guint i = 0; i < thread->samples->len && profiles_job_flush (job); i++)
    {
      profiles_job_get_path (job, profiles_job_get_sample (job, thread, i).node, path);
      yajl_gen_array_open (json);
      for (guint depth = 0; depth < path->len; depth++)
        profiles_json_number (json, NULL, g_array_index (path, guint32, depth), 0);
      yajl_gen_array_close (json);
    }
  yajl_gen_array_close (json);
}

static void
write_profile (ProfilesJob *job, ProfilesJson *json, const ProfilesThread *thread)
{
  g_autofree char *name = name_thread (ember_index_thread (job->index, thread->id));
  guint n_decimals = job->profile->unit == EMBER_UNIT_TIME ? 6 : 0;
  gint64 sum = 0;

  profiles_json_open_object (json, NULL);
  profiles_json_text (json, "type", "sampled");
  profiles_json_text (json, "name", name);
  profiles_json_text (json, "unit", units[job->profile->unit]);
  profiles_json_text (json, "metric", job->profile->query.metric);
  profiles_json_open_array (json, "weights");
  for (guint i = 0; i < thread->samples->len && profiles_job_flush (job); i++)
    {
      gint64 weight = profiles_job_get_sample (job, thread, i).cost.weight;

      profiles_json_number (json, NULL, weight, n_decimals);
      sum += weight;
    }
  yajl_gen_array_close (json);
  profiles_json_number (json, "startValue", 0, 0);
  profiles_json_number (json, "endValue", sum, n_decimals);

  if (!job->index->facts.is_untimed)
    {
      profiles_json_open_array (json, "nanosecondTimes");
      for (guint i = 0; i < thread->samples->len && profiles_job_flush (job); i++)
        profiles_json_number (json, NULL, profiles_job_get_sample (job, thread, i).time, 0);
      yajl_gen_array_close (json);
    }
  write_stacks (job, json, thread);
  yajl_gen_map_close (json);
}

void
profiles_write_speedscope (ProfilesJob *job)
{
  g_autoptr (ProfilesJson) json = profiles_json_new (job->output);
  g_autoptr (GArray) nothing = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree char *title = profiles_job_dup_title (job);

  profiles_json_open_object (json, NULL);
  profiles_json_text (json, "$schema", "https://www.speedscope.app/file-format-schema.json");
  profiles_json_text (json, "exporter", "Emberline@" EMBER_VERSION);
  profiles_json_text (json, "name", title);
  profiles_json_provenance (json, job);

  profiles_json_open_object (json, "shared");
  profiles_json_open_array (json, "frames");
  for (guint i = 0; i < job->frames->len && profiles_job_flush (job); i++)
    profiles_json_frame (json, NULL, &g_array_index (job->frames, ProfilesFrame, i), "file");
  yajl_gen_array_close (json);
  yajl_gen_map_close (json);

  profiles_json_open_array (json, "profiles");
  for (guint i = 0; i < job->threads->len; i++)
    write_profile (job, json, &g_array_index (job->threads, ProfilesThread, i));
  /* speedscope does not open a file without any. */
  if (job->threads->len == 0)
    write_profile (job, json, &(ProfilesThread){ 0, nothing });
  yajl_gen_array_close (json);
  yajl_gen_map_close (json);
  g_string_append_c (job->output, '\n');
}
