#pragma once

#include "findings/ember-inquiry.h"

/* What a runtime's counters measure, whichever of its names and units they came under. */
typedef enum
{
  EMBER_SIGNAL_CPU_SHARE,   /* of all processors */
  EMBER_SIGNAL_CPU_LOAD,    /* in processors */
  EMBER_SIGNAL_PAUSE_SHARE, /* of the time */
  EMBER_SIGNAL_JIT_SHARE,
  EMBER_SIGNAL_THROTTLED_SHARE, /* of the scheduler's periods */
  EMBER_SIGNAL_ALLOCATION,      /* these three are per second */
  EMBER_SIGNAL_CONTENTIONS,
  EMBER_SIGNAL_EXCEPTIONS,
  EMBER_SIGNAL_OLD_HEAP, /* in bytes */
  EMBER_SIGNAL_POOL_THREADS,
  EMBER_SIGNAL_POOL_QUEUE,
} EmberSignal;

typedef struct
{
  const EmberCounter *counters;
  guint n_counters;
  EmberRange range;
} EmberCounters;

/* All zeros where there is no such counter. Counters that differ only in their tags are added up. */
typedef struct
{
  guint n_points;
  double first;
  double last;
  double mean;
  double highest;
  guint n_rises;
  guint n_falls;
} EmberReading;

EmberReading ember_counter_read (const EmberCounter *counter, EmberRange range);
gboolean ember_counter_is_signal (const EmberCounter *counter);

EmberCounters ember_counters_of_inquiry (const EmberInquiry *inquiry);
EmberReading ember_counters_read (const EmberCounters *self, EmberSignal signal);

/* Applies the rules that need only counters, for each kind that has its bit in @kinds. */
void
ember_counters_examine (const EmberCounters *self, EmberInquiry *inquiry, guint n_processors, guint kinds);
