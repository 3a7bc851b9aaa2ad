#include "ember-ipc.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "ember-capture-error.h"
#include "ember-packing.h"

#define MAGIC "DOTNET_IPC_V1"
#define HEADER_SIZE 20
#define REPLY_OK 0x00ff /* as its two bytes read */
#define UNKNOWN_COMMAND 0x80131385
#define NOT_YET_AVAILABLE 0x8013135b

static gboolean
fail (GError **error, EmberCaptureError code, const char *message)
{
  g_set_error_literal (error, EMBER_CAPTURE_ERROR, code, message);
  return FALSE;
}

static gboolean
fail_to_answer (GError **error)
{
  return fail (error, EMBER_CAPTURE_ERROR_NOT_ANSWERING,
               _ ("It is not answering. It may be paused in a debugger, frozen, or busy with another tool; "
                  "try again when it runs."));
}

static gboolean
fail_as_closed (GError **error)
{
  return fail (error, EMBER_CAPTURE_ERROR_EXITED, _ ("It closed the connection, and has probably exited."));
}

static void
explain_connection_failure (int number, GError **error)
{
  if (number == ENOENT || number == ESRCH)
    fail (error, EMBER_CAPTURE_ERROR_EXITED,
          _ ("The diagnostics socket does not exist. The process may have exited."));
  else if (number == ECONNREFUSED)
    fail (error, EMBER_CAPTURE_ERROR_EXITED,
          _ ("Nothing listens at that path. A process that is killed leaves its socket behind."));
  else if (number == EACCES || number == EPERM)
    fail (error, EMBER_CAPTURE_ERROR_UNATTACHABLE,
          _ ("The diagnostics socket belongs to another user. Run emberline-cli as that user."));
  else if (number == EAGAIN)
    fail_to_answer (error);
  else
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (number),
                 _ ("The diagnostics socket cannot be reached: %s"), g_strerror (number));
}

GSocket *
ember_ipc_connect (const char *path, GError **error)
{
  g_autoptr (GSocket) connection =
      g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, error);
  struct sockaddr_un address = { AF_UNIX };
  int number = 0;
  int file;

  if (connection == NULL)
    return NULL;

  /* An address holds 107 bytes, which a path through /proc/PID/root can exceed. */
  file = open (path, O_PATH | O_CLOEXEC);
  g_snprintf (address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
  g_socket_set_blocking (connection, FALSE);
  if (file < 0 || connect (g_socket_get_fd (connection), (struct sockaddr *) &address, sizeof address) != 0)
    number = errno;
  if (file >= 0)
    close (file);
  if (number == 0)
    return g_steal_pointer (&connection);
  explain_connection_failure (number, error);
  return NULL;
}

int
ember_ipc_get_peer (GSocket *connection)
{
  g_autoptr (GCredentials) credentials = g_socket_get_credentials (connection, NULL);

  return credentials != NULL ? MAX (g_credentials_get_unix_pid (credentials, NULL), 0) : 0;
}

static gboolean
transfer (GSocket *connection,
          GIOCondition direction,
          char *bytes,
          gsize size,
          gint64 deadline,
          GCancellable *cancellable,
          GError **error)
{
  while (size > 0)
    {
      g_autoptr (GError) cause = NULL;
      gssize n;

      if (!g_socket_condition_timed_wait (connection, direction, MAX (deadline - g_get_monotonic_time (), 0),
                                          cancellable, NULL))
        return !g_cancellable_set_error_if_cancelled (cancellable, error) && fail_to_answer (error);

      n = direction == G_IO_IN ? g_socket_receive_with_blocking (connection, bytes, size, FALSE, NULL, &cause)
                               : g_socket_send_with_blocking (connection, bytes, size, FALSE, NULL, &cause);
      if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK))
        continue;
      if (n <= 0)
        return fail_as_closed (error);
      bytes += n;
      size -= n;
    }
  return TRUE;
}

gboolean
ember_ipc_receive (GSocket *connection,
                   gpointer buffer,
                   gsize size,
                   gint64 deadline,
                   GCancellable *cancellable,
                   GError **error)
{
  return transfer (connection, G_IO_IN, buffer, size, deadline, cancellable, error);
}

gboolean
ember_ipc_send (GSocket *connection,
                EmberIpcCommand command,
                const GByteArray *payload,
                gint64 deadline,
                GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GByteArray) message = g_byte_array_new ();
  guint size = HEADER_SIZE + (payload != NULL ? payload->len : 0);

  if (size > G_MAXUINT16)
    return fail (error, EMBER_CAPTURE_ERROR_PROTOCOL,
                 _ ("The list of providers is too long: the runtime takes 64 kB."));

  g_byte_array_append (message, (const guint8 *) MAGIC, sizeof MAGIC);
  ember_pack_number (message, size, 2);
  ember_pack_number (message, command >> 8, 1);
  ember_pack_number (message, command, 1);
  ember_pack_number (message, 0, 2);
  if (payload != NULL)
    g_byte_array_append (message, payload->data, payload->len);
  return transfer (connection, G_IO_OUT, (char *) message->data, size, deadline, cancellable, error);
}

static void
explain_refusal (guint32 result, GError **error)
{
  g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_REFUSED,
               _ ("The runtime refused the command (0x%08x). %s"), result,
               result == UNKNOWN_COMMAND ? _ ("It is too old: Emberline needs .NET 6 or later.")
               : result == NOT_YET_AVAILABLE
                   ? _ ("It is still starting; try again.")
                   : _ ("It may be short of memory, or have too many recordings open."));
}

GBytes *
ember_ipc_call (GSocket *connection,
                EmberIpcCommand command,
                const GByteArray *payload,
                gint64 deadline,
                GCancellable *cancellable,
                GError **error)
{
  guint8 bytes[HEADER_SIZE] = { 0 };
  EmberReader header = ember_reader (bytes + sizeof MAGIC, sizeof bytes - sizeof MAGIC);
  g_autofree guint8 *reply = NULL;
  EmberReader result;
  gsize size;

  if (!ember_ipc_send (connection, command, payload, deadline, cancellable, error) ||
      !ember_ipc_receive (connection, bytes, sizeof bytes, deadline, cancellable, error))
    return NULL;

  size = ember_reader_u16 (&header);
  if (memcmp (bytes, MAGIC, sizeof MAGIC) != 0 || size < HEADER_SIZE)
    {
      fail (error, EMBER_CAPTURE_ERROR_PROTOCOL, _ ("What answers on the socket is not a .NET runtime."));
      return NULL;
    }

  size -= HEADER_SIZE;
  reply = g_malloc (size);
  if (!ember_ipc_receive (connection, reply, size, deadline, cancellable, error))
    return NULL;
  if (ember_reader_u16 (&header) == REPLY_OK)
    return g_bytes_new_take (g_steal_pointer (&reply), size);
  result = ember_reader (reply, size);
  explain_refusal (ember_reader_u32 (&result), error);
  return NULL;
}

void
ember_ipc_pack_string (GByteArray *payload, const char *text)
{
  g_autoptr (GByteArray) units = g_byte_array_new ();

  if (text[0] != '\0')
    ember_pack_utf16 (units, text);
  ember_pack_number (payload, units->len / 2, 4);
  if (units->len > 0)
    g_byte_array_append (payload, units->data, units->len);
}

char *
ember_ipc_read_string (EmberReader *payload)
{
  EmberReader units = ember_reader_slice (payload, (gsize) ember_reader_u32 (payload) * 2);

  return ember_reader_utf16 (&units);
}
