#pragma once

#include "ember-index.h"

/* What a thread was doing when it was sampled. The sampler sees blocked threads too, so this is
 * what separates active time from the rest. See help/reference/metrics.md. */
typedef enum
{
  EMBER_STATE_RUNNING,
  EMBER_STATE_IDLE, /* waiting for input or for work, which holds nothing up */
  EMBER_STATE_LOCK,
  EMBER_STATE_FILE,
  EMBER_STATE_NETWORK,
  EMBER_STATE_WAITING,
  EMBER_STATE_PREEMPTED, /* ready to run, but without a processor */
  EMBER_N_STATES,
} EmberState;

typedef struct _EmberStackStates EmberStackStates;

/* @index must outlive the result. */
EmberStackStates *ember_stack_states_new (const EmberIndex *index);

/* Returns: the state of a thread that is known from an event to be waiting at @stack. */
EmberState ember_stack_states_get_wait (const EmberStackStates *self, guint32 stack);

/* Returns: (transfer full): an EmberState for each of @samples. */
guint8 *ember_stack_states_classify (const EmberStackStates *self, const EmberSeries *samples);

void ember_stack_states_free (EmberStackStates *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStackStates, ember_stack_states_free)
