#include "ember-target.h"

#include <glib/gi18n.h>

#include "ember-capture-error.h"
#include "ember-ipc.h"

/* A pid and a cookie. */
#define PROCESS_IDS_SIZE 24

void
ember_target_clear (EmberTarget *self)
{
  g_clear_pointer (&self->launch, ember_launch_free);
  g_clear_pointer (&self->process, ember_process_unref);
}

GSocket *
ember_target_connect (const EmberTarget *self, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSocket) connection = NULL;

  if (self->launch != NULL)
    return ember_launch_connect (self->launch, ember_ipc_deadline (), cancellable, error);
  if (!ember_process_is_alive (self->process))
    {
      g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_EXITED, _ ("It has exited."));
      return NULL;
    }
  if (!ember_process_check (self->process, error) ||
      (connection = ember_ipc_connect (self->process->socket_path, error)) == NULL)
    return NULL;

  /* Anyone can make a file of that name in /tmp. */
  if (self->process->pid != 0 && ember_ipc_get_peer (connection) != self->process->pid)
    {
      g_set_error_literal (
          error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_UNATTACHABLE,
          _ ("Another process listens on its diagnostics socket. Restart it with a TMPDIR of its own."));
      return NULL;
    }
  return g_steal_pointer (&connection);
}

static void
take_identity (EmberProcess *self, GBytes *reply)
{
  enum
  {
    COMMAND,
    SYSTEM,
    ARCHITECTURE,
    ASSEMBLY,
    RELEASE,
    N_TEXTS
  };
  EmberReader payload = ember_reader_of_bytes (reply);
  g_auto (GStrv) texts = g_new0 (char *, N_TEXTS + 1);

  ember_reader_take (&payload, PROCESS_IDS_SIZE);
  for (int i = 0; i < N_TEXTS; i++)
    texts[i] = ember_ipc_read_string (&payload);

  /* The release ends in "+" and a commit. */
  g_free (self->runtime);
  self->runtime = g_strchomp (g_strconcat (".NET ", g_strdelimit (texts[RELEASE], "+", '\0'), NULL));
  if (self->name == NULL)
    {
      self->name = g_strdup (texts[ASSEMBLY][0] != '\0' ? texts[ASSEMBLY] : "dotnet");
      self->command = g_strdup (texts[COMMAND]);
    }
}

EmberProcess *
ember_process_new_for_socket (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (GSocket) connection = ember_ipc_connect (path, error);
  g_autoptr (GBytes) reply = connection != NULL ? ember_ipc_call (connection, EMBER_IPC_PROCESS_INFO_2, NULL,
                                                                  ember_ipc_deadline (), cancellable, error)
                                                : NULL;
  EmberProcess *self;

  if (reply == NULL)
    {
      g_autofree char *name = g_filename_display_name (path);

      g_prefix_error (error, "%s: ", name);
      return NULL;
    }

  /* What listens may be a relay, whose CPU and memory are not the runtime's. */
  self = ember_process_new (ember_ipc_get_peer (connection), NULL);
  if (self != NULL && self->runtime == NULL)
    g_clear_pointer (&self, ember_process_unref);
  if (self == NULL)
    self = ember_process_new_unseen ();
  take_identity (self, reply);
  g_free (self->socket_path);
  self->socket_path = g_strdup (path);
  self->obstacle = EMBER_OBSTACLE_NONE;
  return self;
}
