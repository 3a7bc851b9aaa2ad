#pragma once

#include "ember-trace.h"

typedef enum
{
  EMBER_SPENT_OWN_CODE,
  EMBER_SPENT_FRAMEWORK, /* with libraries and native code */
  EMBER_SPENT_GC,
  EMBER_SPENT_JIT,
  EMBER_SPENT_LOCKS,
  EMBER_SPENT_BLOCKED, /* pool threads that wait for tasks, events or timers */
  EMBER_SPENT_IO,
  EMBER_SPENT_UNSEEN, /* the part of a request in which nothing was recorded, such as an await */
  EMBER_N_SPENT,
} EmberSpent;

/* Where time went: one bar. */
typedef struct
{
  gint64 parts[EMBER_N_SPENT];
  gint64 total;          /* 0 if it is not known */
  guint n_requests;      /* if not 0, the times are the means over this many requests */
  EmberUnit unit;        /* time, unless the trace only counts its samples */
  gboolean is_too_short; /* for the sampler to see, so that only the total means anything */
} EmberTimeSplit;

const char *ember_spent_get_id (EmberSpent part);
const char *ember_spent_get_label (EmberSpent part);

/* Returns: (transfer full): such as "Your code 80%, GC 12%, Framework 8%", the largest first. */
char *ember_time_split_dup_text (const EmberTimeSplit *self);
