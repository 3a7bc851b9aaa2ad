#pragma once

#include "perf-header.h"

/* @record's bytes last only for the call. Returns: FALSE, with @error set, to stop. */
typedef gboolean (*PerfRecordFunc) (const PerfRecord *record, gpointer user_data, GError **error);

/* Hands over the records of @source in the file's order, with compressed ones unpacked. Even when
 * it fails, all that were whole before @stopped_at have been handed over. */
gboolean perf_read_records (EmberSource *source,
                            const PerfHeader *header,
                            PerfRecordFunc func,
                            gpointer user_data,
                            guint64 *stopped_at,
                            GError **error);

/* Returns: FALSE, with @error set to say that @record is damaged. */
gboolean perf_record_refuse (const PerfRecord *record, GError **error);
