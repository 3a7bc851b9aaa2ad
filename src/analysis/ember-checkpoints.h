#pragma once

#include "ember-tally.h"

/* Each stack's cost from the start of a series up to several points in time. Adjacent ranges add up,
 * so any range is the difference of two of those, corrected by the few samples between them and
 * its ends. It keeps those of the latest metric and threads. Threads may share it. */
typedef struct _EmberCheckpoints EmberCheckpoints;

EmberCheckpoints *ember_checkpoints_new (guint n_stacks);
void ember_checkpoints_free (EmberCheckpoints *self);

/* Like ember_tally() by stack, into @costs that are zeros. @query has no filter. */
void ember_checkpoints_tally (EmberCheckpoints *self,
                              const EmberSeries *series,
                              const EmberQuery *query,
                              EmberCost *costs);
