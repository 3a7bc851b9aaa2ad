#include "ember-monitor.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-capture-error.h"
#include "ember-cgroup.h"
#include "ember-proc.h"
#include "ember-providers.h"
#include "ember-runtime-counters.h"
#include "ember-session.h"

#define BUFFER_MEGABYTES 16
/* The runtime sends what it has ten times a second, so one round of counters may come in parts. */
#define GATHERING_TIME (250 * G_TIME_SPAN_MILLISECOND)

static const struct
{
  const char *key;
  EmberGauge gauge;
} io_lines[] = {
  { "rchar:", EMBER_GAUGE_READ },
  { "wchar:", EMBER_GAUGE_WRITTEN },
  { "read_bytes:", EMBER_GAUGE_DISK_READ },
  { "write_bytes:", EMBER_GAUGE_DISK_WRITTEN },
};

/* What the kernel has counted so far. A figure is -1 if it is not known. */
typedef struct
{
  gint64 time;
  gint64 cpu_time;
  gint64 resident_bytes;
  gint64 io[G_N_ELEMENTS (io_lines)];
  EmberCgroupState group;
} Totals;

struct _EmberMonitor
{
  EmberTarget target;
  EmberCgroup *cgroup;
  EmberEventStream *events;
  EmberSession *session; /* nullable */
  EmberRuntimeCounters counters;
  gint64 interval;
  gint64 start;
  Totals totals;
};

void
ember_sleep_until (gint64 until, GCancellable *cancellable)
{
  GPollFD wake;
  gboolean can_wake = g_cancellable_make_pollfd (cancellable, &wake);

  for (gint64 now = g_get_monotonic_time (); now < until && !g_cancellable_is_cancelled (cancellable);
       now = g_get_monotonic_time ())
    g_poll (&wake, can_wake, (int) MIN ((until - now) / G_TIME_SPAN_MILLISECOND + 1, G_MAXINT));
  if (can_wake)
    g_cancellable_release_fd (cancellable);
}

static Totals
read_totals (const EmberMonitor *self)
{
  g_autofree char *io = ember_proc_read (self->target.process->pid, "io");
  Totals totals = { g_get_monotonic_time (), -1, -1, .group = ember_cgroup_read (self->cgroup) };
  EmberProcStat stat;

  if (ember_proc_read_stat (self->target.process->pid, &stat))
    {
      totals.cpu_time = stat.cpu_time;
      totals.resident_bytes = stat.resident_bytes;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (io_lines); i++)
    totals.io[i] = ember_proc_find_number (io, io_lines[i].key);
  return totals;
}

static gboolean
start_session (EmberMonitor *self, guint seconds, GCancellable *cancellable, GError **error)
{
  g_autofree char *spec = ember_runtime_counters_begin (&self->counters, seconds);
  g_autoptr (GArray) providers = ember_providers_new ();

  ember_providers_add (providers, spec, NULL);
  self->events = ember_event_stream_new (NULL, NULL);
  ember_event_stream_watch (self->events, ember_runtime_counters_take, &self->counters);
  self->session = ember_session_start (&self->target, &(EmberSessionOptions){ providers, BUFFER_MEGABYTES },
                                       self->events, cancellable, error);
  return self->session != NULL;
}

EmberMonitor *
ember_monitor_new (EmberProcess *process,
                   guint seconds,
                   gboolean uses_runtime,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (EmberMonitor) self = g_new0 (EmberMonitor, 1);

  self->target.process = ember_process_ref (process);
  self->cgroup = ember_cgroup_new (process->pid);
  self->interval = seconds * G_TIME_SPAN_SECOND;
  if (uses_runtime && !start_session (self, seconds, cancellable, error))
    return NULL;
  self->totals = read_totals (self);
  self->start = self->totals.time;
  return g_steal_pointer (&self);
}

void
ember_monitor_free (EmberMonitor *self)
{
  g_clear_pointer (&self->session, ember_session_free);
  g_clear_pointer (&self->events, ember_event_stream_free);
  ember_cgroup_free (self->cgroup);
  ember_target_clear (&self->target);
  g_free (self);
}

/* Readings keep time with the runtime, so that none repeats or skips a round of its counters. If
 * it falls silent they go on without it. */
static gboolean
await_counters (EmberMonitor *self, GCancellable *cancellable, GError **error)
{
  gint64 until = self->totals.time + self->interval * 3 / 2;

  while (g_get_monotonic_time () < until && !ember_session_is_closed (self->session) &&
         !g_cancellable_is_cancelled (cancellable))
    {
      gint64 heard_at;

      if (!ember_session_read (self->session, MIN (until, g_get_monotonic_time () + EMBER_TICK), cancellable,
                               error))
        return FALSE;

      /* Another tool may have asked for them more often. */
      heard_at = self->counters.heard_at[EMBER_GAUGE_HEAP];
      if (heard_at > self->totals.time + self->interval - G_TIME_SPAN_SECOND * 3 / 4)
        until = MIN (until, heard_at + GATHERING_TIME);
    }
  return TRUE;
}

static double
known (double value)
{
  return value >= 0 ? value : NAN;
}

static double
growth (gint64 before, gint64 after)
{
  return before >= 0 && after >= before ? (double) (after - before) : NAN;
}

static void
compare_totals (const Totals *before, const Totals *after, double *values)
{
  double span = (double) (after->time - before->time);
  double n_periods = growth (before->group.n_periods, after->group.n_periods);

  values[EMBER_GAUGE_CPU] = 100 * growth (before->cpu_time, after->cpu_time) / span;
  values[EMBER_GAUGE_RESIDENT] = known ((double) after->resident_bytes);
  for (gsize i = 0; i < G_N_ELEMENTS (io_lines); i++)
    values[io_lines[i].gauge] = growth (before->io[i], after->io[i]) * G_USEC_PER_SEC / span;
  values[EMBER_GAUGE_THROTTLED] =
      100 * growth (before->group.n_throttled_periods, after->group.n_throttled_periods) /
      fmax (n_periods, 1);
  values[EMBER_GAUGE_CPU_LIMIT] = known (100 * after->group.cpu_limit);
  values[EMBER_GAUGE_MEMORY_LIMIT] = known ((double) after->group.memory_limit);
  values[EMBER_GAUGE_MEMORY_CHARGED] = known ((double) after->group.memory_used);
}

gboolean
ember_monitor_read (EmberMonitor *self, EmberGaugeReading *reading, GCancellable *cancellable, GError **error)
{
  Totals before = self->totals;

  if (self->session == NULL)
    ember_sleep_until (before.time + self->interval, cancellable);
  else if (!await_counters (self, cancellable, error))
    return FALSE;
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  if (!ember_process_is_alive (self->target.process) ||
      (self->session != NULL && ember_session_is_closed (self->session)))
    {
      g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_EXITED, _ ("It has exited."));
      return FALSE;
    }

  self->totals = read_totals (self);
  *reading = ember_reading_blank ();
  reading->time = self->totals.time - self->start;
  reading->span = self->totals.time - before.time;
  compare_totals (&before, &self->totals, reading->values);

  /* The histogram keeps a time of its own, and may be due just after a reading. */
  for (int i = 0; i < EMBER_N_GAUGES; i++)
    if (self->counters.heard_at[i] >
        before.time - (i == EMBER_GAUGE_LATENCY_P50 || i == EMBER_GAUGE_LATENCY_P95 ? GATHERING_TIME : 0))
      reading->values[i] = self->counters.values[i];
  return TRUE;
}

const char *
ember_monitor_get_caveat (const EmberMonitor *self)
{
  return self->counters.caveat != NULL ? _ (self->counters.caveat) : NULL;
}
