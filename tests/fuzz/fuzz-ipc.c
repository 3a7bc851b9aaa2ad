/* What a runtime sends: a reply, and a stream of events. */

#include <sys/socket.h>
#include <unistd.h>

#include "ember-ipc.h"
#include "ember-runtime-counters.h"
#include "fuzz.h"

static void
read_reply (const guint8 *data, gsize size)
{
  g_autoptr (GSocket) connection = NULL;
  g_autoptr (GBytes) reply = NULL;
  int ends[2];

  g_assert_no_errno (socketpair (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
  send (ends[1], data, MIN (size, G_MAXUINT16), 0);
  shutdown (ends[1], SHUT_WR);
  connection = g_socket_new_from_fd (ends[0], NULL);
  reply = ember_ipc_call (connection, EMBER_IPC_PROCESS_INFO_2, NULL, ember_ipc_deadline (), NULL, NULL);
  if (reply != NULL)
    {
      EmberReader payload = ember_reader (g_bytes_get_data (reply, NULL), g_bytes_get_size (reply));

      g_free (ember_ipc_read_string (&payload));
    }
  close (ends[1]);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (EmberEventStream) stream = ember_event_stream_new (NULL, NULL);
  EmberRuntimeCounters counters = { 0 };

  read_reply (data, size);
  g_free (ember_runtime_counters_begin (&counters, 1));
  ember_event_stream_watch (stream, ember_runtime_counters_take, &counters);
  if (ember_event_stream_feed (stream, data, size / 2, NULL))
    ember_event_stream_feed (stream, data + size / 2, size - size / 2, NULL);
  return 0;
}
