#pragma once

#include "ember-process-list.h"
#include "recording/ember-recording.h"

/* A Flatpak sandbox hides the user's processes. From there, our own emberline-cli is started on the host
 * to list and record them. Whatever takes an error blocks. */

gboolean ember_is_sandboxed (void);

/* Returns: (transfer full) (nullable): why the host is out of reach, with the command that helps. */
char *ember_host_dup_obstacle (void);

/* @folder is nullable. Returns: (transfer full): emberline-cli with @arguments, running on the host. */
GSubprocess *
ember_host_spawn (const char *const *arguments, const char *folder, GSubprocessFlags flags, GError **error);

/* These two are ember_list_processes() and ember_process_new(), for the host if we are sandboxed. */
GPtrArray *ember_host_list_processes (EmberListFlags flags);
EmberProcess *ember_host_find_process (int pid, GError **error);

/* Does what @recorder was set up to do, into @destination, and fills in @result. */
void ember_host_record (const EmberRecorder *recorder, GFile *destination, EmberRecordResult *result);

/* How the recorder on the host tells of its progress: a line on standard error. */
char *ember_host_format_progress (EmberRecordProgress progress);
