#pragma once

#include "ember-gauges.h"
#include "ember-process.h"

#define EMBER_HISTORY_LIMIT 7200

/* A history is an array of EmberGaugeReading in time order, which never outgrows the limit: the newer
 * half stays as it was read, and older readings are merged into means, or the worst for latency. */
void ember_history_add (GArray *history, const EmberGaugeReading *reading);

/* These two take the moment at which watching began, and are (transfer full). */
GBytes *ember_history_to_csv (const GArray *history, GDateTime *start);
/* A .nettrace with a counter for each gauge. @context is as ember_event_writer_add_context() takes it. */
GBytes *ember_history_to_trace (const GArray *history,
                                GDateTime *start,
                                const EmberProcess *process,
                                const char *const *context);

/* Single lines of that CSV, each with its line feed. (transfer full) */
char *ember_reading_csv_header (void);
char *ember_reading_to_csv (const EmberGaugeReading *reading, GDateTime *start);

/* Returns: (transfer full): when @reading ended, in ISO 8601. */
char *ember_reading_dup_utc (const EmberGaugeReading *reading, GDateTime *start);
