/* Turns a draft into the index: pseudo-frames become attributes, threads get their names, and
 * times are put in order from the start of the trace. */

#include <glib/gi18n.h>

#include "dotnet/dotnet-roles.h"
#include "ember-error.h"
#include "stacks/stacks-draft.h"

/* EventPipe walks this many frames from the leaf, and leaves out the rest. */
#define CUT_DEPTH 100

/* What a stack of the draft comes to. */
typedef struct
{
  guint32 stack;
  guint32 thread_frame;
  guint8 depth; /* as far as it can count */
  guint8 flags;
  guint8 is_in_process;
} Place;

typedef struct
{
  StacksDraft *draft;
  StacksNamer *namer;
  guint8 *kinds;     /* a StacksFrameKind for each frame */
  guint32 *resolved; /* the writer's frame for each */
  Place *places;
  EmberIdMap cut_stacks;
  EmberIdMap frame_threads;
  EmberIdMap first_stacks; /* by thread */
  gint64 origin;
} Finisher;

static const StacksFrame *
get_frame (const Finisher *self, guint32 frame)
{
  return &g_array_index (self->draft->frames, StacksFrame, frame);
}

static GArray *
get_samples (const StacksDraft *draft, guint32 metric)
{
  return g_array_index (draft->metrics, StacksMetric, metric).samples;
}

static void
classify_frames (Finisher *self)
{
  for (guint32 frame = 1; frame < self->draft->frames->len; frame++)
    {
      self->kinds[frame] = stacks_classify_frame (get_frame (self, frame)->name);
      if (self->kinds[frame] == STACKS_FRAME_PROCESS && self->draft->facts->pid == 0)
        {
          stacks_note_process (self->draft->writer, get_frame (self, frame)->name);
          self->draft->has_origin = TRUE;
        }
    }
}

/* A function of the user's may well be called "Threads", so such a frame counts only where it belongs. */
static Place
enter (Finisher *self, Place place, guint32 frame)
{
  StacksFrameKind kind = self->kinds[frame];

  place.flags = kind == STACKS_FRAME_MANAGED    ? EMBER_SAMPLE_MANAGED
                : kind == STACKS_FRAME_EXTERNAL ? EMBER_SAMPLE_EXTERNAL
                                                : 0;
  place.is_in_process |= kind == STACKS_FRAME_PROCESS && place.stack == 0;
  if (kind >= STACKS_FRAME_MANAGED)
    return place;
  if (kind != STACKS_FRAME_REAL && place.is_in_process && place.stack == 0)
    {
      place.thread_frame = kind == STACKS_FRAME_THREAD ? frame : place.thread_frame;
      return place;
    }

  if (self->resolved[frame] == 0)
    self->resolved[frame] = stacks_namer_intern (self->namer, get_frame (self, frame));
  place.stack = ember_index_writer_intern_stack (self->draft->writer, place.stack, self->resolved[frame]);
  place.depth += place.depth < G_MAXUINT8;
  return place;
}

static guint32
mark_as_cut (Finisher *self, guint32 stack)
{
  EmberIndexWriter *writer = self->draft->writer;
  guint32 *marked = ember_id_map_slot (&self->cut_stacks, stack);
  guint32 frames[CUT_DEPTH + 1];

  if (*marked != 0)
    return *marked;
  frames[0] = stacks_namer_intern (self->namer, &(StacksFrame){ STACKS_CUT_NAME, "" });
  for (guint depth = CUT_DEPTH; depth > 0; depth--)
    frames[depth] = ember_index_writer_split_stack (writer, stack, &stack);
  for (guint depth = 0; depth <= CUT_DEPTH; depth++)
    *marked = ember_index_writer_intern_stack (writer, *marked, frames[depth]);
  return *marked;
}

/* With a @frame of 0, it is the thread of samples that the file gives none. */
static guint32
intern_thread (Finisher *self, guint32 frame)
{
  guint32 *thread = ember_id_map_slot (&self->frame_threads, frame);

  if (*thread == 0)
    {
      gint64 system_id;
      g_autofree char *name =
          stacks_parse_thread (frame != 0 ? get_frame (self, frame)->name : "All threads", &system_id);

      *thread = stacks_draft_add_thread (self->draft, system_id);
      stacks_draft_name_thread (self->draft, *thread, name);
    }
  return *thread;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const gint64 *) a > *(const gint64 *) b) - (*(const gint64 *) a < *(const gint64 *) b);
}

static void
write_samples (Finisher *self, StacksMetric *metric)
{
  EmberIndexWriter *writer = self->draft->writer;
  guint32 id = ember_index_writer_add_metric (writer, metric->name, metric->unit);
  g_autoptr (GArray) samples = g_steal_pointer (&metric->samples);

  if (!self->draft->facts->is_untimed)
    g_array_sort (samples, compare_times);
  for (guint i = 0; i < samples->len; i++)
    {
      EmberSample sample = g_array_index (samples, EmberSample, i);
      const Place *place = &self->places[sample.stack];

      if (sample.thread == 0)
        sample.thread = intern_thread (self, place->thread_frame);
      if (place->stack != 0 && ember_id_map_lookup (&self->first_stacks, sample.thread) == 0)
        *ember_id_map_slot (&self->first_stacks, sample.thread) = sample.stack;
      sample.time = sample.time == STACKS_NO_TIME ? 0 : sample.time - self->origin;
      sample.stack =
          place->is_in_process && place->depth == CUT_DEPTH ? mark_as_cut (self, place->stack) : place->stack;
      sample.flags = place->flags;
      ember_index_writer_add_sample (writer, id, &sample);
    }
}

static void
write_spans_and_points (Finisher *self)
{
  StacksDraft *draft = self->draft;

  for (guint i = 0; i < draft->spans->len; i++)
    {
      EmberSpan span = g_array_index (draft->spans, EmberSpan, i);

      span.start -= self->origin;
      span.stack = self->places[span.stack].stack;
      ember_index_writer_add_span (draft->writer, &span);
    }
  g_array_sort (draft->points, compare_times);
  for (guint i = 0; i < draft->points->len; i++)
    {
      const StacksPoint *row = &g_array_index (draft->points, StacksPoint, i);

      ember_index_writer_add_point (draft->writer, row->counter, row->point.time - self->origin,
                                    row->point.value);
    }
}

/* As in a nettrace, a thread of .NET is named after what it runs. */
static void
name_thread (Finisher *self, guint32 id)
{
  EmberThread thread = g_array_index (self->draft->threads, EmberThread, id);
  gboolean is_dotnet = stacks_namer_is_dotnet (self->namer);

  thread.is_main = is_dotnet && thread.system_id != 0 && thread.system_id == self->draft->facts->pid;
  for (guint32 stack = ember_id_map_lookup (&self->first_stacks, id);
       is_dotnet && thread.system_id != 0 && stack != 0;)
    {
      const StacksNode *node = &g_array_index (self->draft->nodes, StacksNode, stack);
      g_autofree char *method = stacks_dup_dotnet_method (get_frame (self, node->frame)->name);

      if (method != NULL && dotnet_thread_name_of_method (method) != NULL)
        thread.name = dotnet_thread_name_of_method (method);
      thread.is_main |= method != NULL && node->parent != 0 && self->places[node->parent].stack == 0 &&
                        dotnet_is_entry_point (method);
      stack = node->parent;
    }
  ember_index_writer_name_thread (self->draft->writer, id, thread.is_main ? "Main" : thread.name,
                                  thread.is_main);
}

typedef struct
{
  gint64 first;
  gint64 last;
} Extent;

static void
extend (Extent *extent, gint64 start, gint64 end)
{
  *extent = (Extent){ MIN (extent->first, start), MAX (extent->last, end) };
}

/* Returns: when things happened; `first` is after `last` if nothing has a time. */
static Extent
measure (const StacksDraft *draft)
{
  Extent extent = { G_MAXINT64, G_MININT64 };

  for (guint32 id = 1; id < draft->metrics->len; id++)
    {
      const StacksMetric *metric = &g_array_index (draft->metrics, StacksMetric, id);

      for (guint i = 0; i < metric->samples->len; i++)
        {
          const EmberSample *sample = &g_array_index (metric->samples, EmberSample, i);

          if (sample->time != STACKS_NO_TIME)
            extend (&extent, sample->time - (metric->unit == EMBER_UNIT_TIME ? sample->weight : 0),
                    sample->time);
        }
    }
  for (guint i = 0; i < draft->spans->len; i++)
    extend (&extent, g_array_index (draft->spans, EmberSpan, i).start,
            ember_span_end (&g_array_index (draft->spans, EmberSpan, i)));
  for (guint i = 0; i < draft->points->len; i++)
    extend (&extent, g_array_index (draft->points, StacksPoint, i).point.time,
            g_array_index (draft->points, StacksPoint, i).point.time);
  return extent;
}

static gboolean
is_empty (const StacksDraft *draft)
{
  for (guint32 id = 1; id < draft->metrics->len; id++)
    if (get_samples (draft, id)->len > 0)
      return FALSE;
  return draft->spans->len + draft->points->len == 0;
}

static gboolean
place_in_time (Finisher *self, GError **error)
{
  StacksDraft *draft = self->draft;
  Extent extent = measure (draft);

  if (extent.first > extent.last)
    {
      draft->facts->is_untimed = !is_empty (draft);
      extent = (Extent){ 0, draft->facts->duration };
    }
  else if (!draft->has_origin || extent.first < -EMBER_SECOND || extent.last > EMBER_TIME_LIMIT)
    self->origin = extent.first;

  if (draft->has_overflowed || (double) extent.last - (double) self->origin > (double) EMBER_TIME_LIMIT)
    {
      g_set_error_literal (
          error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
          _ ("Its numbers are too large: a trace can last 52 days, and a total must fit 62 bits"));
      return FALSE;
    }
  draft->facts->duration = draft->facts->end = MAX (extent.last - self->origin, 0);
  return TRUE;
}

static void
write_all (Finisher *self)
{
  StacksDraft *draft = self->draft;

  draft->facts->is_foreign &= !stacks_namer_is_dotnet (self->namer);
  for (guint32 id = 1; id < draft->nodes->len; id++)
    {
      const StacksNode *node = &g_array_index (draft->nodes, StacksNode, id);

      self->places[id] = enter (self, self->places[node->parent], node->frame);
    }
  for (guint32 id = 1; id < draft->metrics->len; id++)
    write_samples (self, &g_array_index (draft->metrics, StacksMetric, id));
  write_spans_and_points (self);
  for (guint32 id = 1; id < draft->threads->len; id++)
    name_thread (self, id);
}

static gboolean
note_flaw (StacksDraft *draft, const GError *cause, guint64 offset, GError **error)
{
  if (!ember_error_is_flaw (cause) || is_empty (draft))
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }
  draft->facts->flaws[cause->code == EMBER_ERROR_TRUNCATED ? EMBER_FLAW_TRUNCATED : EMBER_FLAW_DAMAGED] =
      (gint64) offset;
  return TRUE;
}

static void
finisher_clear (Finisher *self)
{
  g_clear_pointer (&self->namer, stacks_namer_free);
  g_free (self->kinds);
  g_free (self->resolved);
  g_free (self->places);
  ember_id_map_clear (&self->cut_stacks);
  ember_id_map_clear (&self->frame_threads);
  ember_id_map_clear (&self->first_stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Finisher, finisher_clear)

gboolean
stacks_draft_finish (StacksDraft *self, const GError *cause, guint64 offset, GError **error)
{
  g_auto (Finisher) finisher = { self };

  if (cause != NULL && !note_flaw (self, cause, offset, error))
    return FALSE;
  ember_id_map_clear (&self->node_ids);
  finisher.kinds = g_malloc0 (self->frames->len);
  finisher.resolved = g_new0 (guint32, self->frames->len);
  finisher.places = g_new0 (Place, self->nodes->len);
  classify_frames (&finisher);
  if (!place_in_time (&finisher, error))
    return FALSE;
  finisher.namer = stacks_namer_new (self->writer, self->frames);
  write_all (&finisher);
  return TRUE;
}

gboolean
stacks_draft_finish_json (StacksDraft *self, EmberJson *json, GError **error)
{
  g_autoptr (GError) cause = NULL;

  ember_json_check (json, &cause);
  return stacks_draft_finish (self, cause, ember_json_get_offset (json), error);
}
