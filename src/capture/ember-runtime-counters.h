#pragma once

#include "ember-event-stream.h"
#include "ember-gauges.h"

/* Gauges from the runtime's EventCounters and from ASP.NET Core's histogram of request durations,
 * which .NET 8 and 10 publish alike. None of them costs the target an event for each request. */
typedef struct
{
  double values[EMBER_N_GAUGES];
  gint64 heard_at[EMBER_N_GAUGES]; /* monotonic times; 0 for never */
  const char *caveat;              /* about latency, to be translated; nullable */

  /*< private >*/
  double interval;
  gboolean has_failures;
  double n_failures;
  double slowest[2];
} EmberRuntimeCounters;

/* Returns: (transfer full): the providers to ask for, as ember_providers_add() takes them. */
char *ember_runtime_counters_begin (EmberRuntimeCounters *self, guint seconds);

/* An EmberEventFunc, whose user data is the counters. */
void
ember_runtime_counters_take (const EmberEventKind *kind, guint8 *payload, gsize size, gpointer user_data);
