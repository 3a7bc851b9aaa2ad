#pragma once

#include "perf-header.h"

/* One of the kernel's records, taken apart. The readers borrow its bytes. */
typedef struct
{
  PerfRecord record; /* its body without the fields that were read from its end */
  const PerfEvent *event;
  guint32 pid;
  guint32 tid;
  guint64 clock; /* 0 if it has no time */

  /* Of a sample. */
  guint64 ip;
  guint64 period;
  EmberReader counts; /* see perf_entry_next_count() */
  EmberReader chain;
  EmberReader registers; /* empty unless they are those of a 64-bit program */
  EmberReader stack;
} PerfEntry;

/* Returns: FALSE if @record is damaged. */
gboolean perf_entry_parse (PerfEntry *self, const PerfHeader *header, const PerfRecord *record);

/* A group's leader can sample for its members, by reading their counters. Takes the next from `counts`.
 * Returns: FALSE if there are no more. */
gboolean perf_entry_next_count (PerfEntry *self, guint64 *id, guint64 *count);
