#pragma once

#include "ember-index-writer.h"
#include "native-waits.h"

/* Follows each thread on and off the processors, and at the end writes the metrics "wall" and
 * "off-cpu" and the kernel's unsampled share. Without switches it writes none of those.
 * Threads and stacks are the index's ids, and one thread's calls come in time order. */
typedef struct _NativeSchedule NativeSchedule;

typedef enum
{
  NATIVE_SWITCH_IN,
  NATIVE_SWITCH_BLOCKED,
  NATIVE_SWITCH_PREEMPTED,
} NativeSwitch;

/* @writer must outlive the result. */
NativeSchedule *native_schedule_new (EmberIndexWriter *writer);

void native_schedule_switch (NativeSchedule *self, guint32 thread, gint64 time, NativeSwitch kind);
/* @sample is one of the metric "cpu". */
void native_schedule_sample (NativeSchedule *self, const EmberSample *sample);
/* The thread was seen to be blocked at @stack. */
void native_schedule_wait_stack (NativeSchedule *self, guint32 thread, gint64 time, guint32 stack);
void native_schedule_exit (NativeSchedule *self, guint32 thread, gint64 time);

/* What /proc said of the thread. It gives reasons to the time blocked, and becomes spans. */
void native_schedule_add_wait (NativeSchedule *self, guint32 thread, const NativeWait *wait);
/* Leaves spans of locks and conditions to the runtime, whose events tell them from idle threads. */
void native_schedule_set_managed (NativeSchedule *self);

/* Says that switches were recorded, even if no thread made one. */
void native_schedule_expect_switches (NativeSchedule *self);

/* Call it once every frame of the importer's own has been added, and lost records are among the facts. */
void native_schedule_finish (NativeSchedule *self, gint64 end, gboolean samples_exclude_kernel);
void native_schedule_free (NativeSchedule *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NativeSchedule, native_schedule_free)
