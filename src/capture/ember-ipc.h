#pragma once

#include <gio/gio.h>

#include "ember-reader.h"

/* The messages of the runtime's diagnostics socket. A connection carries one command.
 *
 * Every call blocks until @deadline at most, a time of g_get_monotonic_time(), and then fails with
 * EMBER_CAPTURE_ERROR_NOT_ANSWERING. A connection that the other end closes gives
 * EMBER_CAPTURE_ERROR_EXITED. */

/* How long a runtime gets to answer a command that needs no work. */
#define EMBER_IPC_PATIENCE (10 * G_TIME_SPAN_SECOND)

/* The command set, then the command. */
typedef enum
{
  EMBER_IPC_STOP_TRACING = 0x0201,
  EMBER_IPC_COLLECT_TRACING_2 = 0x0203,
  EMBER_IPC_RESUME_RUNTIME = 0x0401,
  EMBER_IPC_PROCESS_INFO_2 = 0x0404,
} EmberIpcCommand;

static inline gint64
ember_ipc_deadline (void)
{
  return g_get_monotonic_time () + EMBER_IPC_PATIENCE;
}

/* It never blocks, and @path may be of any length. Returns: (transfer full) (nullable) */
GSocket *ember_ipc_connect (const char *path, GError **error);

/* Returns: the pid at the other end as we number it, or 0 if that process is out of our sight. */
int ember_ipc_get_peer (GSocket *connection);

/* @payload is nullable. */
gboolean ember_ipc_send (GSocket *connection,
                         EmberIpcCommand command,
                         const GByteArray *payload,
                         gint64 deadline,
                         GCancellable *cancellable,
                         GError **error);

/* Sends a command, and reads the reply and no more, since a trace may follow it.
 * Returns: (transfer full): the reply's payload, or NULL with @error set. */
GBytes *ember_ipc_call (GSocket *connection,
                        EmberIpcCommand command,
                        const GByteArray *payload,
                        gint64 deadline,
                        GCancellable *cancellable,
                        GError **error);

/* Fills @buffer. */
gboolean ember_ipc_receive (GSocket *connection,
                            gpointer buffer,
                            gsize size,
                            gint64 deadline,
                            GCancellable *cancellable,
                            GError **error);

void ember_ipc_pack_string (GByteArray *payload, const char *text);
/* Returns: (transfer full) */
char *ember_ipc_read_string (EmberReader *payload);
