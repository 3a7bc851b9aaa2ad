#pragma once

#include "compare/ember-baseline.h"

/* A baseline that is yet to be opened, shared between the main thread and the one that opens it. */
typedef struct _EmberBaselineOrder EmberBaselineOrder;

/* @current is the trace of @current_file, which is not opened again. */
EmberBaselineOrder *ember_baseline_order_new (const char *const *uris,
                                              const char *terms,
                                              EmberBasis basis,
                                              GFile *current_file,
                                              EmberTrace *current);
EmberBaselineOrder *ember_baseline_order_ref (EmberBaselineOrder *self);
void ember_baseline_order_unref (EmberBaselineOrder *self);

double ember_baseline_order_get_progress (EmberBaselineOrder *self);

/* The `run` of an EmberWork. Returns: (transfer full): an EmberBaseline, or NULL with an error that names the
 * file. */
gpointer ember_baseline_order_run (gpointer order, GCancellable *cancellable, GError **error);
