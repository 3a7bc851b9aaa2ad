#pragma once

#include <glib.h>

/* What a trace is made of, whatever its format. Importers write these and analyses read them.
 *
 * Times are nanoseconds from the start of the trace. Ids count from 1, and 0 means "none".
 * The index stores the numbers of these enumerations: see EMBER_SCHEMA_VERSION. */

#define EMBER_MICROSECOND G_GINT64_CONSTANT (1000)
#define EMBER_MILLISECOND G_GINT64_CONSTANT (1000000)
#define EMBER_SECOND G_GINT64_CONSTANT (1000000000)
/* About 52 days, which leaves room to add times up in 64 bits. */
#define EMBER_TIME_LIMIT (G_GINT64_CONSTANT (1) << 52)

typedef enum
{
  EMBER_OWNER_MINE,
  EMBER_OWNER_LIBRARY,
  EMBER_OWNER_FRAMEWORK,
  EMBER_OWNER_RUNTIME,
  EMBER_OWNER_NATIVE,
  EMBER_N_OWNERS,
} EmberOwner;

/* What the presence of a function on a stack says about its thread. */
typedef enum
{
  EMBER_ROLE_NONE,
  EMBER_ROLE_UNNAMED,     /* an address without a name */
  EMBER_ROLE_UNRESOLVED,  /* a place in a module that has no symbol for it */
  EMBER_ROLE_INFERRED,    /* not on the recorded stack: an inlined call, or a caller put back */
  EMBER_ROLE_SAFE_POINT,  /* where the runtime stops a thread; the work is the caller's */
  EMBER_ROLE_STUB,        /* generated glue between a caller and native code */
  EMBER_ROLE_CUT_MARKER,  /* stands for the lost root end of a stack */
  EMBER_ROLE_IDLE_LOOP,   /* idle when nothing with a name is beneath it */
  EMBER_ROLE_AWAITS_WORK, /* a wait beneath it is idleness */
  EMBER_ROLE_DOES_WORK,   /* a wait beneath it holds work up */
  EMBER_ROLE_BLOCKS_IDLE,
  EMBER_ROLE_BLOCKS_ON_LOCK,
  EMBER_ROLE_BLOCKS_ON_FILE,
  EMBER_ROLE_BLOCKS_ON_NETWORK,
  EMBER_ROLE_BLOCKS,
  EMBER_N_ROLES,
} EmberRole;

static inline gboolean
ember_role_blocks (EmberRole role)
{
  return role >= EMBER_ROLE_BLOCKS_IDLE;
}

typedef struct
{
  const char *name; /* as the trace spells it: Shop.Search+<RunAsync>d__3.MoveNext */
  const char *signature;
  const char *module;
  const char *name_space;  /* Shop */
  const char *type;        /* Search */
  const char *label;       /* Search.RunAsync (async) */
  const char *short_label; /* RunAsync (async) */
  EmberOwner owner;
  EmberRole role;
} EmberFunction;

/* A stack is the id of its leaf node. A node's parent has a smaller id. */
typedef struct
{
  guint32 parent;
  guint32 function;
} EmberStackNode;

typedef struct
{
  gint64 system_id;
  const char *name; /* may be empty */
  gboolean is_main;
} EmberThread;

typedef enum
{
  EMBER_TRAIT_NONE,
  EMBER_TRAIT_CLOSURE,
  EMBER_TRAIT_DELEGATE,
  EMBER_TRAIT_STATE_MACHINE,
  EMBER_N_TRAITS,
} EmberTrait;

/* A type that was allocated or thrown. */
typedef struct
{
  const char *name;
  const char *label;
  EmberTrait trait;
} EmberObjectType;

typedef enum
{
  EMBER_UNIT_TIME,
  EMBER_UNIT_BYTES,
  EMBER_UNIT_COUNT,
  EMBER_N_UNITS,
} EmberUnit;

typedef enum
{
  EMBER_SAMPLE_MANAGED = 1 << 0,
  EMBER_SAMPLE_EXTERNAL = 1 << 1,
  EMBER_SAMPLE_LARGE_OBJECT = 1 << 2,
  /* Where the thread was according to the kernel, which outranks what its stack suggests. */
  EMBER_SAMPLE_ON_CPU = 1 << 5,
  EMBER_SAMPLE_BLOCKED = 1 << 6,
  EMBER_SAMPLE_PREEMPTED = 1 << 7,
} EmberSampleFlags;

/* A cost at a stack. A sample whose unit is time covers the `weight` nanoseconds before `time`. */
typedef struct
{
  gint64 time;
  gint64 weight;
  guint32 stack;
  guint32 thread;
  guint32 object_type;
  guint8 flags;
} EmberSample;

typedef enum
{
  EMBER_SPAN_GC_PAUSE,
  EMBER_SPAN_GC_BLOCKING, /* the collection inside a pause */
  EMBER_SPAN_GC_BACKGROUND,
  EMBER_SPAN_LOCK,
  EMBER_SPAN_WAIT,
  EMBER_SPAN_REQUEST,
  EMBER_SPAN_HTTP,
  EMBER_SPAN_CONNECT,
  EMBER_SPAN_QUERY,
  EMBER_SPAN_FILE,
  EMBER_SPAN_EXCEPTION,
  EMBER_SPAN_POOL,
  EMBER_SPAN_JIT,
  EMBER_SPAN_ACTIVITY,
  EMBER_SPAN_SOCKET,
  EMBER_N_SPAN_KINDS,
} EmberSpanKind;

typedef enum
{
  EMBER_SPAN_UNFINISHED = 1 << 0, /* the trace ended first, so the duration is a lower bound */
  EMBER_SPAN_FAILED = 1 << 1,
  EMBER_SPAN_GUESSED = 1 << 2,    /* its end was matched by order, among several */
  EMBER_SPAN_INFERRED = 1 << 3,   /* from samples, not from events */
  EMBER_SPAN_HAS_STATUS = 1 << 4, /* so that not having failed means success */
  EMBER_SPAN_UNTIMED = 1 << 5,    /* it took time, but only its end was recorded */
  EMBER_SPAN_SAMPLED = 1 << 7,    /* what it waited on was seen by looking now and then */
} EmberSpanFlags;

typedef struct
{
  gint64 start;
  gint64 duration;
  guint32 thread;
  guint32 stack;
  guint32 name;    /* a string id: GET /orders/17 */
  guint32 group;   /* a string id, shared by spans that do the same thing: GET /orders/{id} */
  guint32 fields;  /* a string id: see ember-fields.h */
  guint32 request; /* the serial number of the incoming request that it is, or is part of */
  guint8 kind;
  guint8 flags;
  guint8 generation; /* of a collection */
} EmberSpan;

#define EMBER_NO_GENERATION G_MAXUINT8

static inline gint64
ember_span_end (const EmberSpan *span)
{
  return span->start + span->duration;
}

typedef enum
{
  EMBER_COUNTER_GENERAL,
  EMBER_COUNTER_HEAP, /* one part of the heap; the parts add up */
  EMBER_COUNTER_POOL,
  EMBER_N_COUNTER_KINDS,
} EmberCounterKind;

typedef struct
{
  gint64 time;
  double value;
} EmberPoint;

typedef struct
{
  const char *name;
  const char *label;
  const char *unit;
  const char *source;
  EmberCounterKind kind;
  GArray *points; /* of EmberPoint in time order, once loaded */
} EmberCounter;

typedef struct
{
  const char *provider;
  const char *name;
  const char *layout; /* see ember-payload.h */
  gint64 count;
} EmberEventType;

#define EMBER_ACTIVITY_ID_SIZE 16

/* An event as it was recorded. Its pointers are borrowed. */
typedef struct
{
  gint64 time;
  guint32 type;
  guint32 thread;
  guint32 stack;
  guint32 payload_size;
  const guint8 *payload;
  const guint8 *activity; /* NULL if it has none */
  const guint8 *related_activity;
} EmberEvent;

/* Reasons to trust a trace less. The words are chosen when they are shown, in the user's language. */
typedef enum
{
  EMBER_FLAW_TRUNCATED, /* the amount is the offset at which reading stopped */
  EMBER_FLAW_DAMAGED,   /* likewise */
  EMBER_FLAW_LOST_EVENTS,
  EMBER_FLAW_LOST_SAMPLES,   /* by the kernel */
  EMBER_FLAW_SLOWED_SAMPLER, /* how often the kernel throttled it */
  EMBER_FLAW_NOT_UNWOUND,    /* stack copies of an architecture that we cannot unwind */
  EMBER_FLAW_NO_NAMES,
  EMBER_FLAW_LOST_NAMES,
  EMBER_FLAW_SAMPLER_GAPS, /* the amount is nanoseconds */
  EMBER_FLAW_GUESSED_SPANS,
  EMBER_FLAW_REPAIRED_EVENTS,
  EMBER_FLAW_SKIPPED_RECORDS,
  EMBER_FLAW_ROUNDED_WEIGHTS,
  EMBER_FLAW_UNSAMPLED_KERNEL, /* nanoseconds on a processor, in a kernel that may not be sampled */
  EMBER_FLAW_OVER_QUOTA,       /* nanoseconds for which the process's cgroup was throttled */
  EMBER_FLAW_SAMPLING_REFUSED, /* by the kernel, so the runtime's sampler stood in */
  EMBER_N_FLAWS,
} EmberFlaw;

/* Texts are empty, and numbers 0, where the trace does not say. */
typedef struct
{
  const char *format;
  const char *process_name;
  const char *command_line;
  const char *runtime;
  const char *system;
  const char *architecture;
  const char *started; /* ISO 8601 */
  const char *context; /* packed as in ember-fields.h, with the keys of ember-context.h */
  gint64 pid;
  gint64 n_processors;
  gint64 duration;       /* to the last event of any kind */
  gint64 end;            /* to the last event that is not bookkeeping */
  gint64 recorded_spans; /* a bit for each EmberSpanKind that is known to have been switched on */
  gint64 is_untimed;     /* the file has no timestamps, so every sample is at time 0 */
  gint64 is_summed;      /* one sample may stand for many that were taken */
  gint64 is_foreign;     /* not known to be of .NET, so waits cannot be told from work, nor advice given */
  gint64 flaws[EMBER_N_FLAWS];
} EmberFacts;

/* Searches @records, each of which begins with a time, in time order.
 * Returns: the position of the first at or after @time, or @length. */
static inline gsize
ember_find_time (gconstpointer records, gsize length, gsize record_size, gint64 time)
{
  gsize low = 0;

  while (low < length)
    {
      gsize middle = low + (length - low) / 2;

      if (G_STRUCT_MEMBER (gint64, records, middle * record_size) < time)
        low = middle + 1;
      else
        length = middle;
    }
  return low;
}
