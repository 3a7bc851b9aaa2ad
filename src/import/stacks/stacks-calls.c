#include "stacks/stacks-calls.h"

#include <math.h>

/* Writers round a start and a duration apart, so an overlap this short is nobody's fault. */
#define ROUNDING EMBER_MICROSECOND

typedef struct
{
  double time;
  StacksCallee callee;
  gboolean is_begin;
} Event;

typedef struct
{
  double start;
  double end;
  StacksCallee callee;
  gboolean is_unfinished;
} Call;

struct _StacksCalls
{
  GArray *events;
  GArray *calls;
  double latest;
  gint64 n_repairs;
};

StacksCalls *
stacks_calls_new (void)
{
  StacksCalls *self = g_new0 (StacksCalls, 1);

  self->events = g_array_new (FALSE, FALSE, sizeof (Event));
  self->calls = g_array_new (FALSE, FALSE, sizeof (Call));
  self->latest = -INFINITY;
  return self;
}

void
stacks_calls_free (StacksCalls *self)
{
  g_clear_pointer (&self->events, g_array_unref);
  g_clear_pointer (&self->calls, g_array_unref);
  g_free (self);
}

static void
add_event (StacksCalls *self, Event event)
{
  self->n_repairs +=
      self->events->len > 0 && event.time < g_array_index (self->events, Event, self->events->len - 1).time;
  self->latest = MAX (self->latest, event.time);
  g_array_append_val (self->events, event);
}

void
stacks_calls_begin (StacksCalls *self, double time, StacksCallee callee)
{
  add_event (self, (Event){ time, callee, TRUE });
}

void
stacks_calls_end (StacksCalls *self, double time, guint32 frame)
{
  add_event (self, (Event){ time, { frame } });
}

void
stacks_calls_add (StacksCalls *self, double start, double end, StacksCallee callee)
{
  self->latest = MAX (self->latest, end);
  g_array_append_vals (self->calls, &(Call){ start, end, callee }, 1);
}

/* Returns: whether each end, in the order of the file, closes the innermost call. */
static gboolean
nests_as_written (const GArray *events)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < events->len; i++)
    {
      const Event *event = &g_array_index (events, Event, i);

      if (event->is_begin)
        g_array_append_val (open, event->callee.frame);
      else if (open->len > 0 && (event->callee.frame == 0 ||
                                 event->callee.frame == g_array_index (open, guint32, open->len - 1)))
        g_array_set_size (open, open->len - 1);
      else
        return FALSE;
    }
  return TRUE;
}

static int
compare_events (gconstpointer a, gconstpointer b)
{
  return (((const Event *) a)->time > ((const Event *) b)->time) -
         (((const Event *) a)->time < ((const Event *) b)->time);
}

typedef struct
{
  GArray *calls;
  GArray *open;      /* positions in `calls` */
  EmberIdMap depths; /* by frame: how many of its calls are open, plus 1 */
} Pairing;

static Call *
innermost (const Pairing *self)
{
  return &g_array_index (self->calls, Call, g_array_index (self->open, guint, self->open->len - 1));
}

static void
open_call (Pairing *self, const Event *event)
{
  double start = self->open->len > 0 ? MAX (event->time, innermost (self)->start) : event->time;
  guint32 *depth = ember_id_map_slot (&self->depths, event->callee.frame);

  *depth = MAX (*depth, 1) + 1;
  g_array_append_val (self->open, self->calls->len);
  g_array_append_vals (self->calls, &(Call){ start, start, event->callee }, 1);
}

/* Returns: the frame of the call, which lasts at least as long as those inside it. */
static guint32
close_call (Pairing *self, double time)
{
  Call *call = innermost (self);

  call->end = MAX (call->end, time);
  --*ember_id_map_slot (&self->depths, call->callee.frame);
  g_array_set_size (self->open, self->open->len - 1);
  if (self->open->len > 0)
    innermost (self)->end = MAX (innermost (self)->end, call->end);
  return call->callee.frame;
}

static void
pair_events (StacksCalls *self, double end)
{
  g_autoptr (GArray) events = g_steal_pointer (&self->events);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (guint));
  Pairing pairing = { self->calls, open };

  /* Where the order of the file makes sense it knows better than a clock that stepped back. */
  if (self->n_repairs > 0 && !nests_as_written (events))
    g_array_sort (events, compare_events);
  for (guint i = 0; i < events->len; i++)
    {
      const Event *event = &g_array_index (events, Event, i);
      guint32 frame = event->callee.frame;

      if (event->is_begin)
        open_call (&pairing, event);
      else if (open->len == 0 || (frame != 0 && ember_id_map_lookup (&pairing.depths, frame) <= 1))
        self->n_repairs++;
      else
        while (close_call (&pairing, event->time) != frame && frame != 0)
          self->n_repairs++;
    }
  for (self->n_repairs += open->len; open->len > 0; close_call (&pairing, end))
    innermost (&pairing)->is_unfinished = TRUE;
  ember_id_map_clear (&pairing.depths);
}

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  const Call *first = a;
  const Call *second = b;

  if (first->start != second->start)
    return first->start < second->start ? -1 : 1;
  return (first->end < second->end) - (first->end > second->end);
}

typedef struct
{
  StacksDraft *draft;
  StacksCallsTarget target;
  GArray *open; /* of EmberSpan */
  gint64 now;
} Sweep;

static EmberSpan *
top (const Sweep *self)
{
  return &g_array_index (self->open, EmberSpan, self->open->len - 1);
}

static void
advance (Sweep *self, gint64 time)
{
  gboolean is_time = self->target.unit.unit == EMBER_UNIT_TIME;

  if (self->open->len > 0 && time > self->now)
    stacks_draft_add_sample (self->draft, self->target.metric,
                             &(EmberSample){ is_time ? time : STACKS_NO_TIME, time - self->now,
                                             top (self)->stack, self->target.thread });
  self->now = MAX (self->now, time);
}

static void
leave (Sweep *self, gint64 time)
{
  EmberSpan span = *top (self);

  advance (self, time);
  span.duration = time - span.start;
  if (span.name != 0)
    stacks_draft_add_span (self->draft, &span);
  g_array_set_size (self->open, self->open->len - 1);
}

/* Where two calls overlap in part, the least change decides whether one follows the other or is in it.
 * Returns: the end of the call that is about to begin. */
static gint64
make_room (Sweep *self, gint64 start, gint64 end)
{
  while (self->open->len > 0)
    {
      gint64 outer_end = ember_span_end (top (self));

      if (outer_end > start && outer_end >= end)
        break;
      self->draft->facts->flaws[EMBER_FLAW_REPAIRED_EVENTS] +=
          MIN (outer_end - start, end - outer_end) > ROUNDING;
      if (outer_end > start && outer_end - start >= end - outer_end)
        return outer_end;
      leave (self, MIN (outer_end, start));
    }
  return end;
}

static void
enter (Sweep *self, const Call *call)
{
  gint64 start = stacks_draft_scale (self->draft, call->start, self->target.unit.scale);
  gint64 end = stacks_draft_scale (self->draft, call->end, self->target.unit.scale);
  EmberSpan span = {
    .start = start,
    .thread = self->target.thread,
    .name = call->callee.name,
    .group = call->callee.name,
    .fields = call->callee.fields,
    .kind = EMBER_SPAN_ACTIVITY,
    .flags = call->is_unfinished ? EMBER_SPAN_UNFINISHED : 0,
    .generation = EMBER_NO_GENERATION,
  };

  if (self->draft->has_overflowed)
    return;
  span.duration = make_room (self, start, end) - start;
  advance (self, start);
  span.stack = stacks_draft_intern_stack (self->draft, self->open->len > 0 ? top (self)->stack : 0,
                                          call->callee.frame);
  g_array_append_val (self->open, span);
}

void
stacks_calls_write (StacksCalls *self, StacksDraft *draft, StacksCallsTarget target)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (EmberSpan));
  g_autoptr (GArray) calls = NULL;
  Sweep sweep = { draft, target, open, G_MININT64 };

  pair_events (self, fmax (target.end, self->latest));
  calls = g_steal_pointer (&self->calls);
  g_array_sort (calls, compare_calls);
  for (guint i = 0; i < calls->len; i++)
    enter (&sweep, &g_array_index (calls, Call, i));
  while (open->len > 0)
    leave (&sweep, ember_span_end (top (&sweep)));

  draft->facts->flaws[EMBER_FLAW_REPAIRED_EVENTS] += self->n_repairs;
  draft->facts->is_summed |= calls->len > 0;
}
