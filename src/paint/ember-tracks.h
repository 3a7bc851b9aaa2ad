#pragma once

#include "ember-lanes.h"
#include "ember-method-report.h"

/* The rows of the timeline. */

typedef enum
{
  EMBER_TRACK_ACTIVITY,
  EMBER_TRACK_GC,
  EMBER_TRACK_HEAP,
  EMBER_TRACK_SNAPSHOTS,
  EMBER_TRACK_SPANS, /* the id is an EmberSpanKind */
  EMBER_TRACK_POOL,
  EMBER_TRACK_THREAD,  /* the id is a position among the lanes' threads */
  EMBER_TRACK_COUNTER, /* the id is a counter's */
  EMBER_TRACK_THREAD_GROUP,
  EMBER_TRACK_IDLE_GROUP,
  EMBER_TRACK_COUNTER_GROUP,
} EmberTrackKind;

/* Names a track for as long as its trace is open. */
typedef guint32 EmberTrackKey;

static inline EmberTrackKey
ember_track_key (EmberTrackKind kind, guint32 id)
{
  return (guint32) kind << 24 | id;
}

static inline EmberTrackKind
ember_track_kind (EmberTrackKey key)
{
  return key >> 24;
}

static inline guint32
ember_track_id (EmberTrackKey key)
{
  return key & 0xffffff;
}

/* How the timeline is being looked at. None of it changes a number. */
typedef struct
{
  const EmberLanes *lanes;
  EmberRange viewport;
  double scroll;
  GHashTable *expanded; /* a set of keys, as are the next two */
  GHashTable *pinned;
  GHashTable *hidden;

  /* What it shows of the selection. */
  const EmberQuery *query;
  const EmberMethodReport *method; /* nullable */
  const EmberSpan *span;           /* nullable */
} EmberTimelineView;

/* Fits the view to the trace. @lanes and @query must outlive it. */
void ember_timeline_view_init (EmberTimelineView *self, const EmberLanes *lanes, const EmberQuery *query);
void ember_timeline_view_clear (EmberTimelineView *self);

static inline gboolean
ember_track_set_has (GHashTable *set, EmberTrackKey key)
{
  return g_hash_table_contains (set, GUINT_TO_POINTER (key));
}

void ember_track_set_toggle (GHashTable *set, EmberTrackKey key);

/* Returns: (transfer full): the keys of the tracks that have data, in order. With @all, hidden
 * ones too, but none that belongs to a group. */
GArray *ember_timeline_list_tracks (const EmberTimelineView *view, gboolean all);

/* Returns: (transfer full): sentences on each kind of track that has no data. */
GStrv ember_timeline_list_absences (const EmberLanes *lanes);

char *ember_track_dup_label (const EmberLanes *lanes, EmberTrackKey key);
gboolean ember_track_can_expand (EmberTrackKey key);
const EmberThreadLane *ember_track_get_thread_lane (const EmberLanes *lanes, EmberTrackKey key);

/* Returns: whether the track shows spans, and their kind in @kind. */
gboolean ember_track_get_span_kind (EmberTrackKey key, EmberSpanKind *kind);
EmberTrackKey ember_track_key_of_span_kind (EmberSpanKind kind);
