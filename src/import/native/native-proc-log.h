#pragma once

#include "ember-id-map.h"
#include "ember-source.h"
#include "native-schedule.h"

/* Reads what the recorder saw in /proc: waits go to the schedule, and IO and throttling become
 * counters. help/reference/recording-cpu.md has the form of the log. */
typedef struct
{
  guint64 origin; /* CLOCK_MONOTONIC at time 0; this and `end` are 0 where they are not known */
  gint64 end;
  EmberIdMap outer_ids; /* of the process's threads, by the ids that they have in their container */

  /*< private >*/
  EmberIndexWriter *writer;
  NativeSchedule *schedule;
  guint32 pid;
  gint64 real_time;
  const char *command_line;
  GHashTable *threads;
  gint64 last_quota[4];
  gboolean uses_perf;
} NativeProcLog;

/* Both arguments must outlive the result. */
NativeProcLog *native_proc_log_new (EmberIndexWriter *writer, NativeSchedule *schedule);
gboolean native_proc_log_read (NativeProcLog *self, EmberSource *source, GError **error);

/* Supplies what the other parts of the recording have not. */
void native_proc_log_finish (NativeProcLog *self, gboolean is_managed);
void native_proc_log_free (NativeProcLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NativeProcLog, native_proc_log_free)
