#include "native-recording.h"

#include "native-proc-log.h"
#include "nettrace/nettrace-import.h"
#include "perf/perf-import.h"

/* Each is nullable. */
typedef struct
{
  EmberSource *nettrace;
  EmberSource *perf;
  EmberSource *proc;
} Parts;

typedef struct
{
  NettraceImport *runtime;
  guint32 pid;
} Names;

static guint32
find_managed (gpointer data, guint32 pid, guint64 address, gint64 time, gboolean is_inferred)
{
  const Names *names = data;

  return pid == names->pid ? nettrace_import_find_function (names->runtime, address, time, is_inferred) : 0;
}

/* The runtime goes first, since the names of its methods come last in its file. */
static gboolean
merge (const Parts *parts, EmberIndexWriter *writer, GError **error)
{
  EmberFacts *facts = ember_index_writer_get_facts (writer);
  g_autoptr (NativeSchedule) schedule = native_schedule_new (writer);
  g_autoptr (NativeProcLog) log = native_proc_log_new (writer, schedule);
  g_autoptr (NettraceImport) runtime = NULL;
  gboolean excludes_kernel = FALSE;
  PerfImportHooks hooks = { .schedule = schedule, .excludes_kernel = &excludes_kernel };
  Names names;

  if (parts->proc != NULL && !native_proc_log_read (log, parts->proc, error))
    return FALSE;
  hooks.origin = log->origin;

  if (parts->nettrace != NULL)
    {
      runtime = nettrace_import_shared (parts->nettrace, writer,
                                        &(NettraceSharing){ log->origin, &log->outer_ids, schedule }, error);
      if (runtime == NULL)
        return FALSE;
      names = (Names){ runtime, facts->pid };
      hooks.origin = nettrace_import_get_origin (runtime);
      hooks.find_managed = find_managed;
      hooks.data = &names;
      native_schedule_set_managed (schedule);
    }
  if (parts->perf != NULL && !perf_import_with (parts->perf, writer, &hooks, error))
    return FALSE;

  if (parts->perf != NULL && parts->proc != NULL)
    native_schedule_expect_switches (schedule);
  native_proc_log_finish (log, runtime != NULL);
  native_schedule_finish (schedule, log->end > 0 ? log->end : facts->end, excludes_kernel);
  return TRUE;
}

/* Leaves @source NULL if there is no such part. It reads from @draft. */
static gboolean
open_part (EmberContainer *container,
           const char *role,
           EmberSource *outer,
           EmberDraft **draft,
           EmberSource **source,
           GError **error)
{
  if (ember_container_get_name (container, role) == NULL)
    return TRUE;
  *draft = ember_container_extract (container, role, ember_source_get_cancellable (outer), error);
  *source = *draft != NULL ? ember_source_open_part (outer, ember_draft_get_file (*draft), error) : NULL;
  return *source != NULL;
}

gboolean
native_recording_import (EmberContainer *container,
                         EmberSource *outer,
                         EmberIndexWriter *writer,
                         GError **error)
{
  g_autoptr (EmberDraft) nettrace_file = NULL;
  g_autoptr (EmberDraft) perf_file = NULL;
  g_autoptr (EmberDraft) proc_file = NULL;
  g_autoptr (EmberSource) nettrace = NULL;
  g_autoptr (EmberSource) perf = NULL;
  g_autoptr (EmberSource) proc = NULL;

  return open_part (container, EMBER_PART_CAPTURE, outer, &nettrace_file, &nettrace, error) &&
         open_part (container, EMBER_PART_SAMPLES, outer, &perf_file, &perf, error) &&
         open_part (container, EMBER_PART_PROC, outer, &proc_file, &proc, error) &&
         merge (&(Parts){ nettrace, perf, proc }, writer, error);
}

gboolean
native_recording_seal (const char *folder, GPid pid, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, "perf.data", NULL);
  g_autoptr (GFile) draft = g_file_new_build_filename (folder, "perf.data.sealed", NULL);
  g_autofree char *root = g_strdup_printf ("/proc/%d/root", pid);
  g_autoptr (EmberSource) source = NULL;
  g_autoptr (GFileOutputStream) sealed = NULL;

  if (!g_file_query_exists (file, NULL))
    return TRUE;
  source = ember_source_open (file, cancellable, error);
  sealed = source != NULL ? g_file_create (draft, G_FILE_CREATE_PRIVATE, cancellable, error) : NULL;
  if (sealed == NULL)
    return FALSE;
  if (perf_seal (source, root, G_OUTPUT_STREAM (sealed), error) &&
      g_output_stream_close (G_OUTPUT_STREAM (sealed), NULL, error) &&
      g_file_move (draft, file, G_FILE_COPY_OVERWRITE, NULL, NULL, NULL, error))
    return TRUE;
  g_file_delete (draft, NULL, NULL);
  return FALSE;
}
