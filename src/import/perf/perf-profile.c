#include "perf-profile.h"

#include "ember-error.h"
#include "ember-id-map.h"

/* Emberline's recorder samples blocked threads under this name. */
#define WAIT_STACKS "wait-stacks"
#define PERIOD_LIMIT (G_GINT64_CONSTANT (1) << 40)
#define SUM_LIMIT (G_GINT64_CONSTANT (1) << 62)

typedef struct
{
  char *name;
  PerfEventKind kind;
  gboolean excludes_kernel;
  guint32 type; /* of its raw events, once it has one */
  GArray *samples;
  gboolean is_sorted;
  gint64 sum;
} Event;

typedef struct
{
  guint32 pid;
  guint32 tid;
  const char *name;
  guint32 thread;   /* 0 until it is seen to do anything */
  gint64 n_samples; /* of the whole process, in its first task */
} Task;

struct _PerfProfile
{
  EmberIndexWriter *writer;
  const PerfImportHooks *hooks;
  NativeFunctions *functions;
  NativeSchedule *schedule;
  GArray *events;
  GArray *tasks;
  EmberIdMap tasks_by_tid; /* positions, plus 1 */
  GStringChunk *names;
  guint32 cpu_event;
  guint64 origin;
  gint64 end;
  gboolean has_samples;
};

static void
event_clear (gpointer data)
{
  Event *event = data;

  g_free (event->name);
  g_clear_pointer (&event->samples, g_array_unref);
}

PerfProfile *
perf_profile_new (EmberIndexWriter *writer, const PerfImportHooks *hooks)
{
  PerfProfile *self = g_new0 (PerfProfile, 1);

  self->writer = writer;
  self->hooks = hooks;
  self->functions = native_functions_new (writer);
  self->schedule = hooks->schedule != NULL ? hooks->schedule : native_schedule_new (writer);
  self->events = g_array_new (FALSE, FALSE, sizeof (Event));
  g_array_set_clear_func (self->events, event_clear);
  self->tasks = g_array_new (FALSE, FALSE, sizeof (Task));
  self->names = g_string_chunk_new (1 << 10);
  self->origin = hooks->origin;
  return self;
}

void
perf_profile_free (PerfProfile *self)
{
  if (self->hooks->schedule == NULL)
    native_schedule_free (self->schedule);
  native_functions_free (self->functions);
  g_array_unref (self->events);
  g_array_unref (self->tasks);
  ember_id_map_clear (&self->tasks_by_tid);
  g_string_chunk_free (self->names);
  g_free (self);
}

NativeFunctions *
perf_profile_get_functions (PerfProfile *self)
{
  return self->functions;
}

guint64
perf_profile_get_origin (const PerfProfile *self)
{
  return self->origin;
}

gint64
perf_profile_time (const PerfProfile *self, guint64 clock)
{
  return self->origin != 0 && clock > self->origin
             ? (gint64) MIN (clock - self->origin, (guint64) EMBER_TIME_LIMIT)
             : 0;
}

static gint64
advance (PerfProfile *self, guint64 clock)
{
  gint64 time = perf_profile_time (self, clock);

  if (self->origin == 0)
    self->origin = clock;

  self->end = MAX (self->end, time);
  return time;
}

/* Returns: (transfer none): valid until the next call. */
static Task *
get_task (PerfProfile *self, guint32 pid, guint32 tid)
{
  guint32 *position = ember_id_map_slot (&self->tasks_by_tid, tid);

  if (*position == 0)
    *position = g_array_append_vals (self->tasks, &(Task){ pid, tid, "" }, 1)->len;
  return &g_array_index (self->tasks, Task, *position - 1);
}

static guint32
get_thread (PerfProfile *self, PerfMoment moment)
{
  Task *task = get_task (self, moment.pid, moment.tid);

  if (task->thread == 0)
    task->thread = ember_index_writer_intern_thread (self->writer, (gint32) moment.tid);
  return task->thread;
}

guint32
perf_profile_add_event (PerfProfile *self, const char *name, PerfEventKind kind, gboolean excludes_kernel)
{
  Event event = { g_utf8_make_valid (name, -1),
                  kind,
                  excludes_kernel,
                  0,
                  g_array_new (FALSE, FALSE, sizeof (EmberSample)),
                  TRUE };

  g_array_append_val (self->events, event);
  if (kind == PERF_KIND_CLOCK && self->cpu_event == 0)
    self->cpu_event = self->events->len;
  return self->events->len;
}

static void
add_raw_event (PerfProfile *self, Event *event, const EmberSample *sample)
{
  guint64 period = GUINT64_TO_LE (sample->weight);

  if (event->type == 0)
    event->type = ember_index_writer_add_event_type (self->writer, "perf", event->name, "u64:Period");
  ember_index_writer_add_event (self->writer,
                                &(EmberEvent){ self->end, event->type, sample->thread, sample->stack,
                                               sizeof period, (const guint8 *) &period });
}

void
perf_profile_add_sample (PerfProfile *self, guint32 number, PerfMoment moment, guint64 period, guint32 stack)
{
  Event *event = &g_array_index (self->events, Event, number - 1);
  EmberSample sample = { 0, (gint64) MIN (period, (guint64) MIN (PERIOD_LIMIT, SUM_LIMIT - event->sum)),
                         stack, get_thread (self, moment) };

  /* A sample of a clock stands for the time before it. */
  if (self->origin == 0 && event->kind == PERF_KIND_CLOCK && moment.clock > period)
    self->origin = moment.clock - period;
  sample.time = advance (self, moment.clock);
  self->has_samples = TRUE;
  if (event->kind == PERF_KIND_SWITCH)
    native_schedule_wait_stack (self->schedule, sample.thread, sample.time, stack);
  if (g_str_equal (event->name, WAIT_STACKS))
    return;

  if (number == self->cpu_event)
    native_schedule_sample (self->schedule, &sample);
  event->is_sorted &= sample.time == self->end;
  event->sum += sample.weight;
  g_array_append_val (event->samples, sample);
  get_task (self, moment.pid, moment.pid)->n_samples++;
  if (self->hooks->origin == 0)
    add_raw_event (self, event, &sample);
}

void
perf_profile_name_task (PerfProfile *self, PerfMoment moment, const char *name)
{
  Task *task = get_task (self, moment.pid, moment.tid);

  if (!g_str_equal (task->name, name))
    task->name = g_string_chunk_insert_const (self->names, name);
}

void
perf_profile_fork_task (PerfProfile *self, PerfMoment child, guint32 parent_tid)
{
  guint32 parent = ember_id_map_lookup (&self->tasks_by_tid, parent_tid);

  if (parent != 0)
    perf_profile_name_task (self, child, g_array_index (self->tasks, Task, parent - 1).name);
}

void
perf_profile_switch_task (PerfProfile *self, PerfMoment moment, NativeSwitch kind)
{
  /* The kernel's idle task, and one that has already lost its id, are no threads. */
  if ((gint32) moment.tid > 0)
    native_schedule_switch (self->schedule, get_thread (self, moment), advance (self, moment.clock), kind);
}

void
perf_profile_end_task (PerfProfile *self, PerfMoment moment)
{
  guint32 thread = get_task (self, moment.pid, moment.tid)->thread;

  if (thread != 0)
    native_schedule_exit (self->schedule, thread, advance (self, moment.clock));
}

/* Returns: (transfer full): "cycles" for "cycles:ppp" and for "cycles/period=1000/u". */
static char *
without_modifiers (const char *name)
{
  const char *colon = strrchr (name, ':');
  const char *slash = strchr (name, '/');

  if (slash != NULL && slash > name && slash[1 + strcspn (slash + 1, "=/,")] == '=' &&
      strstr (slash, "event=") == NULL)
    return g_strndup (name, slash - name);
  if (colon != NULL && colon > name && colon[1 + strspn (colon + 1, "ukhpPGHISDWe")] == '\0')
    return g_strndup (name, colon - name);
  return g_strdup (name);
}

/* Returns: (transfer full): the shortest name that no other event has. */
static char *
name_metric (const PerfProfile *self, guint32 number)
{
  const char *name = g_array_index (self->events, Event, number - 1).name;
  g_autofree char *plain = without_modifiers (name);
  gboolean is_ambiguous = g_str_equal (plain, "cpu");

  if (number == self->cpu_event)
    return g_strdup ("cpu");
  for (guint32 other = 1; other <= self->events->len; other++)
    {
      const char *other_name = g_array_index (self->events, Event, other - 1).name;
      g_autofree char *other_plain = without_modifiers (other_name);

      if (other < number && g_str_equal (other_name, name))
        return g_strdup_printf ("%s#%u", name, number);
      is_ambiguous |= other != number && g_str_equal (other_plain, plain);
    }
  return g_strdup (is_ambiguous ? name : plain);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const EmberSample *first = a;
  const EmberSample *second = b;

  return (first->time > second->time) - (first->time < second->time);
}

static void
write_metric (PerfProfile *self, guint32 number)
{
  Event *event = &g_array_index (self->events, Event, number - 1);
  g_autoptr (GArray) samples = g_steal_pointer (&event->samples);
  g_autofree char *name = name_metric (self, number);
  guint32 metric = ember_index_writer_add_metric (
      self->writer, name, event->kind == PERF_KIND_CLOCK ? EMBER_UNIT_TIME : EMBER_UNIT_COUNT);

  if (!event->is_sorted)
    g_array_sort (samples, compare_times);
  for (guint i = 0; i < samples->len; i++)
    ember_index_writer_add_sample (self->writer, metric, &g_array_index (samples, EmberSample, i));
}

/* The trace is of the process that has the most samples, and of whatever ran beside it. */
static void
write_tasks (PerfProfile *self, const char *entry_module)
{
  EmberFacts *facts = ember_index_writer_get_facts (self->writer);
  const Task *busiest = &(Task){ .name = "" };
  g_autofree char *process_name = NULL;

  for (guint i = 0; i < self->tasks->len; i++)
    if (g_array_index (self->tasks, Task, i).n_samples > busiest->n_samples)
      busiest = &g_array_index (self->tasks, Task, i);
  if (facts->pid == 0)
    facts->pid = (gint32) busiest->pid;
  process_name = g_utf8_make_valid (entry_module[0] != '\0' ? entry_module : busiest->name, -1);
  if (facts->process_name == NULL || facts->process_name[0] == '\0')
    facts->process_name = ember_index_writer_keep (self->writer, process_name);

  for (guint i = 0; i < self->tasks->len; i++)
    {
      const Task *task = &g_array_index (self->tasks, Task, i);
      g_autofree char *name = g_utf8_make_valid (task->name, -1);

      if (task->thread != 0 && name[0] != '\0')
        ember_index_writer_name_thread (self->writer, task->thread, name, task->tid == facts->pid);
    }
}

static gboolean
note_stop (PerfProfile *self, const GError *cause, guint64 offset)
{
  gboolean is_truncated = g_error_matches (cause, EMBER_ERROR, EMBER_ERROR_TRUNCATED);

  if (!self->has_samples || !(is_truncated || g_error_matches (cause, EMBER_ERROR, EMBER_ERROR_DAMAGED)))
    return FALSE;
  ember_index_writer_get_facts (self->writer)
      ->flaws[is_truncated ? EMBER_FLAW_TRUNCATED : EMBER_FLAW_DAMAGED] = (gint64) MAX (offset, 1);
  return TRUE;
}

gboolean
perf_profile_finish (PerfProfile *self, const GError *cause, guint64 offset, GError **error)
{
  EmberFacts *facts = ember_index_writer_get_facts (self->writer);
  gboolean excludes_kernel =
      self->cpu_event != 0 && g_array_index (self->events, Event, self->cpu_event - 1).excludes_kernel;

  /* A recording that shares an index may well be empty. */
  self->has_samples |= self->hooks->origin != 0;
  if (cause != NULL && !note_stop (self, cause, offset))
    {
      g_propagate_error (error, g_error_copy (cause));
      return FALSE;
    }

  write_tasks (self, native_functions_finish (self->functions));
  /* The first metric is the default. */
  if (self->cpu_event != 0)
    write_metric (self, self->cpu_event);
  for (guint32 number = 1; number <= self->events->len; number++)
    if (number != self->cpu_event)
      write_metric (self, number);

  facts->end = MAX (facts->end, self->end);
  facts->duration = MAX (facts->duration, self->end);
  if (self->hooks->origin == 0)
    {
      facts->is_untimed = self->origin == 0 && self->has_samples;
      facts->is_foreign = TRUE;
    }
  if (self->hooks->excludes_kernel != NULL)
    *self->hooks->excludes_kernel = excludes_kernel;
  if (self->hooks->schedule == NULL)
    native_schedule_finish (self->schedule, self->end, excludes_kernel);
  return TRUE;
}
