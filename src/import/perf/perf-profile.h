#pragma once

#include "native/native-functions.h"
#include "native/native-schedule.h"
#include "perf-import.h"

/* What perf.data and its text have in common: events become metrics, tasks become threads, and
 * perf's clock becomes the trace's time. A clock of 0 means that the record has none. */
typedef struct _PerfProfile PerfProfile;

typedef struct
{
  guint32 pid;
  guint32 tid;
  guint64 clock;
} PerfMoment;

typedef enum
{
  PERF_KIND_COUNTER,
  PERF_KIND_CLOCK,  /* its periods are nanoseconds on a processor */
  PERF_KIND_SWITCH, /* it samples threads as they leave a processor */
} PerfEventKind;

/* @writer and @hooks must outlive the result. */
PerfProfile *perf_profile_new (EmberIndexWriter *writer, const PerfImportHooks *hooks);
void perf_profile_free (PerfProfile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PerfProfile, perf_profile_free)

/* Returns: (transfer none) */
NativeFunctions *perf_profile_get_functions (PerfProfile *self);

/* Returns: the clock at the start of the trace, which its first sample or switch fixes; or 0. */
guint64 perf_profile_get_origin (const PerfProfile *self);
gint64 perf_profile_time (const PerfProfile *self, guint64 clock);

/* @name is as perf spells it, such as "cpu-clock:u". Returns: the event's number, from 1. */
guint32
perf_profile_add_event (PerfProfile *self, const char *name, PerfEventKind kind, gboolean excludes_kernel);
void
perf_profile_add_sample (PerfProfile *self, guint32 number, PerfMoment moment, guint64 period, guint32 stack);

void perf_profile_name_task (PerfProfile *self, PerfMoment moment, const char *name);
void perf_profile_fork_task (PerfProfile *self, PerfMoment child, guint32 parent_tid);
void perf_profile_switch_task (PerfProfile *self, PerfMoment moment, NativeSwitch kind);
void perf_profile_end_task (PerfProfile *self, PerfMoment moment);

/* Ends a reading that stopped at @offset for @cause, which is nullable. A file that is cut short or
 * damaged after its first sample succeeds, with a flaw. */
gboolean perf_profile_finish (PerfProfile *self, const GError *cause, guint64 offset, GError **error);
