#include "profiles/profiles-job.h"

#include <glib/gi18n.h>

#include "ember-sample-cost.h"
#include "ember-vocabulary.h"

#define FLUSH_SIZE (1 << 16)

static void
thread_clear (gpointer thread)
{
  g_array_unref (((ProfilesThread *) thread)->samples);
}

static ProfilesSample
clip (const EmberProfile *profile, gsize position)
{
  EmberSample sample = ember_series_get (profile->series, position);

  return (ProfilesSample){ MIN (sample.time, profile->query.range.to),
                           ember_sample_select (&sample, profile->series, &profile->query),
                           profile->tree->node_of_stack[sample.stack] };
}

static void
select_samples (ProfilesJob *self)
{
  const EmberSeries *series = self->profile->series;
  const EmberQuery *query = &self->profile->query;
  g_autofree GArray **by_thread = g_new0 (GArray *, self->index->threads->len);

  for (guint32 i = ember_series_find (series, query->range.from); i < series->length; i++)
    {
      guint32 thread = series->thread[i];

      if (ember_cost_is_zero (clip (self->profile, i).cost))
        continue;
      if (by_thread[thread] == NULL)
        by_thread[thread] = g_array_new (FALSE, FALSE, sizeof (guint32));
      g_array_append_val (by_thread[thread], i);
    }
  for (guint32 thread = 0; thread < self->index->threads->len; thread++)
    if (by_thread[thread] != NULL)
      g_array_append_vals (self->threads, &(ProfilesThread){ thread, by_thread[thread] }, 1);
}

static const char *
find_parameters (const EmberFunction *function)
{
  gboolean is_dotnet = strchr (function->name, '.') != NULL && strstr (function->name, "::") == NULL &&
                       g_str_has_suffix (function->signature, ")");

  return is_dotnet ? strchr (function->signature, '(') : NULL;
}

static void
list_frames (ProfilesJob *self)
{
  const EmberCallTree *tree = self->profile->tree;
  g_autofree guint32 *frame_of_symbol = g_new0 (guint32, tree->symbols->symbols->len); /* plus 1 */

  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      const EmberSymbol *symbol = ember_profile_symbol (self->profile, tree->symbol[node]);
      guint32 *frame = &frame_of_symbol[tree->symbol[node]];

      if (*frame == 0 && !ember_cost_is_zero (self->profile->total[node]))
        *frame =
            g_array_append_vals (
                self->frames, &(ProfilesFrame){ symbol->name, symbol->module, find_parameters (symbol) }, 1)
                ->len;
      self->frame_of_node[node] = *frame - 1;
    }
  if (!ember_cost_is_zero (self->profile->self[0]))
    self->frame_of_node[0] =
        g_array_append_vals (self->frames, &(ProfilesFrame){ "[no stack]", "" }, 1)->len - 1;

  /* Overloads are one frame, which must not pose as the first of them. */
  for (guint32 id = 1; id < self->index->functions->len; id++)
    {
      guint32 number = frame_of_symbol[tree->symbols->symbol_of_function[id]];
      ProfilesFrame *frame = number > 0 ? &g_array_index (self->frames, ProfilesFrame, number - 1) : NULL;

      if (frame != NULL && frame->parameters != NULL &&
          g_strcmp0 (frame->parameters, find_parameters (ember_index_function (self->index, id))) != 0)
        frame->parameters = "(...)";
    }
}

ProfilesJob *
profiles_job_new (const EmberProfile *profile, GOutputStream *stream, GCancellable *cancellable)
{
  ProfilesJob *self = g_new (ProfilesJob, 1);

  *self = (ProfilesJob){
    .profile = profile,
    .index = profile->trace->index,
    .threads = g_array_new (FALSE, FALSE, sizeof (ProfilesThread)),
    .frames = g_array_new (FALSE, FALSE, sizeof (ProfilesFrame)),
    .output = g_string_new (NULL),
    .frame_of_node = g_new0 (guint32, profile->tree->n_nodes),
    .stream = stream,
    .cancellable = cancellable,
  };
  g_array_set_clear_func (self->threads, thread_clear);
  if (profile->series != NULL)
    select_samples (self);
  list_frames (self);
  return self;
}

void
profiles_job_free (ProfilesJob *self)
{
  g_array_unref (self->threads);
  g_array_unref (self->frames);
  g_string_free (self->output, TRUE);
  g_free (self->frame_of_node);
  g_clear_error (&self->error);
  g_free (self);
}

ProfilesSample
profiles_job_get_sample (const ProfilesJob *self, const ProfilesThread *thread, guint position)
{
  return clip (self->profile, g_array_index (thread->samples, guint32, position));
}

void
profiles_job_get_path (const ProfilesJob *self, guint32 node, GArray *path)
{
  const guint32 *parent = self->profile->tree->parent;
  guint depth = 1;

  for (guint32 caller = parent[node]; caller != 0; caller = parent[caller])
    depth++;
  for (g_array_set_size (path, depth); depth > 0; node = parent[node])
    g_array_index (path, guint32, --depth) = self->frame_of_node[node];
}

/* The terms of a filter may quote what was redacted. */
static char *
describe_selection (const ProfilesJob *self)
{
  EmberQuery query = self->profile->query;
  gboolean hides_filter = self->is_redacted && ember_filter_count (query.filter) > 0;
  g_autofree char *description = NULL;

  if (hides_filter)
    query.filter = NULL;
  description = ember_query_dup_description (self->profile->trace, &query);
  return g_strjoin (" · ", description, hides_filter ? _ ("filtered") : NULL, NULL);
}

char *
profiles_job_dup_title (const ProfilesJob *self)
{
  const EmberFacts *facts = &self->index->facts;
  g_autofree char *selection = describe_selection (self);
  gboolean is_partial = facts->flaws[EMBER_FLAW_TRUNCATED] || facts->flaws[EMBER_FLAW_DAMAGED] ||
                        facts->flaws[EMBER_FLAW_LOST_EVENTS] || facts->flaws[EMBER_FLAW_LOST_SAMPLES];

  return g_strconcat (facts->process_name, facts->process_name[0] != '\0' ? " · " : "", selection,
                      is_partial ? " · " : "", is_partial ? _ ("partial trace") : "", NULL);
}

GStrv
profiles_job_dup_provenance (const ProfilesJob *self)
{
  const EmberFacts *facts = &self->index->facts;
  g_autoptr (GStrvBuilder) pairs = g_strv_builder_new ();
  const struct
  {
    const char *key;
    gint64 value;
  } numbers[] = {
    { "pid", facts->pid },
    { "summed", facts->is_summed },
    { "truncated_at", facts->flaws[EMBER_FLAW_TRUNCATED] },
    { "damaged_at", facts->flaws[EMBER_FLAW_DAMAGED] },
    { "lost_events", facts->flaws[EMBER_FLAW_LOST_EVENTS] + facts->flaws[EMBER_FLAW_LOST_SAMPLES] },
  };

  g_strv_builder_add_many (pairs, "process", facts->process_name, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (numbers[i].value != 0)
      {
        g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, numbers[i].value);

        g_strv_builder_add_many (pairs, numbers[i].key, text, NULL);
      }
  return g_strv_builder_end (pairs);
}

static gboolean
write_output (ProfilesJob *self)
{
  if (self->error == NULL && !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    g_output_stream_write_all (self->stream, self->output->str, self->output->len, NULL, self->cancellable,
                               &self->error);
  g_string_truncate (self->output, 0);
  return self->error == NULL;
}

gboolean
profiles_job_flush (ProfilesJob *self)
{
  return self->output->len < FLUSH_SIZE ? self->error == NULL : write_output (self);
}

gboolean
profiles_job_finish (ProfilesJob *self, GError **error)
{
  if (write_output (self))
    return g_output_stream_close (self->stream, self->cancellable, error);
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}
