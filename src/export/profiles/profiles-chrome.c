/* Samples become calls that begin and end on their threads. Spans overlap those and each other, so
 * they are asynchronous events, which viewers put on tracks of their own and leave out of totals. */

#include "ember-fields-json.h"
#include "ember-span-names.h"
#include "ember-vocabulary.h"
#include "profiles/profiles-json.h"

#define MICROSECOND_DECIMALS 3

typedef struct
{
  ProfilesJob *job;
  ProfilesJson *json;
  gint64 *thread_ids; /* as they are written, by the index's id */
} Writer;

static void
open_event (Writer *self, const char *phase, const char *name, guint32 thread)
{
  profiles_job_flush (self->job);
  profiles_json_open_object (self->json, NULL);
  profiles_json_text (self->json, "ph", phase);
  profiles_json_text (self->json, "name", name);
  profiles_json_number (self->json, "pid", self->job->index->facts.pid, 0);
  profiles_json_number (self->json, "tid", self->thread_ids[thread], 0);
}

static void
write_name (Writer *self, const char *what, guint32 thread, const char *name)
{
  if (name[0] == '\0')
    return;
  open_event (self, "M", what, thread);
  profiles_json_open_object (self->json, "args");
  profiles_json_text (self->json, "name", name);
  yajl_gen_map_close (self->json);
  yajl_gen_map_close (self->json);
}

/* Threads from a file of several processes can share an id, or have none. */
static void
number_threads (Writer *self)
{
  const EmberIndex *index = self->job->index;
  g_autoptr (GHashTable) taken = g_hash_table_new (g_int64_hash, g_int64_equal);
  gint64 spare = G_MAXINT32;

  for (guint32 id = 1; id < index->threads->len; id++)
    {
      self->thread_ids[id] = ember_index_thread (index, id)->system_id;
      while (g_hash_table_contains (taken, &self->thread_ids[id]))
        self->thread_ids[id] = spare--;
      g_hash_table_add (taken, &self->thread_ids[id]);
      write_name (self, "thread_name", id, ember_index_thread (index, id)->name);
    }
}

static void
write_edge (Writer *self, const char *phase, guint32 thread, guint32 frame, gint64 time)
{
  open_event (self, phase, g_array_index (self->job->frames, ProfilesFrame, frame).name, thread);
  profiles_json_text (self->json, "cat", "sampleEvent");
  profiles_json_number (self->json, "ts", time, MICROSECOND_DECIMALS);
  profiles_json_number (self->json, "sf", frame, 0);
  yajl_gen_map_close (self->json);
}

/* Makes @path, which may be empty, the stack that is @open. */
static void
change_stack (Writer *self, guint32 thread, GArray *open, const GArray *path, gint64 time)
{
  gboolean reopens = FALSE;
  guint n_shared = 0;

  while (n_shared < MIN (open->len, path->len) &&
         g_array_index (open, guint32, n_shared) == g_array_index (path, guint32, n_shared))
    n_shared++;
  for (guint depth = open->len; depth-- > n_shared;)
    {
      write_edge (self, "E", thread, g_array_index (open, guint32, depth), time);
      reopens |= n_shared < path->len &&
                 g_array_index (open, guint32, depth) == g_array_index (path, guint32, n_shared);
    }

  /* Of a begin and an end with one name and time, speedscope takes the begin first. */
  for (guint depth = n_shared; depth < path->len; depth++)
    write_edge (self, "B", thread, g_array_index (path, guint32, depth), time + reopens);
  g_array_append_vals (g_array_set_size (open, 0), path->data, path->len);
}

/* A sample that would overlap the one before, as all do in a file without times, follows it instead. */
static void
write_calls (Writer *self, const ProfilesThread *thread)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  gint64 now = 0;

  for (guint i = 0; i < thread->samples->len && profiles_job_flush (self->job); i++)
    {
      ProfilesSample sample = profiles_job_get_sample (self->job, thread, i);
      gint64 start = MAX (now, sample.time - sample.cost.weight);

      if (sample.cost.weight == 0)
        continue;
      if (start > now)
        change_stack (self, thread->id, open, g_array_set_size (path, 0), now);
      profiles_job_get_path (self->job, sample.node, path);
      change_stack (self, thread->id, open, path, start);
      now = start + sample.cost.weight;
    }
  change_stack (self, thread->id, open, g_array_set_size (path, 0), now);
}

static void
open_span_event (Writer *self, const char *phase, const EmberSpan *span, guint id, gint64 time)
{
  const char *name = ember_trace_get_string (self->job->profile->trace, span->name);

  open_event (self, phase, name[0] != '\0' ? name : ember_span_kinds[span->kind].id, span->thread);
  profiles_json_text (self->json, "cat", ember_span_kinds[span->kind].id);
  profiles_json_number (self->json, "ts", time, MICROSECOND_DECIMALS);
  profiles_json_number (self->json, "id", id, 0);
}

static void
write_span (Writer *self, const EmberSpan *span, guint id)
{
  const EmberTrace *trace = self->job->profile->trace;
  g_autofree char *fields = ember_fields_to_json (ember_trace_get_string (trace, span->fields));

  open_span_event (self, span->duration > 0 ? "b" : "n", span, id, span->start);
  profiles_json_raw (self->json, "args", fields);
  profiles_json_open_object (self->json, "span");
  profiles_json_text (self->json, "kind", ember_span_kinds[span->kind].id);
  profiles_json_text (self->json, "group", ember_trace_get_string (trace, span->group));
  if (span->request != 0)
    profiles_json_number (self->json, "request", span->request, 0);
  if (span->kind <= EMBER_SPAN_GC_BACKGROUND && span->generation != EMBER_NO_GENERATION)
    profiles_json_number (self->json, "generation", span->generation, 0);
  for (const EmberSpanFlagName *row = ember_span_flag_names; row->name != NULL; row++)
    if (span->flags & row->flag)
      profiles_json_raw (self->json, row->name, "true");
  yajl_gen_map_close (self->json);
  yajl_gen_map_close (self->json);

  if (span->duration > 0)
    {
      open_span_event (self, "e", span, id, ember_span_end (span));
      yajl_gen_map_close (self->json);
    }
}

static void
write_events (Writer *self)
{
  ProfilesJob *job = self->job;
  g_autoptr (GPtrArray) spans =
      ember_spans_list (job->profile->trace, &job->profile->query, EMBER_KIND (EMBER_N_SPAN_KINDS) - 1,
                        EMBER_SPANS_OVERLAPPING);

  write_name (self, "process_name", 0, job->index->facts.process_name);
  number_threads (self);
  for (guint i = 0; i < job->threads->len; i++)
    write_calls (self, &g_array_index (job->threads, ProfilesThread, i));
  /* What was inferred from samples would be inferred again. */
  for (guint i = 0; i < spans->len && profiles_job_flush (job); i++)
    if (!(((const EmberSpan *) spans->pdata[i])->flags & EMBER_SPAN_INFERRED))
      write_span (self, spans->pdata[i], i + 1);
}

void
profiles_write_chrome (ProfilesJob *job)
{
  g_autoptr (ProfilesJson) json = profiles_json_new (job->output);
  g_autofree gint64 *thread_ids = g_new0 (gint64, job->index->threads->len);
  g_autofree char *title = profiles_job_dup_title (job);

  profiles_json_open_object (json, NULL);
  profiles_json_open_object (json, "otherData");
  profiles_json_text (json, "name", title);
  profiles_json_text (json, "exporter", "Emberline@" EMBER_VERSION);
  profiles_json_text (json, "emberlineMetric", job->profile->query.metric);
  profiles_json_provenance (json, job);
  yajl_gen_map_close (json);

  profiles_json_open_array (json, "traceEvents");
  write_events (&(Writer){ job, json, thread_ids });
  yajl_gen_array_close (json);

  profiles_json_open_object (json, "stackFrames");
  for (guint i = 0; i < job->frames->len && profiles_job_flush (job); i++)
    {
      g_autofree char *key = g_strdup_printf ("%u", i);

      profiles_json_frame (json, key, &g_array_index (job->frames, ProfilesFrame, i), "category");
    }
  yajl_gen_map_close (json);
  yajl_gen_map_close (json);
  g_string_append_c (job->output, '\n');
}
