#pragma once

#include "ember-model.h"

/* What a blocked thread waits for, as far as /proc tells. */
typedef enum
{
  NATIVE_REASON_UNKNOWN,
  NATIVE_REASON_LOCK,
  NATIVE_REASON_CONDITION,
  NATIVE_REASON_FUTEX, /* one of those two */
  NATIVE_REASON_FILE,
  NATIVE_REASON_SOCKET,
  NATIVE_REASON_SLEEP,
  NATIVE_REASON_CHILD,
  NATIVE_REASON_FULL_PIPE,
  NATIVE_REASON_PIPE,
  NATIVE_REASON_EVENTS,
  NATIVE_N_REASONS,
} NativeReason;

typedef struct
{
  const char *frame; /* what stands at the leaf of its stacks */
  EmberRole role;
  const char *span_name; /* NULL where the thread is idle, or the reason unknown */
  EmberSpanKind span_kind;
} NativeReasonInfo;

extern const NativeReasonInfo native_reasons[NATIVE_N_REASONS];

/* The texts are the system call, the kernel's wait channel and the descriptor's file. Each is
 * empty where it is not known. */
NativeReason native_reason_classify (const char *call,
                                     const char *channel,
                                     const char *target,
                                     gboolean is_uninterruptible);

/* A thread that was found blocked. */
typedef struct
{
  gint64 seen;
  gint64 until; /* the first look that found it had moved on, or G_MAXINT64 */
  NativeReason reason;
  guint32 name; /* string ids, for its span */
  guint32 group;
  guint32 fields;
} NativeWait;
