#pragma once

#include <glib.h>

/* What can be watched live. */
typedef enum
{
  EMBER_GAUGE_CPU,
  EMBER_GAUGE_ALLOCATION,
  EMBER_GAUGE_HEAP,
  EMBER_GAUGE_GC_TIME,
  EMBER_GAUGE_CONTENTION,
  EMBER_GAUGE_EXCEPTIONS,
  EMBER_GAUGE_POOL_THREADS,
  EMBER_GAUGE_POOL_QUEUE,
  EMBER_GAUGE_REQUESTS,
  EMBER_GAUGE_FAILED_REQUESTS,
  EMBER_GAUGE_LATENCY_P50,
  EMBER_GAUGE_LATENCY_P95,
  EMBER_GAUGE_RESIDENT,
  EMBER_GAUGE_READ,
  EMBER_GAUGE_WRITTEN,
  EMBER_GAUGE_DISK_READ,
  EMBER_GAUGE_DISK_WRITTEN,
  EMBER_GAUGE_THROTTLED,
  EMBER_GAUGE_CPU_LIMIT,
  EMBER_GAUGE_MEMORY_LIMIT,
  EMBER_GAUGE_MEMORY_CHARGED,
  EMBER_N_GAUGES,
} EmberGauge;

typedef struct
{
  const char *id;    /* in triggers, and as the name of its counter in a saved trace */
  const char *key;   /* in JSON and CSV, with the unit */
  const char *label; /* to be translated */
  const char *unit;  /* as ember_format_measure() takes it */
  gboolean needs_runtime;
} EmberGaugeInfo;

extern const EmberGaugeInfo ember_gauges[EMBER_N_GAUGES];

/* All gauges over one interval. A value is NaN where it was not measured. */
typedef struct
{
  gint64 time; /* at which it ends, in microseconds since watching began */
  gint64 span;
  double values[EMBER_N_GAUGES];
} EmberGaugeReading;

/* Returns: a reading in which nothing is measured. */
EmberGaugeReading ember_reading_blank (void);
