#include "ember-tracks.h"

#include <glib/gi18n.h>

#include "ember-vocabulary.h"

/* A main thread that was blocked for this part of the trace is shown at the top. */
#define NOTABLE_BLOCKING 0.01

static const EmberSpanKind span_tracks[] = {
  EMBER_SPAN_LOCK,     EMBER_SPAN_REQUEST,   EMBER_SPAN_HTTP, EMBER_SPAN_QUERY,
  EMBER_SPAN_FILE,     EMBER_SPAN_SOCKET,    EMBER_SPAN_WAIT, EMBER_SPAN_CONNECT,
  EMBER_SPAN_ACTIVITY, EMBER_SPAN_EXCEPTION, EMBER_SPAN_JIT,
};

void
ember_timeline_view_init (EmberTimelineView *self, const EmberLanes *lanes, const EmberQuery *query)
{
  *self = (EmberTimelineView){
    .lanes = lanes,
    .viewport = ember_trace_clamp (lanes->trace, EMBER_WHOLE_RANGE),
    .expanded = g_hash_table_new (NULL, NULL),
    .pinned = g_hash_table_new (NULL, NULL),
    .hidden = g_hash_table_new (NULL, NULL),
    .query = query,
  };
  ember_track_set_toggle (self->pinned, ember_track_key (EMBER_TRACK_ACTIVITY, 0));
  ember_track_set_toggle (self->expanded, ember_track_key (EMBER_TRACK_THREAD_GROUP, 0));
  if (lanes->trace->metrics->len == 0)
    ember_track_set_toggle (self->expanded, ember_track_key (EMBER_TRACK_COUNTER_GROUP, 0));
}

void
ember_timeline_view_clear (EmberTimelineView *self)
{
  g_clear_pointer (&self->expanded, g_hash_table_unref);
  g_clear_pointer (&self->pinned, g_hash_table_unref);
  g_clear_pointer (&self->hidden, g_hash_table_unref);
}

void
ember_track_set_toggle (GHashTable *set, EmberTrackKey key)
{
  if (!g_hash_table_remove (set, GUINT_TO_POINTER (key)))
    g_hash_table_add (set, GUINT_TO_POINTER (key));
}

static gboolean
is_main_thread_blocked (const EmberLanes *lanes)
{
  const EmberIndex *index = lanes->trace->index;
  const EmberThreadLane *first = (const EmberThreadLane *) lanes->threads->data;

  return lanes->threads->len > 0 && ember_index_thread (index, first->thread)->is_main &&
         (double) first->blocked > (double) index->facts.end * NOTABLE_BLOCKING;
}

typedef struct
{
  const EmberTimelineView *view;
  gboolean all;
  GArray *keys;
} Listing;

/* Returns: whether the members of the track, if it is a group, are to be listed. */
static gboolean
offer (Listing *listing, gboolean has_data, EmberTrackKind kind, guint32 id)
{
  EmberTrackKey key = ember_track_key (kind, id);

  if (!has_data || (!listing->all && ember_track_set_has (listing->view->hidden, key)))
    return FALSE;
  g_array_append_val (listing->keys, key);
  return ember_track_set_has (listing->view->expanded, key);
}

/* A pinned member stays when its group is closed. */
static void
offer_member (Listing *listing, gboolean is_open, EmberTrackKind kind, guint32 id)
{
  offer (listing,
         !listing->all &&
             (is_open || ember_track_set_has (listing->view->pinned, ember_track_key (kind, id))),
         kind, id);
}

static void
offer_groups (Listing *listing)
{
  const EmberLanes *lanes = listing->view->lanes;
  const EmberIndex *index = lanes->trace->index;
  gboolean is_open = offer (listing, ember_trace_count_counters (lanes->trace, EMBER_COUNTER_GENERAL) > 0,
                            EMBER_TRACK_COUNTER_GROUP, 0);
  guint i = is_main_thread_blocked (lanes);

  for (guint32 id = 1; id < index->counters->len; id++)
    if (ember_index_counter (index, id)->kind == EMBER_COUNTER_GENERAL)
      offer_member (listing, is_open, EMBER_TRACK_COUNTER, id);

  for (is_open = offer (listing, i < lanes->n_busy_threads, EMBER_TRACK_THREAD_GROUP, 0);
       i < lanes->n_busy_threads; i++)
    offer_member (listing, is_open, EMBER_TRACK_THREAD, i);
  for (is_open = offer (listing, i < lanes->threads->len, EMBER_TRACK_IDLE_GROUP, 0); i < lanes->threads->len;
       i++)
    offer_member (listing, is_open, EMBER_TRACK_THREAD, i);
}

GArray *
ember_timeline_list_tracks (const EmberTimelineView *view, gboolean all)
{
  const EmberTrace *trace = view->lanes->trace;
  Listing listing = { view, all, g_array_new (FALSE, FALSE, sizeof (EmberTrackKey)) };

  offer (&listing, trace->thread_samples != NULL, EMBER_TRACK_ACTIVITY, 0);
  offer (&listing, is_main_thread_blocked (view->lanes), EMBER_TRACK_THREAD, 0);
  offer (&listing, trace->spans[EMBER_SPAN_GC_PAUSE]->len + trace->spans[EMBER_SPAN_GC_BACKGROUND]->len > 0,
         EMBER_TRACK_GC, 0);
  offer (&listing, ember_trace_count_counters (trace, EMBER_COUNTER_HEAP) > 0, EMBER_TRACK_HEAP, 0);
  offer (&listing, trace->index->heaps->len > 0, EMBER_TRACK_SNAPSHOTS, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (span_tracks); i++)
    offer (&listing, trace->spans[span_tracks[i]]->len > 0, EMBER_TRACK_SPANS, span_tracks[i]);
  offer (&listing,
         trace->spans[EMBER_SPAN_POOL]->len + ember_trace_count_counters (trace, EMBER_COUNTER_POOL) > 0,
         EMBER_TRACK_POOL, 0);
  offer_groups (&listing);
  return listing.keys;
}

static void
add_absence (GPtrArray *sentences, const EmberTrace *trace, EmberSpanKind kind)
{
  if (trace->spans[kind]->len == 0)
    g_ptr_array_add (sentences, ember_span_kind_dup_absence (trace, kind));
}

GStrv
ember_timeline_list_absences (const EmberLanes *lanes)
{
  const EmberTrace *trace = lanes->trace;
  GPtrArray *sentences = g_ptr_array_new ();

  if (trace->index->facts.is_foreign)
    {
      g_ptr_array_add (sentences, NULL);
      return (GStrv) g_ptr_array_free (sentences, FALSE);
    }
  if (trace->thread_samples == NULL)
    g_ptr_array_add (sentences, ember_metric_dup_absence ("active"));
  add_absence (sentences, trace, EMBER_SPAN_GC_PAUSE);
  for (gsize i = 0; i < G_N_ELEMENTS (span_tracks); i++)
    add_absence (sentences, trace, span_tracks[i]);
  add_absence (sentences, trace, EMBER_SPAN_POOL);
  if (ember_trace_count_counters (trace, EMBER_COUNTER_GENERAL) == 0)
    g_ptr_array_add (sentences, g_strdup (ember_counters_get_absence ()));
  g_ptr_array_add (sentences, NULL);
  return (GStrv) g_ptr_array_free (sentences, FALSE);
}

char *
ember_track_dup_label (const EmberLanes *lanes, EmberTrackKey key)
{
  const EmberIndex *index = lanes->trace->index;

  switch (ember_track_kind (key))
    {
    case EMBER_TRACK_ACTIVITY:
      return g_strdup (_ ("Activity"));
    case EMBER_TRACK_GC:
      return g_strdup (_ ("GC"));
    case EMBER_TRACK_HEAP:
      return g_strdup (_ ("Heap after GC"));
    case EMBER_TRACK_SNAPSHOTS:
      return g_strdup (_ ("Heap snapshots"));
    case EMBER_TRACK_SPANS:
      return g_strdup (_ (ember_span_kinds[ember_track_id (key)].label));
    case EMBER_TRACK_POOL:
      return g_strdup (_ ("Thread pool"));
    case EMBER_TRACK_THREAD:
      return ember_trace_dup_thread_label (lanes->trace, ember_track_get_thread_lane (lanes, key)->thread);
    case EMBER_TRACK_COUNTER:
      return g_strdup (ember_index_counter (index, ember_track_id (key))->label);
    case EMBER_TRACK_THREAD_GROUP:
      return g_strdup_printf (_ ("Threads (%u)"), lanes->n_busy_threads - is_main_thread_blocked (lanes));
    case EMBER_TRACK_IDLE_GROUP:
      return g_strdup_printf (_ ("Idle threads (%u)"), lanes->threads->len - lanes->n_busy_threads);
    default:
      return g_strdup_printf (_ ("Counters (%u)"),
                              ember_trace_count_counters (lanes->trace, EMBER_COUNTER_GENERAL));
    }
}

gboolean
ember_track_can_expand (EmberTrackKey key)
{
  return ember_track_kind (key) >= EMBER_TRACK_SPANS && ember_track_kind (key) != EMBER_TRACK_POOL &&
         ember_track_kind (key) != EMBER_TRACK_COUNTER &&
         key != ember_track_key (EMBER_TRACK_SPANS, EMBER_SPAN_EXCEPTION);
}

const EmberThreadLane *
ember_track_get_thread_lane (const EmberLanes *lanes, EmberTrackKey key)
{
  return &g_array_index (lanes->threads, EmberThreadLane, ember_track_id (key));
}

gboolean
ember_track_get_span_kind (EmberTrackKey key, EmberSpanKind *kind)
{
  switch (ember_track_kind (key))
    {
    case EMBER_TRACK_GC:
      *kind = EMBER_SPAN_GC_PAUSE;
      return TRUE;
    case EMBER_TRACK_POOL:
      *kind = EMBER_SPAN_POOL;
      return TRUE;
    case EMBER_TRACK_SPANS:
      *kind = ember_track_id (key);
      return TRUE;
    default:
      return FALSE;
    }
}

EmberTrackKey
ember_track_key_of_span_kind (EmberSpanKind kind)
{
  if (kind <= EMBER_SPAN_GC_BACKGROUND)
    return ember_track_key (EMBER_TRACK_GC, 0);
  return kind == EMBER_SPAN_POOL ? ember_track_key (EMBER_TRACK_POOL, 0)
                                 : ember_track_key (EMBER_TRACK_SPANS, kind);
}
