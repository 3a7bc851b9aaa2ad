#include "recording/ember-watch.h"

#include <math.h>

#include "ember-monitor.h"
#include "findings/ember-diagnosis.h"
#include "recording/ember-recording-file.h"

#define READINGS_TO_DIAGNOSE 10

struct _EmberWatch
{
  GObject parent_instance;
  EmberProcess *process;
  guint seconds;
  GCancellable *stop;
  GDateTime *start;
  GArray *history;
  const char *caveat;
  GError *error;
  guint n_processors;
  EmberCgroupState limits;
};

/* From the thread. The last one has an error. */
typedef struct
{
  EmberWatch *watch;
  EmberGaugeReading reading;
  const char *caveat;
  GError *error;
} Message;

/* What the runtime calls the gauges that findings are made from. */
static const struct
{
  EmberGauge gauge;
  const char *name;
  double factor;
} signals[] = {
  { EMBER_GAUGE_CPU, "dotnet.process.cpu.time", 0.01 },
  { EMBER_GAUGE_GC_TIME, "dotnet.gc.pause.time", 0.01 },
  { EMBER_GAUGE_ALLOCATION, "alloc-rate", 1 },
  { EMBER_GAUGE_CONTENTION, "monitor-lock-contention-count", 1 },
  { EMBER_GAUGE_EXCEPTIONS, "exception-count", 1 },
  { EMBER_GAUGE_POOL_THREADS, "threadpool-thread-count", 1 },
  { EMBER_GAUGE_POOL_QUEUE, "threadpool-queue-length", 1 },
  { EMBER_GAUGE_THROTTLED, "cpu-throttled", 1 },
};

static guint read_signal;
static guint ended_signal;

G_DEFINE_FINAL_TYPE (EmberWatch, ember_watch, G_TYPE_OBJECT)

static gboolean
receive (gpointer user_data)
{
  g_autofree Message *message = user_data;
  EmberWatch *self = message->watch;

  if (message->error != NULL)
    {
      self->error = message->error;
      if (g_cancellable_is_cancelled (self->stop))
        g_clear_error (&self->error);
      g_signal_emit (self, ended_signal, 0);
      g_object_unref (self);
    }
  else if (!g_cancellable_is_cancelled (self->stop))
    {
      self->caveat = message->caveat;
      ember_history_add (self->history, &message->reading);
      g_signal_emit (self, read_signal, 0);
    }
  return G_SOURCE_REMOVE;
}

static gpointer
watch (gpointer user_data)
{
  EmberWatch *self = user_data;
  Message message = { self };
  g_autoptr (EmberMonitor) monitor = ember_monitor_new (
      self->process, self->seconds, self->process->runtime != NULL, self->stop, &message.error);

  while (monitor != NULL && ember_monitor_read (monitor, &message.reading, self->stop, &message.error))
    {
      message.caveat = ember_monitor_get_caveat (monitor);
      g_idle_add (receive, g_memdup2 (&message, sizeof message));
    }
  g_clear_pointer (&monitor, ember_monitor_free);
  g_idle_add (receive, g_memdup2 (&message, sizeof message));
  return NULL;
}

EmberWatch *
ember_watch_start (EmberProcess *process, guint seconds)
{
  EmberWatch *self = g_object_new (EMBER_TYPE_WATCH, NULL);
  g_autoptr (EmberCgroup) cgroup = ember_cgroup_new (process->pid);

  self->process = ember_process_ref (process);
  self->seconds = seconds;
  self->n_processors = ember_process_count_processors (process);
  self->limits = ember_cgroup_read (cgroup);
  g_thread_unref (g_thread_new ("watch", watch, g_object_ref (self)));
  return self;
}

void
ember_watch_stop (EmberWatch *self)
{
  g_cancellable_cancel (self->stop);
}

EmberProcess *
ember_watch_get_process (EmberWatch *self)
{
  return self->process;
}

GDateTime *
ember_watch_get_start (EmberWatch *self)
{
  return self->start;
}

const GArray *
ember_watch_get_history (EmberWatch *self)
{
  return self->history;
}

const char *
ember_watch_get_caveat (EmberWatch *self)
{
  return self->caveat;
}

const GError *
ember_watch_get_error (EmberWatch *self)
{
  return self->error;
}

GBytes *
ember_watch_export (EmberWatch *self, const char *file_name)
{
  g_autofree char *lower = g_ascii_strdown (file_name, -1);
  g_autoptr (GStrvBuilder) builder = ember_describe_process (self->process, self->n_processors, self->limits);
  g_auto (GStrv) context = g_strv_builder_end (builder);

  return g_str_has_suffix (lower, ".csv") ? ember_history_to_csv (self->history, self->start)
                                          : ember_history_to_trace (self->history, self->start, self->process,
                                                                    (const char *const *) context);
}

GPtrArray *
ember_watch_diagnose (EmberWatch *self)
{
  g_autoptr (GPtrArray) series = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  EmberCounter counters[G_N_ELEMENTS (signals)];
  EmberRange range = { G_MAXINT64, 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (signals); i++)
    {
      counters[i] = (EmberCounter){ signals[i].name, signals[i].name, "", "",
                                    .points = g_array_new (FALSE, FALSE, sizeof (EmberPoint)) };
      g_ptr_array_add (series, counters[i].points);
      for (guint j = self->history->len - MIN (self->history->len, READINGS_TO_DIAGNOSE);
           j < self->history->len; j++)
        {
          const EmberGaugeReading *reading = &g_array_index (self->history, EmberGaugeReading, j);
          EmberPoint point = { .time = reading->time * EMBER_MICROSECOND,
                               .value = reading->values[signals[i].gauge] * signals[i].factor };

          range = (EmberRange){ MIN (range.from, point.time), point.time + 1 };
          if (!isnan (point.value))
            g_array_append_val (counters[i].points, point);
        }
    }
  range.from = MIN (range.from, range.to);
  return ember_diagnose_counters (counters, G_N_ELEMENTS (counters), range, self->n_processors);
}

static void
ember_watch_finalize (GObject *object)
{
  EmberWatch *self = EMBER_WATCH (object);

  ember_process_unref (self->process);
  g_object_unref (self->stop);
  g_date_time_unref (self->start);
  g_array_unref (self->history);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (ember_watch_parent_class)->finalize (object);
}

static void
ember_watch_class_init (EmberWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_watch_finalize;
  read_signal =
      g_signal_new ("read", EMBER_TYPE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  ended_signal =
      g_signal_new ("ended", EMBER_TYPE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_watch_init (EmberWatch *self)
{
  self->stop = g_cancellable_new ();
  self->start = g_date_time_new_now_local ();
  self->history = g_array_new (FALSE, FALSE, sizeof (EmberGaugeReading));
}
