#pragma once

#include "ember-reader.h"

/* Follows a nettrace stream as it arrives, and copies it to a file a whole block at a time, so that
 * the file opens whenever the stream stops. It looks only as deep as a recorder must; the importer
 * does the rest. For one thread. */
typedef struct _EmberEventStream EmberEventStream;

typedef struct
{
  char *provider;
  char *name; /* empty for the runtime's own events */
  guint32 id;
  gboolean is_runtime; /* the provider is EMBER_PROVIDER_RUNTIME */
} EmberEventKind;

/* It may change the bytes of @payload before they are written. */
typedef void (*EmberEventFunc) (const EmberEventKind *kind, guint8 *payload, gsize size, gpointer user_data);

typedef struct
{
  guint64 size; /* of the whole blocks so far */
  guint64 n_events;
  guint64 n_lost;
  gboolean has_ended; /* in the proper way */
} EmberStreamTally;

/* Creates @path with mode 0600, unless it is NULL, and fails if it exists.
 * Returns: (transfer full): the stream, or NULL with @error set. */
EmberEventStream *ember_event_stream_new (const char *path, GError **error);
void ember_event_stream_free (EmberEventStream *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberEventStream, ember_event_stream_free)

/* @func is nullable. */
void ember_event_stream_watch (EmberEventStream *self, EmberEventFunc func, gpointer user_data);

/* Fails with a G_IO_ERROR if the file cannot take more, or else if the bytes make no sense. */
gboolean ember_event_stream_feed (EmberEventStream *self, const guint8 *bytes, gsize size, GError **error);

const EmberStreamTally *ember_event_stream_get_tally (const EmberEventStream *self);

/* Returns: whether @provider has sent any event. */
gboolean ember_event_stream_has_heard (const EmberEventStream *self, const char *provider);

/* Adds @context, as ember_event_writer_add_context() takes it, and the mark of the end if the
 * stream had one. */
gboolean ember_event_stream_finish (EmberEventStream *self, const char *const *context, GError **error);
