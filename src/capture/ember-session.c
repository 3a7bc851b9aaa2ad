#include "ember-session.h"

#include <glib/gi18n.h>

#include "ember-capture-error.h"
#include "ember-ipc.h"
#include "ember-packing.h"
#include "ember-providers.h"

#define FORMAT_NETTRACE 1
#define READ_SIZE (256 << 10)
/* A large application can take this long to gather its methods before it sends any. */
#define SILENCE_LIMIT (60 * G_TIME_SPAN_SECOND)

struct _EmberSession
{
  const EmberTarget *target;
  EmberEventStream *events;
  GSocket *connection;
  guint64 id;
  gint64 last_heard;
  gboolean is_closed;
  guint8 buffer[READ_SIZE];
};

static GByteArray *
pack_request (const EmberSessionOptions *options)
{
  GByteArray *request = g_byte_array_new ();

  ember_pack_number (request, options->buffer_megabytes, 4);
  ember_pack_number (request, FORMAT_NETTRACE, 4);
  ember_pack_number (request, options->wants_names, 1);
  ember_pack_number (request, options->providers->len, 4);
  for (guint i = 0; i < options->providers->len; i++)
    {
      const EmberProvider *provider = &g_array_index (options->providers, EmberProvider, i);

      ember_pack_number (request, provider->keywords, 8);
      ember_pack_number (request, provider->level, 4);
      ember_ipc_pack_string (request, provider->name);
      ember_ipc_pack_string (request, provider->arguments);
    }
  return request;
}

EmberSession *
ember_session_start (const EmberTarget *target,
                     const EmberSessionOptions *options,
                     EmberEventStream *events,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (GByteArray) request = pack_request (options);
  g_autoptr (GSocket) connection = ember_target_connect (target, cancellable, error);
  g_autoptr (GBytes) reply =
      connection != NULL ? ember_ipc_call (connection, EMBER_IPC_COLLECT_TRACING_2, request,
                                           ember_ipc_deadline () + options->work_time, cancellable, error)
                         : NULL;
  EmberSession *self;
  EmberReader id;

  if (reply == NULL)
    return NULL;

  id = ember_reader_of_bytes (reply);
  self = g_new0 (EmberSession, 1);
  self->target = target;
  self->events = events;
  self->connection = g_steal_pointer (&connection);
  self->id = ember_reader_u64 (&id);
  return self;
}

void
ember_session_free (EmberSession *self)
{
  g_object_unref (self->connection);
  g_free (self);
}

gboolean
ember_session_read (EmberSession *self, gint64 until, GCancellable *wake, GError **error)
{
  for (gint64 now = g_get_monotonic_time (); now < until && !self->is_closed; now = g_get_monotonic_time ())
    {
      g_autoptr (GError) cause = NULL;
      gssize size;

      if (!g_socket_condition_timed_wait (self->connection, G_IO_IN, until - now, wake, NULL))
        break;
      size = g_socket_receive_with_blocking (self->connection, (char *) self->buffer, sizeof self->buffer,
                                             FALSE, NULL, &cause);
      self->last_heard = g_get_monotonic_time ();
      if (size > 0 && !ember_event_stream_feed (self->events, self->buffer, size, error))
        return FALSE;
      self->is_closed = (size <= 0 && !g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK)) ||
                        ember_event_stream_get_tally (self->events)->has_ended;
    }
  if (self->target->launch != NULL)
    ember_launch_serve (self->target->launch, 0);
  return TRUE;
}

gboolean
ember_session_is_closed (const EmberSession *self)
{
  return self->is_closed;
}

gboolean
ember_session_stop (EmberSession *self,
                    void (*tick) (gpointer),
                    gpointer tick_data,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GByteArray) request = g_byte_array_new ();
  g_autoptr (GSocket) control = NULL;
  g_autoptr (GError) cause = NULL;

  if (self->is_closed)
    return TRUE;

  /* The reply comes only after the rest of the stream, so waiting for it here would deadlock. A
   * process that is exiting takes no command, but still completes the stream. */
  ember_pack_number (request, self->id, sizeof self->id);
  control = ember_target_connect (self->target, cancellable, &cause);
  if (control != NULL)
    ember_ipc_send (control, EMBER_IPC_STOP_TRACING, request, ember_ipc_deadline (), cancellable, &cause);

  for (gint64 start = g_get_monotonic_time (); !self->is_closed;)
    {
      gint64 now = g_get_monotonic_time ();

      if (cause != NULL && now > start + EMBER_IPC_PATIENCE)
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      if (now > MAX (start, self->last_heard) + SILENCE_LIMIT)
        {
          g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_NOT_ANSWERING,
                               _ ("It stopped answering."));
          return FALSE;
        }
      if (g_cancellable_set_error_if_cancelled (cancellable, error) ||
          !ember_session_read (self, now + EMBER_TICK, cancellable, error))
        return FALSE;
      if (tick != NULL)
        tick (tick_data);
    }
  return TRUE;
}
