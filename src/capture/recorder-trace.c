/* A recording over time: the trigger, the samplers, the runtime's session, and the bounds. */

#include <glib/gi18n.h>
#include <sys/statvfs.h>

#include "ember-capture-error.h"
#include "ember-ipc.h"
#include "ember-monitor.h"
#include "ember-trigger.h"
#include "native/ember-sampler.h"
#include "recorder-steps.h"

#define BUFFER_MEGABYTES 256
/* The names of methods come last, and need room within the bound and on the disk. */
#define NAMES_ROOM 8000000
#define EXIT_TIME (2 * G_TIME_SPAN_SECOND)

typedef struct
{
  EmberRecorder *recorder;
  EmberSampler *sampler; /* nullable, like session */
  EmberSession *session;
  gint64 start;
  guint64 first_room; /* on the disk */
} Tracing;

static void
tracing_clear (Tracing *self)
{
  g_clear_pointer (&self->sampler, ember_sampler_free);
  g_clear_pointer (&self->session, ember_session_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tracing, tracing_clear)

static gboolean
await_trigger (EmberRecorder *self, GError **error)
{
  g_autoptr (EmberMonitor) monitor = NULL;
  EmberGaugeReading reading;
  EmberTrigger trigger;

  if (self->recipe->trigger == NULL)
    return TRUE;
  ember_trigger_parse (&trigger, self->recipe->trigger, NULL);
  monitor = ember_monitor_new (self->target.process, 1, ember_gauges[trigger.gauge].needs_runtime, self->stop,
                               error);
  while (monitor != NULL)
    {
      ember_recorder_report (self, EMBER_PHASE_WAITING);
      if (!ember_monitor_read (monitor, &reading, self->stop, error))
        break;
      if (ember_trigger_feed (&trigger, &reading))
        return TRUE;
      self->progress.elapsed = reading.time;
      self->progress.reading = reading.values[trigger.gauge];
      if (self->recipe->patience > 0 && reading.time >= self->recipe->patience)
        {
          g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_NOTHING,
                       _ ("“%s” did not happen in time, so nothing was recorded."), self->recipe->trigger);
          break;
        }
    }
  return FALSE;
}

static gboolean
aim_at_pid (EmberRecorder *self, int pid, GError **error)
{
  g_autoptr (EmberProcess) process = ember_process_new (pid, error);

  if (process != NULL)
    recorder_aim (self, process);
  return process != NULL;
}

static gboolean
await_runtime (EmberRecorder *self, GError **error)
{
  EmberLaunch *launch = self->target.launch;
  gint64 deadline = ember_ipc_deadline () + self->recipe->duration;
  int pid;

  ember_launch_release (launch);
  while ((pid = ember_launch_serve (launch, EMBER_TICK)) == 0)
    {
      int status = ember_launch_get_status (launch);

      if (g_cancellable_set_error_if_cancelled (self->stop, error))
        return FALSE;
      if (status < 0 && g_get_monotonic_time () < deadline)
        continue;
      if (status >= 0)
        g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_EXITED,
                     _ ("It exited with status %d, and no .NET runtime had answered. It may have failed to "
                        "start, have its diagnostics switched off, or not be a .NET program."),
                     status);
      else
        g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_NOT_ANSWERING,
                             _ ("No .NET runtime answered. It may have its diagnostics switched off, or not "
                                "be a .NET program."));
      return FALSE;
    }
  return aim_at_pid (self, pid, error);
}

static gboolean
launch (EmberRecorder *self, GError **error)
{
  const EmberRecipe *recipe = self->recipe;
  EmberLaunch *program = ember_launch_new (recipe->command, recipe->folder, recipe->is_quiet, error);

  self->target.launch = program;
  if (program == NULL || !aim_at_pid (self, ember_launch_get_pid (program), error))
    return FALSE;
  return (!ember_launch_looks_managed (program) && ember_recipe_tries_perf (recipe)) ||
         await_runtime (self, error);
}

static gboolean
has_runtime (const EmberRecorder *self)
{
  return self->target.launch != NULL ? ember_launch_serve (self->target.launch, 0) != 0
                                     : self->target.process->runtime != NULL;
}

static gboolean
fall_back (Tracing *self, EmberSamplerOptions options, const GError *refusal, GError **error)
{
  EmberRecorder *recorder = self->recorder;
  g_autofree char *warning = ember_sampler_dup_refusal (refusal);

  if (!g_error_matches (refusal, EMBER_SAMPLER_ERROR, EMBER_SAMPLER_ERROR_REFUSED) ||
      recorder->recipe->sampling == EMBER_SAMPLING_PERF ||
      !(has_runtime (recorder) || (recorder->target.launch != NULL && await_runtime (recorder, NULL))))
    {
      g_propagate_error (error, g_error_copy (refusal));
      return FALSE;
    }
  ember_recorder_warn (recorder, "%s", warning);
  options.pid = recorder->target.process->pid;
  options.uses_perf = FALSE;
  options.was_refused = TRUE;
  self->sampler = ember_sampler_start (&options, error);
  return self->sampler != NULL;
}

static gboolean
start_sampler (Tracing *self, GError **error)
{
  EmberRecorder *recorder = self->recorder;
  EmberSamplerOptions options = { .pid = recorder->target.process->pid,
                                  .uses_perf = ember_recipe_tries_perf (recorder->recipe),
                                  .is_managed = has_runtime (recorder),
                                  .folder = recorder->folder };
  g_autoptr (GError) cause = NULL;

  if (!ember_recipe_wants_samples (recorder->recipe))
    return TRUE;
  recorder->sampler = ember_sampling_ids[EMBER_SAMPLING_RUNTIME];
  if (recorder->recipe->is_plain || options.pid == 0)
    return TRUE;

  self->sampler = ember_sampler_start (&options, &cause);
  if (self->sampler == NULL)
    return fall_back (self, options, cause, error);
  if (options.uses_perf)
    {
      recorder->sampler = ember_sampling_ids[EMBER_SAMPLING_PERF];
      recorder->sampled_pid = options.pid;
    }
  return TRUE;
}

/* .NET 8 gives the URLs of outgoing calls with their queries, which hold parameters and keys. */
static void
mask_queries (const EmberEventKind *kind, guint8 *payload, gsize size, gpointer user_data)
{
  EmberReader reader = ember_reader (payload, size);
  gboolean is_start = g_str_equal (kind->name, "RequestStart");
  gboolean is_query = FALSE;
  EmberReader url;

  if (!(is_start || g_str_equal (kind->name, "Redirect")) ||
      !g_str_equal (kind->provider, EMBER_PROVIDER_HTTP))
    return;
  if (is_start)
    {
      ember_reader_skip_utf16 (&reader); /* scheme, host and port */
      ember_reader_skip_utf16 (&reader);
      ember_reader_u32 (&reader);
    }
  for (url = ember_reader_skip_utf16 (&reader); url.remaining > 0;)
    {
      guint8 *unit = payload + (url.position - payload);
      gboolean is_mark = ember_reader_u16 (&url) == '?';

      if (is_query)
        {
          unit[0] = '*';
          unit[1] = 0;
        }
      is_query |= is_mark;
    }
}

static gboolean
resume (EmberRecorder *self, GError **error)
{
  g_autoptr (GSocket) connection = ember_target_connect (&self->target, self->abandon, error);
  g_autoptr (GBytes) reply = NULL;

  if (g_str_equal (self->target.process->name, "dotnet"))
    ember_recorder_warn (self, _ ("This is a recording of the .NET SDK, and not of a program that it starts. "
                                  "Build the program, and launch it directly: dotnet App.dll"));

  /* A runtime that finds the connection closed drops the command unread, so the reply is waited for. */
  if (connection != NULL)
    reply = ember_ipc_call (connection, EMBER_IPC_RESUME_RUNTIME, NULL, ember_ipc_deadline (), self->abandon,
                            error);
  return reply != NULL;
}

static gboolean
start_session (Tracing *self, GError **error)
{
  EmberRecorder *recorder = self->recorder;
  const EmberRecipe *recipe = recorder->recipe;

  recorder->providers = ember_providers_new ();
  if (recorder->sampler != NULL && recorder->sampled_pid == 0)
    ember_providers_add (recorder->providers, EMBER_PROVIDER_SAMPLER, NULL);
  if (recipe->preset != NULL)
    ember_providers_add (recorder->providers, recipe->preset->spec, NULL);
  if (recipe->providers != NULL)
    ember_providers_add (recorder->providers, recipe->providers, NULL);

  self->session =
      recorder_start_session (recorder, (EmberSessionOptions){ .buffer_megabytes = BUFFER_MEGABYTES },
                              recipe->preset != NULL ? mask_queries : NULL, NULL, error);
  return self->session != NULL && (recorder->target.launch == NULL || resume (recorder, error));
}

/* A script, or a program in a single file, shows only by connecting that it has a runtime. */
static gboolean
advance (Tracing *self, gint64 until, GError **error)
{
  EmberRecorder *recorder = self->recorder;
  int pid;

  if (self->session != NULL)
    return ember_session_read (self->session, until, recorder->stop, error);
  if (recorder->target.launch == NULL)
    {
      ember_sleep_until (until, recorder->stop);
      return TRUE;
    }
  pid = ember_launch_serve (recorder->target.launch, MAX (until - g_get_monotonic_time (), 0));
  return pid == 0 || (aim_at_pid (recorder, pid, error) && start_session (self, error));
}

static guint64
measure_room (const char *folder)
{
  struct statvfs status;

  return statvfs (folder, &status) == 0 && status.f_blocks > 0 ? (guint64) status.f_bavail * status.f_frsize
                                                               : G_MAXUINT64;
}

static EmberEnding
find_ending (const Tracing *self)
{
  const EmberRecorder *recorder = self->recorder;
  const EmberRecipe *recipe = recorder->recipe;
  guint64 size = recorder->progress.size +
                 (recorder->events != NULL ? ember_event_stream_get_tally (recorder->events)->size : 0);

  if (self->session != NULL ? ember_session_is_closed (self->session)
                            : !ember_process_is_alive (recorder->target.process))
    return EMBER_ENDING_EXIT;
  if (g_cancellable_is_cancelled (recorder->stop))
    return EMBER_ENDING_STOP;
  if (recorder->progress.elapsed >= recipe->duration)
    return EMBER_ENDING_DURATION;
  if (size + MIN (NAMES_ROOM, recipe->max_size / 2) >= recipe->max_size)
    return EMBER_ENDING_SIZE;
  /* An .ember file is made while its parts still exist. */
  if (measure_room (recorder->folder) <
      MIN (2 * (guint64) NAMES_ROOM, self->first_room / 4 * 3) + (recipe->is_plain ? 0 : size))
    return EMBER_ENDING_DISK;
  return EMBER_ENDING_NONE;
}

static void
follow (Tracing *self)
{
  EmberRecorder *recorder = self->recorder;

  self->start = g_get_monotonic_time ();
  self->first_room = measure_room (recorder->folder);
  recorder->progress.elapsed = 0;
  while (recorder->ending == EMBER_ENDING_NONE)
    {
      gint64 until = MIN (g_get_monotonic_time () + EMBER_TICK, self->start + recorder->recipe->duration);
      gboolean has_advanced;

      ember_recorder_report (recorder, EMBER_PHASE_RECORDING);
      has_advanced = advance (self, until, &recorder->loss);
      recorder->progress.elapsed = g_get_monotonic_time () - self->start;
      if (self->sampler != NULL)
        ember_sampler_get_progress (self->sampler, &recorder->progress.size, &recorder->progress.n_lost);
      recorder->ending = has_advanced ? find_ending (self) : EMBER_ENDING_FAILURE;
    }
}

/* The runtime accepts any name. */
static void
warn_of_silent_providers (EmberRecorder *self)
{
  g_autoptr (GArray) providers = ember_providers_new ();

  if (self->recipe->providers != NULL)
    ember_providers_add (providers, self->recipe->providers, NULL);
  for (guint i = 0; i < providers->len; i++)
    {
      const char *name = g_array_index (providers, EmberProvider, i).name;

      if (self->events == NULL || !ember_event_stream_has_heard (self->events, name))
        ember_recorder_warn (
            self, _ ("The provider “%s” sent no events. Check its name, keywords and level."), name);
    }
}

static void
warn_of_exit (EmberRecorder *self)
{
  EmberLaunch *program = self->target.launch;
  gint64 deadline = g_get_monotonic_time () + EXIT_TIME;

  if (program == NULL)
    {
      ember_recorder_warn (self, _ ("The process exited, which ended the recording."));
      return;
    }
  while (ember_launch_get_status (program) < 0 && g_get_monotonic_time () < deadline)
    ember_launch_serve (program, EMBER_TICK / 10);
  if (ember_launch_get_status (program) > 0)
    ember_recorder_warn (self, _ ("The program exited with status %d."), ember_launch_get_status (program));
}

static void
finish (Tracing *self)
{
  EmberRecorder *recorder = self->recorder;
  g_autofree char *limit = g_format_size (recorder->recipe->max_size);
  GError *cause = NULL;

  if (recorder->ending == EMBER_ENDING_SIZE)
    ember_recorder_warn (recorder, _ ("The recording ended early, at its size limit of %s."), limit);
  else if (recorder->ending == EMBER_ENDING_DISK)
    ember_recorder_warn (recorder, _ ("The recording ended early, because the disk is almost full."));

  /* The sampler goes first, or it would see the runtime list its methods. */
  if (self->sampler != NULL && !ember_sampler_stop (self->sampler, &cause))
    ember_recorder_lose (recorder, cause);
  if (recorder->ending == EMBER_ENDING_FAILURE)
    return;
  if (recorder->ending == EMBER_ENDING_EXIT)
    warn_of_exit (recorder);
  if (self->session != NULL)
    recorder_stop_session (recorder, self->session);
  warn_of_silent_providers (recorder);
}

gboolean
recorder_trace (EmberRecorder *self, GError **error)
{
  g_auto (Tracing) tracing = { self };

  if (!(self->recipe->command != NULL ? launch (self, error) : await_trigger (self, error)) ||
      !start_sampler (&tracing, error) || (has_runtime (self) && !start_session (&tracing, error)))
    return FALSE;
  if (self->target.launch != NULL)
    ember_launch_release (self->target.launch);
  follow (&tracing);
  finish (&tracing);
  return TRUE;
}
