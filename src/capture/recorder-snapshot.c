/* A walk of the heap, which is a session whose keywords force a collection. */

#include <glib/gi18n.h>

#include "ember-capture-error.h"
#include "recorder-steps.h"

/* Collections, types with their names, and the walk itself. */
#define WALK_PROVIDER EMBER_PROVIDER_RUNTIME ":0x1980001:5"
#define IDLE_PROVIDER EMBER_PROVIDER_RUNTIME ":0x1:1"
#define MEGABYTE (1 << 20)
#define LEAST_BUFFER_MEGABYTES 16
#define DEFAULT_BUFFER_MEGABYTES 4096
#define SILENCE_LIMIT (5 * G_TIME_SPAN_SECOND)
/* A minute, and another for each 300 MB. */
#define WORK_TIME(bytes) (G_TIME_SPAN_MINUTE + (bytes) / 5)

enum
{
  GC_END = 2,
  BULK_NODES = 18,
  BULK_EDGES = 19,
};

typedef struct
{
  guint64 n_edges_promised;
  guint64 n_edges;
  gboolean has_objects;
  gboolean has_ended;
  gint64 last_heard;
} Walk;

static void
count_batch (const EmberEventKind *kind, guint8 *bytes, gsize size, gpointer user_data)
{
  Walk *self = user_data;
  EmberReader payload = ember_reader (bytes, size);
  guint32 count;

  if (!kind->is_runtime || self->has_ended)
    return;
  self->last_heard = g_get_monotonic_time ();
  ember_reader_u32 (&payload); /* the batch's index */
  count = ember_reader_u32 (&payload);
  ember_reader_u16 (&payload);

  if (kind->id == GC_END)
    self->has_ended = self->has_objects;
  else if (kind->id == BULK_EDGES)
    self->n_edges += count;
  else if (kind->id == BULK_NODES && count > 0 && payload.remaining / count >= sizeof (guint64))
    for (gsize record_size = payload.remaining / count; count > 0; count--)
      {
        ember_reader_take (&payload, record_size - sizeof (guint64)); /* address, size and type */
        self->n_edges_promised += ember_reader_u64 (&payload);
        self->has_objects = TRUE;
      }
}

/* The runtime names each type once, and forgets which it has named only when the sessions change and
 * none wants types. While a recording is open the end of a walk is no such change, but this is. */
static gboolean
forget_types (EmberRecorder *self, GError **error)
{
  g_autoptr (GArray) providers = ember_providers_new ();
  g_autoptr (EmberEventStream) events = ember_event_stream_new (NULL, NULL);
  g_autoptr (EmberSession) session = NULL;

  ember_providers_add (providers, IDLE_PROVIDER, NULL);
  session =
      ember_session_start (&self->target, &(EmberSessionOptions){ providers, 1 }, events, self->stop, error);
  return session != NULL && ember_session_stop (session, NULL, NULL, self->stop, error);
}

/* Nothing is sent before the walk ends, so the target must hold all of it: less than twice the
 * heap. The buffer is filled only as needed, but must not take the target past its memory limit. */
static guint
choose_buffer (const EmberRecorder *self)
{
  gint64 megabytes = MAX (3 * self->target.process->resident_bytes / MEGABYTE, DEFAULT_BUFFER_MEGABYTES);

  if (self->limits.memory_limit >= 0 && self->limits.memory_used >= 0)
    megabytes = MIN (megabytes, (self->limits.memory_limit - self->limits.memory_used) / 4 * 3 / MEGABYTE);
  return (guint) MAX (megabytes, LEAST_BUFFER_MEGABYTES);
}

static void
check_walk (EmberRecorder *self, const Walk *walk, guint buffer_megabytes)
{
  if (ember_event_stream_get_tally (self->events)->n_lost > 0 ||
      (walk->has_ended && walk->n_edges != walk->n_edges_promised))
    ember_recorder_lose (self,
                         g_error_new (EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_INCOMPLETE,
                                      _ ("The heap overflowed a buffer of %u MiB in the process, so objects "
                                         "are missing. Give it a higher memory limit, or a larger buffer "
                                         "with --buffer-size."),
                                      buffer_megabytes));
  else if (!walk->has_ended)
    ember_recorder_lose (
        self, g_error_new_literal (EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_INCOMPLETE,
                                   _ ("The walk of the heap did not end, so objects are missing.")));
}

gboolean
recorder_snapshot (EmberRecorder *self, GError **error)
{
  EmberSessionOptions options = {
    .buffer_megabytes =
        self->recipe->buffer_megabytes > 0 ? self->recipe->buffer_megabytes : choose_buffer (self),
    .work_time = WORK_TIME (self->target.process->resident_bytes),
  };
  g_autoptr (EmberSession) session = NULL;
  gint64 start = g_get_monotonic_time ();
  Walk walk = { 0 };

  if (!forget_types (self, error))
    return FALSE;
  ember_recorder_report (self, EMBER_PHASE_WALKING);
  self->providers = ember_providers_new ();
  ember_providers_add (self->providers, WALK_PROVIDER, NULL);
  session = recorder_start_session (self, options, count_batch, &walk, error);
  if (session == NULL)
    return FALSE;

  walk.last_heard = g_get_monotonic_time ();
  while (!walk.has_ended && !ember_session_is_closed (session) && !g_cancellable_is_cancelled (self->stop) &&
         g_get_monotonic_time () < walk.last_heard + SILENCE_LIMIT &&
         ember_session_read (session, g_get_monotonic_time () + EMBER_TICK, self->stop, &self->loss))
    {
      self->progress.elapsed = g_get_monotonic_time () - start;
      ember_recorder_report (self, EMBER_PHASE_WALKING);
    }
  if (self->loss == NULL)
    recorder_stop_session (self, session);
  ember_event_stream_watch (self->events, NULL, NULL);
  check_walk (self, &walk, options.buffer_megabytes);
  return TRUE;
}
