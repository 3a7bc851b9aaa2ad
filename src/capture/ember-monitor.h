#pragma once

#include "ember-gauges.h"
#include "ember-target.h"

/* Reads the gauges of a running process, again and again. For one thread. */
typedef struct _EmberMonitor EmberMonitor;

/* Without @uses_runtime it reads only /proc and /sys, which the process does not notice.
 * Returns: (transfer full): the monitor, or NULL with @error set. */
EmberMonitor *ember_monitor_new (EmberProcess *process,
                                 guint seconds,
                                 gboolean uses_runtime,
                                 GCancellable *cancellable,
                                 GError **error);
void ember_monitor_free (EmberMonitor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMonitor, ember_monitor_free)

/* Blocks for about one interval. Fails with EMBER_CAPTURE_ERROR_EXITED once the process has. */
gboolean ember_monitor_read (EmberMonitor *self,
                             EmberGaugeReading *reading,
                             GCancellable *cancellable,
                             GError **error);

/* Returns: (nullable): a static, translated sentence on what the readings lack. */
const char *ember_monitor_get_caveat (const EmberMonitor *self);

/* Blocks until the monotonic time @until, or until @cancellable is cancelled. */
void ember_sleep_until (gint64 until, GCancellable *cancellable);
