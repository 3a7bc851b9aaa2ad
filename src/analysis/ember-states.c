#include "ember-states.h"

typedef struct
{
  guint8 state;
  guint8 ends_at_next_name : 1; /* the state holds only if nothing with a name is beneath */
  guint8 has_work : 1;          /* a wait here holds something up */
} StackState;

struct _EmberStackStates
{
  const EmberIndex *index;
  StackState *stacks;
};

static EmberState
state_of_role (EmberRole role)
{
  switch (role)
    {
    case EMBER_ROLE_IDLE_LOOP:
    case EMBER_ROLE_BLOCKS_IDLE:
      return EMBER_STATE_IDLE;
    case EMBER_ROLE_BLOCKS_ON_LOCK:
      return EMBER_STATE_LOCK;
    case EMBER_ROLE_BLOCKS_ON_FILE:
      return EMBER_STATE_FILE;
    case EMBER_ROLE_BLOCKS_ON_NETWORK:
      return EMBER_STATE_NETWORK;
    case EMBER_ROLE_BLOCKS:
      return EMBER_STATE_WAITING;
    default:
      return EMBER_STATE_RUNNING;
    }
}

/* The outermost blocking call decides, since it knows more: a pipe is read with the same system
 * call as a file. Code from outside the framework is running, whoever called it. */
static StackState
enter (StackState caller, const EmberFunction *function)
{
  StackState self = caller;

  if (function->role == EMBER_ROLE_UNNAMED || function->role == EMBER_ROLE_UNRESOLVED ||
      function->role == EMBER_ROLE_SAFE_POINT || function->role == EMBER_ROLE_STUB)
    return self;
  if (function->role == EMBER_ROLE_AWAITS_WORK)
    return (StackState){ EMBER_STATE_RUNNING };
  if (function->owner <= EMBER_OWNER_LIBRARY || function->role == EMBER_ROLE_DOES_WORK ||
      function->role == EMBER_ROLE_CUT_MARKER)
    return (StackState){ EMBER_STATE_RUNNING, .has_work = TRUE };

  if (caller.state == EMBER_STATE_RUNNING || caller.ends_at_next_name)
    {
      self.state = state_of_role (function->role);
      self.ends_at_next_name = function->role == EMBER_ROLE_IDLE_LOOP;
    }
  if (self.state == EMBER_STATE_WAITING && !self.has_work)
    self.state = EMBER_STATE_IDLE;
  return self;
}

EmberStackStates *
ember_stack_states_new (const EmberIndex *index)
{
  EmberStackStates *self = g_new0 (EmberStackStates, 1);

  self->index = index;
  self->stacks = g_new0 (StackState, index->stacks->len);
  for (guint32 id = 1; id < index->stacks->len; id++)
    {
      const EmberStackNode *node = ember_index_stack (index, id);

      self->stacks[id] = enter (self->stacks[node->parent], ember_index_function (index, node->function));
    }
  return self;
}

EmberState
ember_stack_states_get_wait (const EmberStackStates *self, guint32 stack)
{
  const StackState *known = &self->stacks[stack];

  if (known->state != EMBER_STATE_RUNNING)
    return known->state;
  return known->has_work || stack == 0 ? EMBER_STATE_WAITING : EMBER_STATE_IDLE;
}

/* Waits of one thread never overlap, so the latest to begin is the only one that can cover a sample. */
static void
apply_recorded_waits (const EmberStackStates *self,
                      EmberSpanKind kind,
                      const EmberSeries *samples,
                      guint8 *states)
{
  const GArray *spans = self->index->spans[kind];
  g_autofree gint64 *waits_until = g_new0 (gint64, self->index->threads->len);
  guint next = 0;

  for (gsize i = 0; spans->len > 0 && i < samples->length; i++)
    {
      for (; next < spans->len && g_array_index (spans, EmberSpan, next).start <= samples->time[i]; next++)
        {
          const EmberSpan *span = &g_array_index (spans, EmberSpan, next);

          waits_until[span->thread] = ember_span_end (span) + (span->flags & EMBER_SPAN_UNFINISHED ? 1 : 0);
        }
      if (samples->time[i] < waits_until[samples->thread[i]] &&
          !(samples->flags[i] & (EMBER_SAMPLE_ON_CPU | EMBER_SAMPLE_PREEMPTED)))
        states[i] = kind == EMBER_SPAN_LOCK ? EMBER_STATE_LOCK
                                            : ember_stack_states_get_wait (self, samples->stack[i]);
    }
}

static gboolean
has_unnamed_leaf (const EmberIndex *index, guint32 stack)
{
  return ember_index_function (index, ember_index_stack (index, stack)->function)->role == EMBER_ROLE_UNNAMED;
}

/* The kernel has said whether the thread ran, so the stack says only what it waited for. */
static EmberState
get_measured_state (const EmberStackStates *self, guint32 stack, EmberSampleFlags flags)
{
  const EmberStackNode *leaf = ember_index_stack (self->index, stack);

  if (!(flags & EMBER_SAMPLE_BLOCKED))
    return flags & EMBER_SAMPLE_ON_CPU ? EMBER_STATE_RUNNING : EMBER_STATE_PREEMPTED;
  /* With no callers to go by, the wait may well hold something up. */
  if (leaf->parent == 0 && ember_index_function (self->index, leaf->function)->role == EMBER_ROLE_BLOCKS)
    return EMBER_STATE_WAITING;
  return ember_stack_states_get_wait (self, stack);
}

guint8 *
ember_stack_states_classify (const EmberStackStates *self, const EmberSeries *samples)
{
  const gint64 *flaws = self->index->facts.flaws;
  gboolean lacks_names = flaws[EMBER_FLAW_NO_NAMES] || flaws[EMBER_FLAW_LOST_NAMES];
  guint8 *states = g_new0 (guint8, samples->length);

  /* A CPU sample is of a running thread, even on its way into a call that blocks. */
  if (g_str_equal (samples->name, "cpu"))
    return states;

  for (gsize i = 0; i < samples->length; i++)
    {
      guint32 stack = samples->stack[i];

      if (samples->flags[i] & (EMBER_SAMPLE_ON_CPU | EMBER_SAMPLE_BLOCKED | EMBER_SAMPLE_PREEMPTED))
        states[i] = get_measured_state (self, stack, samples->flags[i]);
      /* Without names the blocking calls cannot be seen, and nearly every such sample is in one. */
      else if (lacks_names && (samples->flags[i] & EMBER_SAMPLE_EXTERNAL) &&
               has_unnamed_leaf (self->index, stack))
        states[i] = ember_stack_states_get_wait (self, stack);
      else
        states[i] = self->stacks[stack].state;
    }
  apply_recorded_waits (self, EMBER_SPAN_WAIT, samples, states);
  apply_recorded_waits (self, EMBER_SPAN_LOCK, samples, states);
  return states;
}

void
ember_stack_states_free (EmberStackStates *self)
{
  g_free (self->stacks);
  g_free (self);
}
