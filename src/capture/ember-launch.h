#pragma once

#include "ember-process.h"

/* A program that we start, whose runtime connects to us and waits before it runs any managed code.
 *
 * Its descendants inherit that setting. The first runtime to connect is the one to record, so the
 * program may be a script; every other is told to carry on. For one thread. */
typedef struct _EmberLaunch EmberLaunch;

/* @folder is nullable. With @is_quiet, what it prints goes to our standard error.
 * Returns: (transfer full): the program, or NULL with @error set. */
EmberLaunch *ember_launch_new (GStrv command, const char *folder, gboolean is_quiet, GError **error);

/* Ends the program and what it has started, which would otherwise wait for us for ever: with
 * SIGTERM, and after a few seconds SIGKILL. */
void ember_launch_free (EmberLaunch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLaunch, ember_launch_free)

/* The program is held at its first instruction, where the kernel allows that, until this is called. */
void ember_launch_release (EmberLaunch *self);

int ember_launch_get_pid (const EmberLaunch *self);

/* Returns: whether the program's files suggest that it is .NET. */
gboolean ember_launch_looks_managed (const EmberLaunch *self);

/* Returns: its exit status as a shell would give it, or -1 while it runs. */
int ember_launch_get_status (const EmberLaunch *self);

/* Answers the runtimes that connect within @timeout microseconds, and returns early if one does.
 * Call it often. Returns: the pid of the runtime to record, or 0 if none has connected yet. */
int ember_launch_serve (EmberLaunch *self, gint64 timeout);

/* Returns: (transfer full): that runtime's next connection, or NULL with @error set. */
GSocket *ember_launch_connect (EmberLaunch *self, gint64 deadline, GCancellable *cancellable, GError **error);
