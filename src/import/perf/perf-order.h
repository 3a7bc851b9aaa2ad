#pragma once

#include "perf-header.h"

/* Puts records in time order, keeping the file's order for ties.
 *
 * perf empties each processor's buffer in turn and then ends the round. Nothing in a later round is
 * older than anything in the round before last, so two rounds are all that must be held. */
typedef struct _PerfOrder PerfOrder;

typedef void (*PerfOrderedFunc) (const PerfRecord *record, gpointer user_data);

PerfOrder *perf_order_new (PerfOrderedFunc func, gpointer user_data);
/* Copies @record. */
void perf_order_add (PerfOrder *self, const PerfRecord *record, guint64 clock);
void perf_order_end_round (PerfOrder *self);
/* Hands over all that is left. */
void perf_order_finish (PerfOrder *self);
void perf_order_free (PerfOrder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfOrder, perf_order_free)
