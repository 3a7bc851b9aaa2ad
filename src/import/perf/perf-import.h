#pragma once

#include "ember-import.h"

/* What lets a perf.data share an index, and a clock, with another trace. All zeros is a plain import. */
typedef struct
{
  guint64 origin;                   /* the clock value that is time 0; 0 for the file's own start */
  struct _NativeSchedule *schedule; /* the caller finishes it; NULL for one of the import's own */

  /* Asked about each address before any mapping is. With @is_inferred, the function must have the
   * role EMBER_ROLE_INFERRED. Nullable. Returns: a function of the writer, or 0. */
  guint32 (*find_managed) (gpointer data, guint32 pid, guint64 address, gint64 time, gboolean is_inferred);
  gpointer data;

  const char *root;          /* the recorded process's own, such as /proc/PID/root; nullable */
  gboolean *excludes_kernel; /* set to whether the CPU samples do; nullable */

  /* Nullable. Gets a sealed copy: a perf.data whose stacks are unwound, which carries the names and
   * lines of its addresses and has no registers or stack bytes. It imports alike on any machine. */
  GOutputStream *sealed;
} PerfImportHooks;

/* Facts that the writer has already are kept. With an origin, no raw events are added. */
gboolean perf_import_with (EmberSource *source,
                           EmberIndexWriter *writer,
                           const PerfImportHooks *hooks,
                           GError **error);

/* Writes the sealed copy of @source, and nothing else. Blocks; call from any thread. */
gboolean perf_seal (EmberSource *source, const char *root, GOutputStream *sealed, GError **error);
