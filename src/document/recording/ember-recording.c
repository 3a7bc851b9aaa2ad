#include "recording/ember-recording.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-format.h"
#include "ember-trigger.h"
#include "recording/ember-host.h"
#include "recording/ember-recording-file.h"

#define PROGRESS_MS 200
#define NAME_LIMIT 48

struct _EmberRecording
{
  GObject parent_instance;
  EmberRecipe *recipe;
  GFile *destination;
  gboolean replaces;
  gboolean makes_folder;
  GCancellable *stop;
  GCancellable *abandon;
  guint timer;
  EmberRecordResult result; /* the thread's, until it ends */

  GMutex lock;
  EmberRecordProgress progress;
};

static guint progress_signal;
static guint finished_signal;

G_DEFINE_FINAL_TYPE (EmberRecording, ember_recording, G_TYPE_OBJECT)

char *
ember_name_capture (const char *application, const char *suffix)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%F-%H%M%S");
  g_autofree char *name =
      g_utf8_substring (application, 0, MIN (g_utf8_strlen (application, -1), NAME_LIMIT));

  return g_strconcat (g_strdelimit (name, "/", '-'), "-", time, suffix, NULL);
}

static void
store_progress (const EmberRecordProgress *progress, gpointer user_data)
{
  EmberRecording *self = user_data;

  g_mutex_lock (&self->lock);
  self->progress = *progress;
  g_mutex_unlock (&self->lock);
}

static void
record_into (EmberRecording *self, const char *folder)
{
  g_auto (EmberRecorder) recorder = { self->recipe, folder, self->stop, self->abandon, store_progress, self };
  EmberRecordResult *result = &self->result;
  gboolean has_recorded = ember_recorder_run (&recorder, &result->error);

  if (has_recorded)
    result->file = ember_recording_save (&recorder, self->destination, self->replaces, &result->error);
  if (!has_recorded || result->file != NULL)
    ember_recording_remove_folder (folder);
  if (result->file != NULL)
    result->error = g_steal_pointer (&recorder.loss);
  g_ptr_array_extend_and_steal (result->warnings, g_steal_pointer (&recorder.warnings));
  result->ending = recorder.ending;
  result->sampler = recorder.sampler;
}

static gboolean
finish (gpointer user_data)
{
  EmberRecording *self = user_data;

  g_clear_handle_id (&self->timer, g_source_remove);
  g_signal_emit (self, finished_signal, 0);
  g_object_unref (self);
  return G_SOURCE_REMOVE;
}

static gpointer
record (gpointer user_data)
{
  EmberRecording *self = user_data;
  g_autofree char *folder = NULL;

  if (self->makes_folder)
    {
      g_autofree char *parent = g_path_get_dirname (g_file_peek_path (self->destination));

      g_mkdir_with_parents (parent, 0700);
    }
  if (self->recipe->is_for_host)
    ember_host_record (
        &(EmberRecorder){ self->recipe, NULL, self->stop, self->abandon, store_progress, self },
        self->destination, &self->result);
  else
    folder = ember_recording_make_folder (self->destination, self->replaces, &self->result.error);
  if (folder != NULL)
    record_into (self, folder);
  g_idle_add (finish, self);
  return NULL;
}

static gboolean
tell_progress (gpointer self)
{
  g_signal_emit (self, progress_signal, 0);
  return G_SOURCE_CONTINUE;
}

static GFile *
choose_destination (const EmberRecipe *recipe)
{
  g_autofree char *application = ember_recipe_dup_name (recipe);
  g_autofree char *name = ember_name_capture (application, recipe->is_snapshot ? "-heap.ember" : ".ember");

  return g_file_new_build_filename (g_get_user_data_dir (), "emberline", "recordings", name, NULL);
}

EmberRecording *
ember_recording_start (const EmberRecipe *recipe, GFile *destination, gboolean replaces)
{
  EmberRecording *self = g_object_new (EMBER_TYPE_RECORDING, NULL);

  self->recipe = ember_recipe_copy (recipe);
  self->destination = destination != NULL ? g_object_ref (destination) : choose_destination (recipe);
  self->makes_folder = destination == NULL;
  self->replaces = replaces;
  self->timer = g_timeout_add (PROGRESS_MS, tell_progress, self);
  g_thread_unref (g_thread_new ("recording", record, g_object_ref (self)));
  return self;
}

void
ember_recording_stop (EmberRecording *self)
{
  g_cancellable_cancel (self->stop);
}

void
ember_recording_abandon (EmberRecording *self)
{
  g_cancellable_cancel (self->stop);
  g_cancellable_cancel (self->abandon);
}

const EmberRecipe *
ember_recording_get_recipe (EmberRecording *self)
{
  return self->recipe;
}

EmberRecordProgress
ember_recording_get_progress (EmberRecording *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->progress;
}

const EmberRecordResult *
ember_recording_get_result (EmberRecording *self)
{
  return &self->result;
}

static char *
format_clock (gint64 microseconds)
{
  int seconds = (int) (microseconds / G_USEC_PER_SEC);

  return g_strdup_printf ("%d:%02d", seconds / 60, seconds % 60);
}

static char *
describe_waiting (const char *text, double reading)
{
  g_autofree char *now = NULL;
  EmberTrigger trigger;

  if (isnan (reading) || !ember_trigger_parse (&trigger, text, NULL))
    /* Translators: a trigger, such as cpu>80%. */
    return g_strdup_printf (_ ("Waiting for %s"), text);
  now = ember_format_measure (reading, ember_gauges[trigger.gauge].unit);
  /* Translators: a trigger, and the value of its counter. */
  return g_strdup_printf (_ ("Waiting for %s · now %s"), text, now);
}

char *
ember_recording_dup_status (EmberRecording *self)
{
  EmberRecordProgress progress = ember_recording_get_progress (self);
  g_autofree char *elapsed = format_clock (progress.elapsed);
  g_autofree char *duration = format_clock (self->recipe->duration + G_USEC_PER_SEC - 1);
  g_autofree char *size = g_format_size (progress.size);
  g_autofree char *n_lost = ember_format_count ((gint64) progress.n_lost);

  switch (progress.phase)
    {
    case EMBER_PHASE_STARTING:
      return g_strdup (_ ("Starting…"));
    case EMBER_PHASE_WAITING:
      return describe_waiting (self->recipe->trigger, progress.reading);
    case EMBER_PHASE_RECORDING:
      /* Translators: the time so far, the time in all, the size so far, and a number. */
      return g_strdup_printf (ngettext ("Recording %s of %s · %s · %s event lost",
                                        "Recording %s of %s · %s · %s events lost", progress.n_lost),
                              elapsed, duration, size, n_lost);
    case EMBER_PHASE_WALKING:
      return progress.size == 0 ? g_strdup (_ ("Walking the heap, while the process is paused…"))
                                : g_strdup_printf (_ ("Reading the heap · %s"), size);
    case EMBER_PHASE_NAMING:
      return g_strdup_printf (_ ("Resolving method names… · %s"), size);
    default:
      return g_strdup (_ ("Saving…"));
    }
}

static void
ember_recording_finalize (GObject *object)
{
  EmberRecording *self = EMBER_RECORDING (object);

  ember_recipe_free (self->recipe);
  g_object_unref (self->destination);
  g_object_unref (self->stop);
  g_object_unref (self->abandon);
  g_clear_object (&self->result.file);
  g_clear_error (&self->result.error);
  g_ptr_array_unref (self->result.warnings);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (ember_recording_parent_class)->finalize (object);
}

static void
ember_recording_class_init (EmberRecordingClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_recording_finalize;
  progress_signal =
      g_signal_new ("progress", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  finished_signal =
      g_signal_new ("finished", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_recording_init (EmberRecording *self)
{
  self->stop = g_cancellable_new ();
  self->abandon = g_cancellable_new ();
  self->result.warnings = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&self->lock);
}
