#include "recording/ember-recording-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "ember-container-writer.h"
#include "ember-context.h"
#include "ember-draft.h"
#include "native/ember-sampler.h"
#include "native/native-recording.h"

static const struct
{
  const char *role;
  const char *name;
} parts[] = {
  { EMBER_PART_CAPTURE, EMBER_RECORDER_TRACE_FILE },
  { EMBER_PART_SAMPLES, EMBER_SAMPLER_PERF_FILE },
  { EMBER_PART_PROC, EMBER_SAMPLER_PROC_FILE },
};

char *
ember_recording_make_folder (GFile *destination, gboolean replaces, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (destination);
  g_autoptr (EmberDraft) trial = NULL;
  g_autofree char *parent = NULL;
  g_autofree char *folder = NULL;

  if (!replaces &&
      g_file_query_file_type (destination, G_FILE_QUERY_INFO_NOFOLLOW_SYMLINKS, NULL) != G_FILE_TYPE_UNKNOWN)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS, _ ("%s exists already."), name);
      return NULL;
    }
  trial = ember_draft_new (destination, error);
  if (trial != NULL)
    {
      parent = g_path_get_dirname (g_file_peek_path (destination));
      folder = g_build_filename (parent, "emberline-partial-XXXXXX", NULL);
      if (g_mkdtemp (folder) != NULL)
        return g_steal_pointer (&folder);
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
    }
  g_prefix_error (error, _ ("Could not write %s: "), name);
  return NULL;
}

void
ember_recording_remove_folder (const char *folder)
{
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_autofree char *path = g_build_filename (folder, parts[i].name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

static void
describe (GStrvBuilder *context, const char *key, const char *value)
{
  if (value != NULL && value[0] != '\0')
    g_strv_builder_add_many (context, key, value, NULL);
}

GStrvBuilder *
ember_describe_process (const EmberProcess *process, guint n_processors, EmberCgroupState limits)
{
  GStrvBuilder *context = g_strv_builder_new ();
  g_autofree char *cores = g_strdup_printf ("%u", n_processors);
  g_autofree char *memory = g_strdup_printf ("%" G_GINT64_FORMAT " MiB", limits.memory_limit >> 20);
  char cpu[G_ASCII_DTOSTR_BUF_SIZE];

  describe (context, EMBER_CONTEXT_PROCESS, process->name);
  describe (context, EMBER_CONTEXT_COMMAND, process->command);
  describe (context, EMBER_CONTEXT_RUNTIME, process->runtime);
  describe (context, EMBER_CONTEXT_APPLICATION_VERSION, process->version);
  describe (context, EMBER_CONTEXT_HOST, g_get_host_name ());
  describe (context, EMBER_CONTEXT_CONTAINER, process->container);
  if (process->pid == 0)
    return context;

  g_ascii_formatd (cpu, sizeof cpu, "%g", limits.cpu_limit);
  g_strlcat (cpu, limits.cpu_limit == 1 ? " core" : " cores", sizeof cpu);
  describe (context, EMBER_CONTEXT_CORES, n_processors > 0 ? cores : NULL);
  describe (context, EMBER_CONTEXT_CPU_LIMIT, limits.cpu_limit >= 0 ? cpu : "none");
  describe (context, EMBER_CONTEXT_MEMORY_LIMIT, limits.memory_limit >= 0 ? memory : "none");
  return context;
}

static GStrv
describe_recording (const EmberRecorder *recorder)
{
  const EmberRecipe *recipe = recorder->recipe;
  g_autoptr (GStrvBuilder) context =
      ember_describe_process (recorder->target.process, recorder->n_processors, recorder->limits);
  g_autofree char *providers =
      recorder->providers != NULL ? ember_providers_to_spec (recorder->providers) : NULL;

  describe (context, EMBER_CONTEXT_LABEL, recipe->label);
  describe (context, EMBER_CONTEXT_PRESET,
            recipe->preset != NULL && !recipe->is_snapshot ? recipe->preset->id : NULL);
  describe (context, EMBER_CONTEXT_SAMPLER, recorder->sampler);
  describe (context, EMBER_CONTEXT_PROVIDERS, providers);
  describe (context, EMBER_CONTEXT_TRIGGER, recipe->trigger);
  return g_strv_builder_end (context);
}

static gboolean
pack (const char *folder, GStrv context, GFile *packed, GError **error)
{
  g_autoptr (EmberContainerWriter) writer = ember_container_writer_new (packed, error);

  if (writer == NULL)
    return FALSE;
  for (; context[0] != NULL; context += 2)
    ember_container_writer_set_context (writer, context[0], context[1]);
  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    {
      g_autofree char *path = g_build_filename (folder, parts[i].name, NULL);
      g_autoptr (GFile) part = g_file_new_for_path (path);
      GStatBuf status;

      if (g_stat (path, &status) == 0 && status.st_size > 0 &&
          !ember_container_writer_add_file (writer, parts[i].role, parts[i].name, part, NULL, error))
        return FALSE;
    }
  return ember_container_writer_finish (writer, FALSE, error);
}

static GFile *
move_into_place (EmberRecorder *recorder, GFile *file, GFile *destination, gboolean replaces, GError **error)
{
  GFileCopyFlags flags = G_FILE_COPY_NO_FALLBACK_FOR_MOVE | (replaces ? G_FILE_COPY_OVERWRITE : 0);
  g_autoptr (GFile) parent = g_file_get_parent (destination);
  g_autofree char *name = g_file_get_basename (destination);
  g_autoptr (GFile) place = g_object_ref (destination);
  g_autoptr (GError) cause = NULL;

  for (guint number = 2; !g_file_move (file, place, flags, NULL, NULL, NULL, &cause); number++)
    {
      g_autofree char *other = g_strdup_printf ("%u-%s", number, name);

      if (!g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_EXISTS))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
      g_clear_error (&cause);
      g_object_unref (place);
      place = g_file_get_child (parent, other);
    }
  if (place != destination)
    ember_recorder_warn (recorder, _ ("Another file took the name meanwhile, so the recording is in %s."),
                         g_file_peek_path (place));
  return g_steal_pointer (&place);
}

/* Returns: (transfer full): the file in the folder that is the result, or NULL with @error set. */
static GFile *
assemble (EmberRecorder *recorder, GError **error)
{
  g_auto (GStrv) context = describe_recording (recorder);
  g_autoptr (GFile) trace = g_file_new_build_filename (recorder->folder, EMBER_RECORDER_TRACE_FILE, NULL);
  g_autoptr (GFile) packed = g_file_new_build_filename (recorder->folder, "recording.ember", NULL);
  GError *cause = NULL;

  if (recorder->events != NULL &&
      !ember_event_stream_finish (recorder->events, (const char *const *) context, &cause))
    ember_recorder_lose (recorder, g_steal_pointer (&cause));
  if (recorder->recipe->is_plain)
    return g_steal_pointer (&trace);
  if (pack (recorder->folder, context, packed, &cause))
    return g_steal_pointer (&packed);
  if (recorder->sampled_pid != 0)
    {
      g_propagate_error (error, cause);
      return NULL;
    }

  /* Renaming takes no room, and files are known by their content. */
  ember_recorder_warn (recorder, _ ("It could not be packed, so the file holds a plain .nettrace."));
  ember_recorder_lose (recorder, cause);
  return g_steal_pointer (&trace);
}

GFile *
ember_recording_save (EmberRecorder *recorder, GFile *destination, gboolean replaces, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GFile) result = NULL;
  GFile *saved;

  ember_recorder_report (recorder, EMBER_PHASE_NAMING);
  if (recorder->sampled_pid != 0 &&
      !native_recording_seal (recorder->folder, recorder->sampled_pid, recorder->abandon, &cause))
    ember_recorder_warn (recorder,
                         _ ("The samples were saved without their names, and with copies of the stacks: %s"),
                         cause->message);

  ember_recorder_report (recorder, EMBER_PHASE_SAVING);
  result = assemble (recorder, error);
  saved = result != NULL ? move_into_place (recorder, result, destination, replaces, error) : NULL;
  if (saved == NULL)
    g_prefix_error (error,
                    _ ("The recording could not be saved as one file. Its parts are kept in %s, and can "
                       "be opened. "),
                    recorder->folder);
  return saved;
}
