#include "native-schedule.h"

/* How far to look for a like wait that was seen, in waits, and how unlike its length may be. */
#define BORROWING_REACH 8
#define BORROWING_RATIO 3

/* The leaves that are no call. The reasons for blocking come first. */
enum
{
  LEAF_PREEMPTED = NATIVE_N_REASONS,
  LEAF_KERNEL,
  LEAF_UNSAMPLED,
  LEAF_IDLE_MANAGED,
  N_LEAVES
};

typedef struct
{
  gint64 time;
  NativeSwitch kind;
} Switch;

typedef struct
{
  gint64 time;
  guint32 stack;
  guint32 weight;
} Sighting;

/* An interval off the processor in which /proc was read. */
typedef struct
{
  gint64 end;
  gint64 length;
  const NativeWait *wait;
  guint32 stack;
} Explained;

typedef struct
{
  GArray *switches; /* NULL until there is anything to say of the thread */
  GArray *samples;  /* of Sighting */
  GArray *stacks;   /* of Sighting, while blocked */
  GArray *waits;
  gint64 exit; /* or 0 */
} Thread;

struct _NativeSchedule
{
  EmberIndexWriter *writer;
  GArray *threads;
  gboolean has_switches;
  gboolean is_managed;
  guint32 leaves[N_LEAVES]; /* frames, once used */

  /* While finishing. */
  gint64 end;
  guint unsampled_leaf;
  GArray *pieces; /* of EmberSample */
};

/* One thread's way through its switches. */
typedef struct
{
  NativeSchedule *schedule;
  guint32 id;
  const Thread *thread;
  GArray *explained;
  guint next_sample;
  guint32 last_stack;
  GArray *slices; /* of EmberSample: time on a processor that awaits the next sample */
  gint64 credit;  /* what the samples so far stand for, less the time that they were given */
} Walk;

static void
thread_clear (gpointer data)
{
  Thread *thread = data;

  g_clear_pointer (&thread->switches, g_array_unref);
  g_clear_pointer (&thread->samples, g_array_unref);
  g_clear_pointer (&thread->stacks, g_array_unref);
  g_clear_pointer (&thread->waits, g_array_unref);
}

NativeSchedule *
native_schedule_new (EmberIndexWriter *writer)
{
  NativeSchedule *self = g_new0 (NativeSchedule, 1);

  self->writer = writer;
  self->threads = g_array_new (FALSE, TRUE, sizeof (Thread));
  self->pieces = g_array_new (FALSE, FALSE, sizeof (EmberSample));
  g_array_set_clear_func (self->threads, thread_clear);
  return self;
}

static Thread *
get_thread (NativeSchedule *self, guint32 id)
{
  Thread *thread;

  if (id >= self->threads->len)
    g_array_set_size (self->threads, id + 1);
  thread = &g_array_index (self->threads, Thread, id);
  if (thread->switches == NULL)
    *thread =
        (Thread){ g_array_new (FALSE, FALSE, sizeof (Switch)), g_array_new (FALSE, FALSE, sizeof (Sighting)),
                  g_array_new (FALSE, FALSE, sizeof (Sighting)),
                  g_array_new (FALSE, FALSE, sizeof (NativeWait)) };
  return thread;
}

void
native_schedule_switch (NativeSchedule *self, guint32 thread, gint64 time, NativeSwitch kind)
{
  self->has_switches = TRUE;
  g_array_append_vals (get_thread (self, thread)->switches, &(Switch){ time, kind }, 1);
}

void
native_schedule_sample (NativeSchedule *self, const EmberSample *sample)
{
  g_array_append_vals (get_thread (self, sample->thread)->samples,
                       &(Sighting){ sample->time, sample->stack, CLAMP (sample->weight, 0, G_MAXUINT32) }, 1);
}

void
native_schedule_wait_stack (NativeSchedule *self, guint32 thread, gint64 time, guint32 stack)
{
  g_array_append_vals (get_thread (self, thread)->stacks, &(Sighting){ time, stack }, 1);
}

void
native_schedule_exit (NativeSchedule *self, guint32 thread, gint64 time)
{
  get_thread (self, thread)->exit = time;
}

void
native_schedule_add_wait (NativeSchedule *self, guint32 thread, const NativeWait *wait)
{
  g_array_append_vals (get_thread (self, thread)->waits, wait, 1);
}

void
native_schedule_set_managed (NativeSchedule *self)
{
  self->is_managed = TRUE;
}

void
native_schedule_expect_switches (NativeSchedule *self)
{
  self->has_switches = TRUE;
}

static guint32
add_leaf (NativeSchedule *self, guint32 stack, guint leaf)
{
  static const NativeReasonInfo others[] = {
    { "[preempted]", EMBER_ROLE_BLOCKS },
    { "[in the kernel, not sampled]", EMBER_ROLE_NONE },
    { "[running, not sampled]", EMBER_ROLE_NONE },
    { "[blocked]", EMBER_ROLE_BLOCKS_IDLE },
  };
  const NativeReasonInfo *info =
      leaf < NATIVE_N_REASONS ? &native_reasons[leaf] : &others[leaf - NATIVE_N_REASONS];

  if (self->leaves[leaf] == 0)
    {
      EmberFunction function = { info->frame,        "",        "", "", "", info->frame, info->frame,
                                 EMBER_OWNER_NATIVE, info->role };

      self->leaves[leaf] = ember_index_writer_add_frame (self->writer, 0);
      ember_index_writer_name_frame (self->writer, self->leaves[leaf],
                                     ember_index_writer_add_function (self->writer, &function));
    }
  return ember_index_writer_intern_stack (self->writer, stack, self->leaves[leaf]);
}

static void
add_piece (const Walk *walk, gint64 end, gint64 length, guint32 stack, EmberSampleFlags flags)
{
  if (length > 0)
    g_array_append_vals (walk->schedule->pieces, &(EmberSample){ end, length, stack, walk->id, 0, flags }, 1);
}

static void
add_span (const Walk *walk, const NativeWait *wait, EmberSpan span)
{
  const NativeReasonInfo *info = &native_reasons[wait->reason];

  if (info->span_name == NULL || (walk->schedule->is_managed && info->span_kind <= EMBER_SPAN_WAIT))
    return;
  span.thread = walk->id;
  span.name = wait->name;
  span.group = wait->group;
  span.fields = wait->fields;
  span.kind = info->span_kind;
  span.flags |= EMBER_SPAN_SAMPLED;
  ember_index_writer_add_span (walk->schedule->writer, &span);
}

/* Returns: (nullable): the first element of @array, which begin with a time, from @start to @end. */
static gconstpointer
find_between (GArray *array, gint64 start, gint64 end)
{
  gsize size = g_array_get_element_size (array);
  gsize position = ember_find_time (array->data, array->len, size, start);

  return position < array->len && G_STRUCT_MEMBER (gint64, array->data, position * size) <= end
             ? array->data + position * size
             : NULL;
}

/* A sample stands for the thread's time on a processor since the one before, up to its weight.
 * The clock ran for any more than that, so its tick came where sampling is not allowed. Each
 * processor has a clock of its own, which makes samples uneven; the credit evens them out. */
static void
give_slices_to_sample (Walk *walk, const Sighting *sample)
{
  NativeSchedule *self = walk->schedule;
  gint64 total = 0;
  gint64 unsampled;

  for (guint i = 0; i < walk->slices->len; i++)
    total += g_array_index (walk->slices, EmberSample, i).weight;
  walk->credit += sample->weight;
  unsampled = total - walk->credit > sample->weight / 2 ? MIN (total, total - walk->credit) : 0;
  walk->credit -= total - unsampled;
  if (self->unsampled_leaf == LEAF_KERNEL)
    ember_index_writer_get_facts (self->writer)->flaws[EMBER_FLAW_UNSAMPLED_KERNEL] += unsampled;

  for (guint i = 0; i < walk->slices->len; i++)
    {
      EmberSample slice = g_array_index (walk->slices, EmberSample, i);
      gint64 first = MIN (slice.weight, unsampled);

      if (first > 0)
        add_piece (walk, slice.time - slice.weight + first, first, add_leaf (self, 0, self->unsampled_leaf),
                   EMBER_SAMPLE_ON_CPU);
      add_piece (walk, slice.time, slice.weight - first, sample->stack, EMBER_SAMPLE_ON_CPU);
      unsampled -= first;
    }
  g_array_set_size (walk->slices, 0);
  walk->last_stack = sample->stack;
}

static void
add_running (Walk *walk, gint64 start, gint64 end)
{
  const GArray *samples = walk->thread->samples;

  for (; walk->next_sample < samples->len; walk->next_sample++)
    {
      const Sighting *sample = &g_array_index (samples, Sighting, walk->next_sample);

      if (sample->time > end)
        break;
      if (sample->time > start)
        g_array_append_vals (walk->slices, &(EmberSample){ sample->time, sample->time - start }, 1);
      start = MAX (start, sample->time);
      give_slices_to_sample (walk, sample);
    }
  g_array_append_vals (walk->slices, &(EmberSample){ end, end - start }, 1);
}

/* Looking now and then misses most short waits. One that was missed is taken to be like the
 * nearest of about its length that was seen. */
static const Explained *
find_explanation (const GArray *explained, gint64 end, gint64 length)
{
  gsize next = ember_find_time (explained->data, explained->len, sizeof (Explained), end);

  for (gsize step = 0; step < (gsize) 2 * BORROWING_REACH; step++)
    {
      gsize position = step % 2 == 0 ? next + step / 2 : next - 1 - step / 2;
      const Explained *other =
          position < explained->len ? &g_array_index (explained, Explained, position) : NULL;

      if (other != NULL && other->length <= length * BORROWING_RATIO &&
          length <= other->length * BORROWING_RATIO)
        return other;
    }
  return NULL;
}

static void
add_blocked (Walk *walk, gint64 start, gint64 end)
{
  NativeSchedule *self = walk->schedule;
  const Explained *explained = find_explanation (walk->explained, end, end - start);
  guint32 stack = explained != NULL ? explained->stack : 0;
  guint leaf = explained != NULL ? explained->wait->reason : NATIVE_REASON_UNKNOWN;

  /* Most such threads of a runtime are its idle pool. */
  if (self->is_managed && stack == 0 && native_reasons[leaf].role == EMBER_ROLE_BLOCKS)
    leaf = LEAF_IDLE_MANAGED;
  add_piece (walk, end, end - start, add_leaf (self, stack, leaf), EMBER_SAMPLE_BLOCKED);
  if (explained != NULL)
    add_span (walk, explained->wait,
              (EmberSpan){ start, end - start, .stack = stack,
                           .flags = (explained->end != end ? EMBER_SPAN_INFERRED : 0) |
                                    (end == self->end ? EMBER_SPAN_UNFINISHED : 0) });
}

/* The kernel reports only changes, so the state before the first has to come from elsewhere. */
static void
supply_first_state (Thread *thread)
{
  const Switch *first = thread->switches->len > 0 ? &g_array_index (thread->switches, Switch, 0) : NULL;
  gint64 limit = first != NULL ? first->time : G_MAXINT64;
  const Sighting *sample = find_between (thread->samples, 0, limit);
  const NativeWait *wait = find_between (thread->waits, 0, limit);

  if (sample != NULL && (first == NULL || first->kind != NATIVE_SWITCH_IN))
    g_array_prepend_vals (thread->switches,
                          &(Switch){ MAX (0, sample->time - sample->weight), NATIVE_SWITCH_IN }, 1);
  else if (wait != NULL && (first == NULL || first->kind == NATIVE_SWITCH_IN))
    g_array_prepend_vals (thread->switches, &(Switch){ wait->seen, NATIVE_SWITCH_BLOCKED }, 1);
}

/* Returns: when the state that switch @i began ended, or its start if a lost record hides that. */
static gint64
find_end (const Walk *walk, guint i)
{
  const GArray *switches = walk->thread->switches;
  const Switch *begun = &g_array_index (switches, Switch, i);
  gint64 exit = walk->thread->exit;

  if (i + 1 == switches->len)
    return MAX (begun->time, exit > 0 ? exit : walk->schedule->end);
  return (begun[0].kind == NATIVE_SWITCH_IN) != (begun[1].kind == NATIVE_SWITCH_IN)
             ? MAX (begun[0].time, begun[1].time)
             : begun->time;
}

static GArray *
list_explained (const Walk *walk)
{
  GArray *explained = g_array_new (FALSE, FALSE, sizeof (Explained));

  for (guint i = 0; i < walk->thread->switches->len; i++)
    {
      const Switch *begun = &g_array_index (walk->thread->switches, Switch, i);
      gint64 end = find_end (walk, i);
      const NativeWait *wait =
          begun->kind == NATIVE_SWITCH_BLOCKED ? find_between (walk->thread->waits, begun->time, end) : NULL;
      const Sighting *sighting = wait != NULL ? find_between (walk->thread->stacks, begun->time, end) : NULL;

      if (wait != NULL)
        g_array_append_vals (
            explained, &(Explained){ end, end - begun->time, wait, sighting != NULL ? sighting->stack : 0 },
            1);
    }
  return explained;
}

/* What follows the last sample is too short for one, unless it is longer than their period. */
static void
add_last_slices (Walk *walk)
{
  const GArray *samples = walk->thread->samples;
  guint32 period =
      samples->len > 0 ? g_array_index (samples, Sighting, samples->len - 1).weight : EMBER_MILLISECOND;

  give_slices_to_sample (
      walk, &(Sighting){ .stack = add_leaf (walk->schedule, 0, LEAF_UNSAMPLED), .weight = period });
}

static void
follow_switches (NativeSchedule *self, guint32 id, Thread *thread)
{
  g_autoptr (GArray) slices = g_array_new (FALSE, FALSE, sizeof (EmberSample));
  g_autoptr (GArray) explained = NULL;
  Walk walk = { self, id, thread, .slices = slices };

  supply_first_state (thread);
  walk.explained = explained = list_explained (&walk);
  for (guint i = 0; i < thread->switches->len; i++)
    {
      const Switch *begun = &g_array_index (thread->switches, Switch, i);
      gint64 end = find_end (&walk, i);

      if (end == begun->time)
        continue;
      if (begun->kind == NATIVE_SWITCH_IN)
        add_running (&walk, begun->time, end);
      else if (begun->kind == NATIVE_SWITCH_BLOCKED)
        add_blocked (&walk, begun->time, end);
      else
        add_piece (&walk, end, end - begun->time, add_leaf (self, walk.last_stack, LEAF_PREEMPTED),
                   EMBER_SAMPLE_PREEMPTED);
    }
  add_last_slices (&walk);
}

static guint32
find_nearest_stack (const GArray *stacks, gint64 time)
{
  const Sighting *sightings = (const Sighting *) stacks->data;
  gsize next = ember_find_time (sightings, stacks->len, sizeof (Sighting), time);

  if (next > 0 && (next == stacks->len || time - sightings[next - 1].time < sightings[next].time - time))
    next--;
  return next < stacks->len && ABS (sightings[next].time - time) < 10 * EMBER_MILLISECOND
             ? sightings[next].stack
             : 0;
}

/* Without switches a wait lasts from the look that found it to the look that did not. That is
 * wrong for each, and right on average. */
static void
follow_looks (NativeSchedule *self, guint32 id, const Thread *thread)
{
  for (guint i = 0; i < thread->waits->len; i++)
    {
      const NativeWait *wait = &g_array_index (thread->waits, NativeWait, i);

      add_span (&(Walk){ self, id }, wait,
                (EmberSpan){ wait->seen, MAX (0, MIN (wait->until, self->end) - wait->seen),
                             .stack = find_nearest_stack (thread->stacks, wait->seen),
                             .flags = EMBER_SPAN_INFERRED |
                                      (wait->until > self->end ? EMBER_SPAN_UNFINISHED : 0) });
    }
}

static void
write_pieces (NativeSchedule *self)
{
  guint32 wall = ember_index_writer_add_metric (self->writer, "wall", EMBER_UNIT_TIME);
  guint32 off_cpu = ember_index_writer_add_metric (self->writer, "off-cpu", EMBER_UNIT_TIME);

  ember_samples_sort (self->pieces);
  for (guint i = 0; i < self->pieces->len; i++)
    {
      const EmberSample *piece = &g_array_index (self->pieces, EmberSample, i);

      ember_index_writer_add_sample (self->writer, wall, piece);
      if (!(piece->flags & EMBER_SAMPLE_ON_CPU))
        ember_index_writer_add_sample (self->writer, off_cpu, piece);
    }
}

void
native_schedule_finish (NativeSchedule *self, gint64 end, gboolean samples_exclude_kernel)
{
  const gint64 *flaws = ember_index_writer_get_facts (self->writer)->flaws;
  gboolean is_complete = flaws[EMBER_FLAW_LOST_SAMPLES] + flaws[EMBER_FLAW_SLOWED_SAMPLER] == 0;

  self->end = end;
  self->unsampled_leaf = samples_exclude_kernel && is_complete ? LEAF_KERNEL : LEAF_UNSAMPLED;
  for (guint32 id = 1; id < self->threads->len; id++)
    {
      Thread *thread = &g_array_index (self->threads, Thread, id);

      if (thread->switches != NULL && self->has_switches)
        follow_switches (self, id, thread);
      else if (thread->switches != NULL)
        follow_looks (self, id, thread);
      thread_clear (thread);
    }
  write_pieces (self);
}

void
native_schedule_free (NativeSchedule *self)
{
  g_array_unref (self->threads);
  g_array_unref (self->pieces);
  g_free (self);
}
