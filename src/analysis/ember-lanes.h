#pragma once

#include "ember-density.h"
#include "ember-span-rows.h"

/* A trace arranged along time, so that what falls in one column of pixels is found by searching
 * and not by visiting it. Immutable, so threads may share it. */

/* A stretch of one thread's time in one state. */
typedef struct
{
  gint64 end;
  gint64 start;
  gint64 running_before; /* on this thread, since the trace began */
  gint64 blocked_before;
  gint64 preempted_before; /* which is part of the time blocked */
  EmberState state;
} EmberRun;

typedef struct
{
  guint32 thread;
  GArray *runs;    /* of EmberRun */
  GArray *samples; /* of guint32: positions among the trace's thread samples */
  gint64 running;
  gint64 blocked;
  gint64 preempted;
  gint64 engaged; /* running or blocked, whatever the filter, so that rows keep their places */
  guint depth;    /* of its deepest stack */
} EmberThreadLane;

typedef struct
{
  EmberTrace *trace;
  EmberFilter *filter; /* nullable */
  EmberCallTree *tree;
  EmberDensity *activity[EMBER_N_OWNERS]; /* active time, by who owns the innermost frame */
  GArray *threads; /* of EmberThreadLane: the main thread, then the busiest, then idle ones */
  guint n_busy_threads;

  /* For each kind, its EmberSpanRows. */
  GPtrArray *span_rows[EMBER_N_SPAN_KINDS];
} EmberLanes;

/* Both block; call from any thread. The second leaves out what the filter of @query does, and
 * stacks frames as it does. */
EmberLanes *ember_lanes_new (EmberTrace *trace);
EmberLanes *ember_lanes_new_for_query (EmberTrace *trace, const EmberQuery *query);
void ember_lanes_free (EmberLanes *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLanes, ember_lanes_free)

/* Gives the time that the thread ran, and was blocked, before @time.
 * Returns: (nullable): the run that @time is in. */
const EmberRun *
ember_thread_lane_look_up (const EmberThreadLane *lane, gint64 time, gint64 *running, gint64 *blocked);

/* Returns: how much of the time that the thread was blocked before @time it only lacked a processor. */
gint64 ember_thread_lane_sum_preempted (const EmberThreadLane *lane, gint64 time);

/* Returns: the node of the lanes' tree that the thread was in at @time, or 0. */
guint32 ember_lanes_find_node (const EmberLanes *self, const EmberThreadLane *lane, gint64 time);

/* Returns: (nullable): the last point of @counter at or before @time. */
const EmberPoint *ember_counter_look_up (const EmberCounter *counter, gint64 time);
