#include "ember-recorder.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-capture-error.h"
#include "recorder-steps.h"

void
ember_recorder_report (EmberRecorder *self, EmberPhase phase)
{
  EmberRecordProgress progress;

  /* The recorder's own figures are the kernel sampler's. */
  self->progress.phase = phase;
  progress = self->progress;
  if (self->events != NULL)
    {
      progress.size += ember_event_stream_get_tally (self->events)->size;
      progress.n_lost += ember_event_stream_get_tally (self->events)->n_lost;
    }
  self->report (&progress, self->user_data);
}

void
ember_recorder_warn (EmberRecorder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_ptr_array_add (self->warnings, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
ember_recorder_lose (EmberRecorder *self, GError *cause)
{
  if (self->loss == NULL)
    self->loss = cause;
  else
    g_clear_error (&cause);
}

void
recorder_aim (EmberRecorder *self, EmberProcess *process)
{
  g_autoptr (EmberCgroup) cgroup = ember_cgroup_new (process->pid);

  g_clear_pointer (&self->target.process, ember_process_unref);
  self->target.process = ember_process_ref (process);
  self->n_processors = ember_process_count_processors (process);
  self->limits = ember_cgroup_read (cgroup);
}

EmberSession *
recorder_start_session (EmberRecorder *self,
                        EmberSessionOptions options,
                        EmberEventFunc watch,
                        gpointer watch_data,
                        GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, EMBER_RECORDER_TRACE_FILE, NULL);

  self->events = ember_event_stream_new (path, error);
  if (self->events == NULL)
    return NULL;
  ember_event_stream_watch (self->events, watch, watch_data);
  options.providers = self->providers;
  options.wants_names = TRUE;
  if (self->recipe->buffer_megabytes > 0)
    options.buffer_megabytes = self->recipe->buffer_megabytes;
  return ember_session_start (&self->target, &options, self->events, self->stop, error);
}

static void
report_naming (gpointer self)
{
  ember_recorder_report (self, EMBER_PHASE_NAMING);
}

void
recorder_stop_session (EmberRecorder *self, EmberSession *session)
{
  g_autoptr (GError) cause = NULL;

  report_naming (self);
  if (ember_session_stop (session, report_naming, self, self->abandon, &cause))
    {
      if (!ember_event_stream_get_tally (self->events)->has_ended)
        ember_recorder_warn (self, _ ("The process died before it had listed its methods, so those that were "
                                      "compiled before the recording have no names."));
    }
  else if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ember_recorder_warn (self, _ ("The names of methods were not waited for, so many are missing."));
  else
    ember_recorder_lose (self, g_steal_pointer (&cause));
}

static gboolean
run (EmberRecorder *self, GError **error)
{
  guint64 n_lost;

  if (self->recipe->process != NULL)
    recorder_aim (self, self->recipe->process);
  if (!ember_recipe_check (self->recipe, error) ||
      !(self->recipe->is_snapshot ? recorder_snapshot : recorder_trace) (self, error))
    return FALSE;

  if (self->sampled_pid == 0 && ember_event_stream_get_tally (self->events)->n_events == 0)
    {
      g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_NOTHING, _ ("Nothing was recorded. %s"),
                   self->loss != NULL ? self->loss->message : _ ("It ended before its first event."));
      return FALSE;
    }

  n_lost = self->events != NULL ? ember_event_stream_get_tally (self->events)->n_lost : 0;
  if (n_lost > 0 && !self->recipe->is_snapshot)
    ember_recorder_warn (
        self,
        ngettext ("The runtime dropped %'llu event. Choose a lighter preset, or a larger buffer.",
                  "The runtime dropped %'llu events. Choose a lighter preset, or a larger buffer.", n_lost),
        (unsigned long long) n_lost);
  return TRUE;
}

gboolean
ember_recorder_run (EmberRecorder *self, GError **error)
{
  self->warnings = g_ptr_array_new_with_free_func (g_free);
  self->progress.reading = NAN;
  if (run (self, error))
    return TRUE;
  if (self->target.process != NULL)
    ember_process_prefix_error (self->target.process, error);
  return FALSE;
}

void
ember_recorder_clear (EmberRecorder *self)
{
  ember_target_clear (&self->target);
  g_clear_pointer (&self->providers, g_array_unref);
  g_clear_pointer (&self->events, ember_event_stream_free);
  g_clear_pointer (&self->warnings, g_ptr_array_unref);
  g_clear_error (&self->loss);
}
