#pragma once

#include "ember-launch.h"

/* A runtime to talk to: through the socket of a running process, or through ours if we launched it. */
typedef struct
{
  EmberProcess *process;
  EmberLaunch *launch; /* nullable */
} EmberTarget;

void ember_target_clear (EmberTarget *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTarget, ember_target_clear)

/* Returns: (transfer full): a connection for one command, or NULL with @error set. */
GSocket *ember_target_connect (const EmberTarget *self, GCancellable *cancellable, GError **error);

/* Asks whatever listens at @path who it is. Blocks.
 * Returns: (transfer full): the process, or NULL with @error set. */
EmberProcess *ember_process_new_for_socket (const char *path, GCancellable *cancellable, GError **error);
