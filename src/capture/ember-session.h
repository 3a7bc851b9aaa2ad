#pragma once

#include "ember-event-stream.h"
#include "ember-target.h"

/* An EventPipe session in the target, whose events go to a stream. For one thread. */
typedef struct _EmberSession EmberSession;

typedef struct
{
  const GArray *providers; /* of EmberProvider */
  guint buffer_megabytes;  /* that the target may use for events that we have yet to read */
  gboolean wants_names;    /* the rundown, which lists every method and module at the end */
  gint64 work_time;        /* how long starting may keep the runtime busy, in microseconds */
} EmberSessionOptions;

/* @target and @events must outlive it. Returns: (transfer full): the session, or NULL with @error set. */
EmberSession *ember_session_start (const EmberTarget *target,
                                   const EmberSessionOptions *options,
                                   EmberEventStream *events,
                                   GCancellable *cancellable,
                                   GError **error);

/* Closing a session that was not stopped does the target no harm. */
void ember_session_free (EmberSession *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSession, ember_session_free)

/* Feeds the stream until the monotonic time @until, or until the session closes or @wake is
 * cancelled, neither of which is an error. */
gboolean ember_session_read (EmberSession *self, gint64 until, GCancellable *wake, GError **error);

/* Returns: whether the runtime has closed the stream, as it does after a stop and when it exits. */
gboolean ember_session_is_closed (const EmberSession *self);

/* Stops the session and reads the rest, calling @tick, which is nullable, ten times a second. It
 * fails if the runtime falls silent for long. What has been read is kept either way. */
gboolean ember_session_stop (EmberSession *self,
                             void (*tick) (gpointer),
                             gpointer tick_data,
                             GCancellable *cancellable,
                             GError **error);

#define EMBER_TICK (100 * G_TIME_SPAN_MILLISECOND)
