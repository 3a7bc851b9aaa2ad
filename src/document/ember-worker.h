#pragma once

#include <gio/gio.h>

/* Computes one kind of result in the background, where the newest request wins.
 *
 * A request replaces the one that is waiting, but lets the running one finish and be shown:
 * cancelling it on every motion of a drag could leave nothing to show until the drag ends. */
#define EMBER_TYPE_WORKER (ember_worker_get_type ())
G_DECLARE_FINAL_TYPE (EmberWorker, ember_worker, EMBER, WORKER, GObject)

typedef struct
{
  /* On a thread that sees nothing but @request. Returns: (transfer full) (nullable) */
  gpointer (*run) (gpointer request, GCancellable *cancellable, GError **error);
  /* On the main thread. Takes over @result, which is NULL if @error is set. Not called once cancelled. */
  void (*deliver) (gpointer owner, gpointer result, const GError *error);
  GDestroyNotify request_free;
  GDestroyNotify result_free;
} EmberWork;

/* @work must be static. @owner must call ember_worker_cancel() before it goes away. */
EmberWorker *ember_worker_new (const EmberWork *work, gpointer owner);

/* Takes over @request. */
void ember_worker_submit (EmberWorker *self, gpointer request);

/* Drops the waiting request, and the result of the running one. */
void ember_worker_cancel (EmberWorker *self);

/* Cancels, and drops a reference. */
void ember_worker_dismiss (EmberWorker *self);

/* Returns: whether a result is still to come. The property "busy" follows it. */
gboolean ember_worker_is_busy (EmberWorker *self);
