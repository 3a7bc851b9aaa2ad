/* Protocol buffers that follow each other merge, so the profile is packed a piece at a time. */

#include <pprof.pb-c.h>

#include "profiles/profiles-job.h"

static const char *const units
    [] = { [EMBER_UNIT_TIME] = "nanoseconds", [EMBER_UNIT_BYTES] = "bytes", [EMBER_UNIT_COUNT] = "count" };

typedef struct
{
  ProfilesJob *job;
  GPtrArray *strings;
  GHashTable *string_ids;
  gboolean counts_samples;
} Writer;

static gint64
intern (Writer *self, const char *text)
{
  gpointer id;

  if (!g_hash_table_lookup_extended (self->string_ids, text, NULL, &id))
    {
      id = GUINT_TO_POINTER (self->strings->len);
      g_ptr_array_add (self->strings, g_strdup (text));
      g_hash_table_insert (self->string_ids, self->strings->pdata[self->strings->len - 1], id);
    }
  return GPOINTER_TO_UINT (id);
}

static void
write_piece (Writer *self, Pprof__Profile piece)
{
  GString *output = self->job->output;
  gsize start = output->len;

  piece.base.descriptor = &pprof__profile__descriptor;
  g_string_set_size (output, start + pprof__profile__get_packed_size (&piece));
  pprof__profile__pack (&piece, (guint8 *) output->str + start);
  profiles_job_flush (self->job);
}

static void
write_sample_type (Writer *self, const char *name, EmberUnit unit)
{
  Pprof__ValueType type = { PROTOBUF_C_MESSAGE_INIT (&pprof__value_type__descriptor), intern (self, name),
                            intern (self, units[unit]) };

  write_piece (self, (Pprof__Profile){ .n_sample_type = 1, .sample_type = (Pprof__ValueType *[]){ &type } });
}

static void
write_comment (Writer *self, const char *text)
{
  write_piece (self, (Pprof__Profile){ .n_comment = 1, .comment = &(gint64){ intern (self, text) } });
}

static void
write_heading (Writer *self)
{
  const EmberProfile *profile = self->job->profile;
  const EmberFacts *facts = &self->job->index->facts;
  EmberRange range = ember_trace_clamp (profile->trace, profile->query.range);
  g_autoptr (GDateTime) started = g_date_time_new_from_iso8601 (facts->started, NULL);
  g_autofree char *title = profiles_job_dup_title (self->job);
  g_auto (GStrv) pairs = profiles_job_dup_provenance (self->job);
  gint64 seconds = started != NULL ? g_date_time_to_unix (started) : 0;

  if (self->counts_samples)
    write_sample_type (self, "samples", EMBER_UNIT_COUNT);
  write_sample_type (self, profile->query.metric, profile->unit);
  write_piece (
      self, (Pprof__Profile){
                .time_nanos = seconds > 0 && seconds < G_MAXUINT32 ? seconds * EMBER_SECOND + range.from : 0,
                .duration_nanos = facts->end > 0 ? range.to - range.from : 0,
                .default_sample_type = intern (self, profile->query.metric),
            });
  write_comment (self, title);
  for (char **pair = pairs; *pair != NULL; pair += 2)
    {
      /* pprof keeps a comment that begins with # to itself. */
      g_autofree char *comment = g_strdup_printf ("#emberline.%s=%s", pair[0], pair[1]);

      write_comment (self, comment);
    }
}

/* A function and a location for each frame, both numbered from 1. */
static void
write_frame (Writer *self, guint position)
{
  const ProfilesFrame *frame = &g_array_index (self->job->frames, ProfilesFrame, position);
  g_autofree char *full_name = frame->parameters != NULL
                                   ? g_strconcat (frame->module, "!", frame->name, frame->parameters, NULL)
                                   : g_strdup ("");
  Pprof__Function function = PPROF__FUNCTION__INIT;
  Pprof__Location location = PPROF__LOCATION__INIT;
  Pprof__Line line = PPROF__LINE__INIT;
  Pprof__Line *lines[] = { &line };

  function.id = location.id = line.function_id = position + 1;
  function.name = intern (self, frame->name);
  /* Were it equal to the name, pprof would take that for C++ and cut its brackets out. */
  function.system_name = intern (self, full_name);
  function.filename = intern (self, frame->module);
  location.mapping_id = 1;
  location.n_line = 1;
  location.line = lines;
  write_piece (self, (Pprof__Profile){ .n_function = 1,
                                       .function = (Pprof__Function *[]){ &function },
                                       .n_location = 1,
                                       .location = (Pprof__Location *[]){ &location } });
}

static void
write_frames (Writer *self)
{
  Pprof__Mapping mapping = PPROF__MAPPING__INIT;

  /* It keeps pprof from looking for a binary to take names from. */
  mapping.id = 1;
  mapping.has_functions = TRUE;
  mapping.filename = intern (self, self->job->index->facts.process_name);
  write_piece (self, (Pprof__Profile){ .n_mapping = 1, .mapping = (Pprof__Mapping *[]){ &mapping } });
  for (guint i = 0; i < self->job->frames->len; i++)
    write_frame (self, i);
}

static void
write_sample (Writer *self, const EmberThread *thread, const GArray *path, EmberCost cost)
{
  g_autofree guint64 *locations = g_new (guint64, path->len);
  gint64 values[] = { cost.samples, cost.weight };
  Pprof__Label name = { PROTOBUF_C_MESSAGE_INIT (&pprof__label__descriptor), intern (self, "thread"),
                        intern (self, thread->name) };
  Pprof__Label id = { PROTOBUF_C_MESSAGE_INIT (&pprof__label__descriptor), intern (self, "tid"), 0,
                      thread->system_id };
  Pprof__Label *labels[] = { &name, &id };
  Pprof__Sample sample = PPROF__SAMPLE__INIT;

  for (guint i = 0; i < path->len; i++)
    locations[i] = g_array_index (path, guint32, path->len - 1 - i) + 1;
  sample.n_location_id = path->len;
  sample.location_id = locations;
  sample.n_value = 1 + self->counts_samples;
  sample.value = values + !self->counts_samples;
  sample.n_label = (name.str != 0) + (id.num != 0);
  sample.label = labels + (name.str == 0);
  write_piece (self, (Pprof__Profile){ .n_sample = 1, .sample = (Pprof__Sample *[]){ &sample } });
}

/* @costs has zeros for each node, before and after. */
static void
write_thread (Writer *self, const ProfilesThread *thread, EmberCost *costs)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < thread->samples->len; i++)
    {
      ProfilesSample sample = profiles_job_get_sample (self->job, thread, i);

      ember_cost_add (&costs[sample.node], sample.cost);
    }
  for (guint i = 0; i < thread->samples->len && profiles_job_flush (self->job); i++)
    {
      guint32 node = profiles_job_get_sample (self->job, thread, i).node;

      if (ember_cost_is_zero (costs[node]))
        continue;
      profiles_job_get_path (self->job, node, path);
      write_sample (self, ember_index_thread (self->job->index, thread->id), path, costs[node]);
      costs[node] = (EmberCost){ 0 };
    }
}

void
profiles_write_pprof (ProfilesJob *job)
{
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) string_ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree EmberCost *costs = g_new0 (EmberCost, job->profile->tree->n_nodes);
  Writer self = { job, strings, string_ids,
                  !job->index->facts.is_summed && !g_str_equal (job->profile->query.metric, "samples") };

  intern (&self, "");
  write_heading (&self);
  write_frames (&self);
  for (guint i = 0; i < job->threads->len; i++)
    write_thread (&self, &g_array_index (job->threads, ProfilesThread, i), costs);
  write_piece (&self,
               (Pprof__Profile){ .n_string_table = strings->len, .string_table = (char **) strings->pdata });
}
