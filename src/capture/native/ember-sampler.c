#include "ember-sampler.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

#include "sampler-events.h"
#include "sampler-mappings.h"
#include "sampler-proc.h"
#include "sampler-watch.h"

#define MEAN_PAUSE_US 10000
/* Looking at a process of many threads may take one part in this many of a processor. */
#define LOOKING_SHARE 25

struct _EmberSampler
{
  SamplerFile *file; /* nullable, like events */
  SamplerEvents *events;
  SamplerWatch *watch;
  GThread *thread;
  int is_stopping;

  GMutex lock;
  guint64 size;
  guint64 n_lost;
};

G_DEFINE_QUARK (ember_sampler_error, ember_sampler_error)

static void
on_record (struct perf_event_header *record, gpointer user_data)
{
  EmberSampler *self = user_data;

  if (record->type == PERF_RECORD_FORK)
    sampler_watch_add_process (self->watch, (GPid) * (const guint32 *) (record + 1));
  sampler_file_add_record (self->file, record);
}

static void
drain (EmberSampler *self)
{
  if (self->events != NULL)
    {
      sampler_events_drain (self->events, on_record, self);
      sampler_file_end_round (self->file);
    }

  g_mutex_lock (&self->lock);
  self->size =
      sampler_watch_get_size (self->watch) + (self->file != NULL ? sampler_file_get_size (self->file) : 0);
  self->n_lost = self->events != NULL ? sampler_events_count_lost (self->events) : 0;
  g_mutex_unlock (&self->lock);
}

/* Returns: when to look again. The pause varies, so that it cannot keep step with a timer. */
static gint64
look (EmberSampler *self)
{
  guint64 spent = sampler_read_clock (CLOCK_THREAD_CPUTIME_ID);

  sampler_watch_look (self->watch);
  spent = sampler_read_clock (CLOCK_THREAD_CPUTIME_ID) - spent;
  return g_get_monotonic_time () + (gint64) (MAX (MEAN_PAUSE_US, (double) spent / 1000 * LOOKING_SHARE) *
                                             g_random_double_range (0.5, 1.5));
}

static gpointer
run (gpointer data)
{
  EmberSampler *self = data;
  gint64 next_look = 0;

  while (!g_atomic_int_get (&self->is_stopping))
    {
      gint64 pause;

      if (g_get_monotonic_time () >= next_look)
        next_look = look (self);
      drain (self);
      pause = CLAMP (next_look - g_get_monotonic_time (), 0, (gint64) 2 * MEAN_PAUSE_US);
      if (self->events != NULL)
        sampler_events_wait (self->events, pause);
      else
        g_usleep (pause);
    }
  return NULL;
}

/* Each thread takes a descriptor for each processor. */
static void
raise_descriptor_limit (void)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static gboolean
start_perf (EmberSampler *self, const EmberSamplerOptions *options, guint64 start, GError **error)
{
  g_autofree char *path = g_build_filename (options->folder, EMBER_SAMPLER_PERF_FILE, NULL);
  const struct perf_event_attr *attributes;

  self->events = sampler_events_open (options, error);
  if (self->events == NULL)
    return FALSE;
  attributes = sampler_events_get_attributes (self->events);
  self->file = sampler_file_create (path, attributes, error);
  if (self->file == NULL)
    return FALSE;

  if (!attributes->exclude_kernel)
    sampler_describe_kernel (self->file, start);
  /* The events are on by now, so whatever this misses the kernel reports. */
  if (!options->awaits_exec)
    {
      sampler_events_enable (self->events);
      sampler_describe_process (self->file, options->pid, start);
    }
  return TRUE;
}

EmberSampler *
ember_sampler_start (const EmberSamplerOptions *options, GError **error)
{
  g_autoptr (EmberSampler) self = g_new0 (EmberSampler, 1);
  guint64 start = sampler_read_clock (CLOCK_MONOTONIC);

  g_mutex_init (&self->lock);
  raise_descriptor_limit ();
  if (options->uses_perf && !start_perf (self, options, start, error))
    return NULL;
  self->watch = sampler_watch_new (options, start, self->file, error);
  if (self->watch == NULL)
    return NULL;
  self->thread = g_thread_new ("sampler", run, self);
  return g_steal_pointer (&self);
}

void
ember_sampler_get_progress (EmberSampler *self, guint64 *size, guint64 *n_lost)
{
  g_mutex_lock (&self->lock);
  *size = self->size;
  *n_lost = self->n_lost;
  g_mutex_unlock (&self->lock);
}

static void
join (EmberSampler *self)
{
  g_atomic_int_set (&self->is_stopping, TRUE);
  g_clear_pointer (&self->thread, g_thread_join);
}

gboolean
ember_sampler_stop (EmberSampler *self, GError **error)
{
  join (self);
  if (self->events != NULL)
    sampler_events_disable (self->events);
  if (!sampler_watch_finish (self->watch, error))
    return FALSE;
  drain (self);
  return self->file == NULL || sampler_file_finish (self->file, error);
}

void
ember_sampler_free (EmberSampler *self)
{
  join (self);
  g_clear_pointer (&self->watch, sampler_watch_free);
  g_clear_pointer (&self->events, sampler_events_free);
  g_clear_pointer (&self->file, sampler_file_free);
  g_mutex_clear (&self->lock);
  g_free (self);
}

char *
ember_sampler_dup_refusal (const GError *refusal)
{
  /* Translators: %s says why the kernel refused, and how to allow it. */
  return g_strdup_printf (
      _ ("Using the runtime’s sampler, which stops only at safe points, sees no native code "
         "and measures no CPU time. %s"),
      refusal->message);
}
