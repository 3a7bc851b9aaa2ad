#pragma once

#include "ember-history.h"

/* The gauges of a running process, read on a thread of their own. Its signals come on the main
 * thread: "read" after each reading, and "ended" once. It lives until then. */
#define EMBER_TYPE_WATCH (ember_watch_get_type ())
G_DECLARE_FINAL_TYPE (EmberWatch, ember_watch, EMBER, WATCH, GObject)

/* Takes a reading every @seconds. */
EmberWatch *ember_watch_start (EmberProcess *process, guint seconds);
void ember_watch_stop (EmberWatch *self);

/* These are (transfer none). */
EmberProcess *ember_watch_get_process (EmberWatch *self);
GDateTime *ember_watch_get_start (EmberWatch *self);
const GArray *ember_watch_get_history (EmberWatch *self);
/* Returns: (nullable): a sentence on what the readings lack. */
const char *ember_watch_get_caveat (EmberWatch *self);
/* Returns: (nullable): why it has ended, unless it was stopped. */
const GError *ember_watch_get_error (EmberWatch *self);

/* Returns: (transfer full): the history as CSV if @file_name ends in ".csv", or else as a .nettrace. */
GBytes *ember_watch_export (EmberWatch *self, const char *file_name);

/* Returns: (transfer full): an array of EmberFinding on the last readings, worst first. */
GPtrArray *ember_watch_diagnose (EmberWatch *self);
