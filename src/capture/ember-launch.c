#include "ember-launch.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ember-capture-error.h"
#include "ember-ipc.h"
#include "ember-proc.h"

#define PORTS_VARIABLE "DOTNET_DiagnosticPorts"
#define GREETING_MAGIC "ADVR_V1"
#define GREETING_SIZE 34
#define COOKIE_SIZE 16
#define SOCKET_PATH_LIMIT 70 /* of the folder that holds ours */
#define GRACE_TIME (5 * G_TIME_SPAN_SECOND)
#define STEP (20 * G_TIME_SPAN_MILLISECOND)

struct _EmberLaunch
{
  GPid pid;
  gboolean is_held;
  gboolean looks_managed;
  char *socket_folder;
  char *socket_path;
  GSocket *listener;
  int runtime_pid;
  GBytes *cookie; /* of the runtime to record */
  GSocket *ready; /* its connection that awaits a command */
  /* From the cookies of the others to their latest connections. A runtime connects again as soon
   * as one is closed, so they are left open. */
  GHashTable *others;
};

static gboolean
listen_privately (EmberLaunch *self, GError **error)
{
  const char *temporary = g_get_tmp_dir ();
  g_autoptr (GSocketAddress) address = NULL;

  /* The variable takes a list, and an address is short. */
  if (strlen (temporary) > SOCKET_PATH_LIMIT || strpbrk (temporary, ",;") != NULL ||
      !g_path_is_absolute (temporary))
    temporary = "/tmp";
  self->socket_folder = g_build_filename (temporary, "emberline-XXXXXX", NULL);
  if (g_mkdtemp (self->socket_folder) == NULL)
    {
      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (errno),
                   _ ("No socket can be made in the temporary folder: %s"), g_strerror (errno));
      return FALSE;
    }
  self->socket_path = g_build_filename (self->socket_folder, "port", NULL);
  address = g_unix_socket_address_new (self->socket_path);
  self->listener =
      g_socket_new (G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, error);
  if (self->listener == NULL)
    return FALSE;
  g_socket_set_blocking (self->listener, FALSE);
  return g_socket_bind (self->listener, address, FALSE, error) && g_socket_listen (self->listener, error);
}

/* In a session of its own it is spared the terminal's Ctrl+C, which would kill it before it had
 * listed its methods. */
static void
set_up_child (gpointer user_data)
{
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  (void) signal (SIGXFSZ, SIG_DFL);
  ptrace (PTRACE_TRACEME, 0, NULL, NULL);
}

/* A traced process stops as soon as its exec() is done. */
static gboolean
await_exec (GPid pid)
{
  g_autofree char *status = ember_proc_read (pid, "status");
  siginfo_t child;

  return ember_proc_find_number (status, "TracerPid:") == gettid () &&
         TEMP_FAILURE_RETRY (waitid (P_PID, pid, &child, WSTOPPED | WEXITED | WNOWAIT)) == 0;
}

void
ember_launch_release (EmberLaunch *self)
{
  if (self->is_held)
    ptrace (PTRACE_DETACH, self->pid, NULL, NULL);
  self->is_held = FALSE;
}

static gboolean
looks_managed (const char *program, const char *folder)
{
  g_autofree char *name = g_path_get_basename (program);
  g_autofree char *path = strchr (program, '/') != NULL ? g_canonicalize_filename (program, folder)
                                                        : g_find_program_in_path (program);
  g_autofree char *assembly = g_strconcat (path != NULL ? path : program, ".dll", NULL);

  return g_str_equal (name, "dotnet") || g_file_test (assembly, G_FILE_TEST_EXISTS);
}

EmberLaunch *
ember_launch_new (GStrv command, const char *folder, gboolean is_quiet, GError **error)
{
  g_autoptr (EmberLaunch) self = g_new0 (EmberLaunch, 1);
  g_auto (GStrv) environment = g_get_environ ();
  g_autofree char *ports = NULL;

  self->others =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, g_object_unref);
  self->looks_managed = looks_managed (command[0], folder);
  if (!listen_privately (self, error))
    return NULL;

  ports = g_strjoin (";", self->socket_path, g_getenv (PORTS_VARIABLE), NULL);
  environment = g_environ_setenv (environment, PORTS_VARIABLE, ports, TRUE);
  if (!g_spawn_async_with_fds (folder, command, environment,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN,
                               set_up_child, NULL, &self->pid, -1, is_quiet ? STDERR_FILENO : -1, -1, error))
    {
      self->pid = 0;
      return NULL;
    }
  self->is_held = await_exec (self->pid);
  return g_steal_pointer (&self);
}

int
ember_launch_get_pid (const EmberLaunch *self)
{
  return self->pid;
}

gboolean
ember_launch_looks_managed (const EmberLaunch *self)
{
  return self->looks_managed;
}

/* It is not collected until the end, so that its pid, which names its group, stays ours. */
int
ember_launch_get_status (const EmberLaunch *self)
{
  siginfo_t child = { 0 };

  if (self->is_held ||
      (waitid (P_PID, self->pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid == 0))
    return -1;
  return child.si_status + (child.si_code == CLD_EXITED ? 0 : 128);
}

static void
greet (EmberLaunch *self, GSocket *connection)
{
  guint8 greeting[GREETING_SIZE];
  g_autoptr (GBytes) cookie = NULL;

  if (!ember_ipc_receive (connection, greeting, sizeof greeting, g_get_monotonic_time () + G_TIME_SPAN_SECOND,
                          NULL, NULL) ||
      memcmp (greeting, GREETING_MAGIC, sizeof GREETING_MAGIC) != 0)
    return;

  cookie = g_bytes_new (greeting + sizeof GREETING_MAGIC, COOKIE_SIZE);
  if (self->cookie == NULL)
    {
      self->cookie = g_bytes_ref (cookie);
      self->runtime_pid = ember_ipc_get_peer (connection);
    }
  if (g_bytes_equal (cookie, self->cookie))
    g_set_object (&self->ready, connection);
  else if (g_hash_table_insert (self->others, g_steal_pointer (&cookie), g_object_ref (connection)))
    ember_ipc_send (connection, EMBER_IPC_RESUME_RUNTIME, NULL, ember_ipc_deadline (), NULL, NULL);
}

int
ember_launch_serve (EmberLaunch *self, gint64 timeout)
{
  GSocket *connection;

  g_socket_condition_timed_wait (self->listener, G_IO_IN, timeout, NULL, NULL);
  while ((connection = g_socket_accept (self->listener, NULL, NULL)) != NULL)
    {
      greet (self, connection);
      g_object_unref (connection);
    }
  return self->runtime_pid;
}

static gboolean
is_runtime_alive (const EmberLaunch *self)
{
  EmberProcStat stat;

  return self->runtime_pid != 0 && ember_proc_read_stat (self->runtime_pid, &stat);
}

GSocket *
ember_launch_connect (EmberLaunch *self, gint64 deadline, GCancellable *cancellable, GError **error)
{
  while (self->ready == NULL)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (!is_runtime_alive (self))
        {
          g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_EXITED, _ ("It has exited."));
          return NULL;
        }
      if (g_get_monotonic_time () > deadline)
        {
          g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_NOT_ANSWERING,
                               _ ("It is not answering."));
          return NULL;
        }
      ember_launch_serve (self, STEP);
    }
  return g_steal_pointer (&self->ready);
}

static void
end_program (EmberLaunch *self)
{
  gint64 deadline = g_get_monotonic_time () + GRACE_TIME;

  kill (-self->pid, SIGTERM);
  ember_launch_release (self);
  while ((ember_launch_get_status (self) < 0 || is_runtime_alive (self)) &&
         g_get_monotonic_time () < deadline)
    ember_launch_serve (self, STEP);
  kill (-self->pid, SIGKILL);
  waitpid (self->pid, NULL, 0);
}

void
ember_launch_free (EmberLaunch *self)
{
  if (self->pid > 0)
    end_program (self);
  if (self->socket_path != NULL)
    {
      g_unlink (self->socket_path);
      g_rmdir (self->socket_folder);
    }
  g_hash_table_unref (self->others);
  g_clear_pointer (&self->cookie, g_bytes_unref);
  g_clear_object (&self->ready);
  g_clear_object (&self->listener);
  g_free (self->socket_path);
  g_free (self->socket_folder);
  g_free (self);
}
