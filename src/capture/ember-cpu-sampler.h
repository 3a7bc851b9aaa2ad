#pragma once

#include <gio/gio.h>

/* A source of CPU samples that starts and stops with a recording, in place of the runtime's own
 * sampler, and that needs no runtime. All calls come from the recording's thread; a sampler reads
 * the kernel on a thread of its own. */
typedef struct
{
  const char *name;      /* as --sampler spells it */
  const char *file_name; /* of what it writes, within the capture */

  /* Starts to sample @pid, and to write @path, which it creates with mode 0600. A launched program
   * has only just been executed, and may be a script whose child is the one of interest.
   * Returns: its state, or NULL with @error saying why not and how to allow it. */
  gpointer (*start) (int pid, gboolean is_launched, const char *path, GError **error);
  /* Is called ten times a second. Returns: FALSE if it cannot go on; finish() then says why. */
  gboolean (*poll) (gpointer state, guint64 *size, guint64 *n_lost);
  /* Stops sampling at once. The runtime lists its methods after this. */
  void (*stop) (gpointer state);
  /* Completes the file and frees @state. The target has not been ended yet, and the runtime's
   * events are complete at @events_path, which is NULL if there are none. The file is kept even
   * if this fails. It may add sentences for the user to @warnings. */
  gboolean (*finish) (gpointer state, const char *events_path, GPtrArray *warnings, GError **error);
} EmberCpuSampler;
