#pragma once

#include "stacks/stacks-draft.h"

/* One thread's calls, as begins and ends or whole, from which its samples follow: one for each
 * stretch of time with the same stack. What does not nest is repaired, and counted as a flaw. */
typedef struct _StacksCalls StacksCalls;

/* What a call is of. */
typedef struct
{
  guint32 frame;  /* 0 in an end that closes whatever is open */
  guint32 name;   /* the writer's string, if the call is to be a span as well; else 0 */
  guint32 fields; /* likewise */
} StacksCallee;

StacksCalls *stacks_calls_new (void);
void stacks_calls_free (StacksCalls *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StacksCalls, stacks_calls_free)

/* Times are in the file's own unit, and finite. Of calls with equal times, the earlier is the outer. */
void stacks_calls_begin (StacksCalls *self, double time, StacksCallee callee);
void stacks_calls_end (StacksCalls *self, double time, guint32 frame);
void stacks_calls_add (StacksCalls *self, double start, double end, StacksCallee callee);

typedef struct
{
  guint32 metric;
  guint32 thread;
  StacksUnit unit;
  double end; /* of calls that were left open; NAN for the time of the thread's last event */
} StacksCallsTarget;

/* Call it once. */
void stacks_calls_write (StacksCalls *self, StacksDraft *draft, StacksCallsTarget target);
