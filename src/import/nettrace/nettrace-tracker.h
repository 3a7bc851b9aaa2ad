#pragma once

#include "ember-fields.h"
#include "nettrace-framing.h"
#include "nettrace-metadata.h"
#include "nettrace-stacks.h"

/* A tracker follows one subject through the events, such as collections or locks, and writes
 * samples, spans and counters for it. It sees the events in time order. */

typedef struct
{
  const NettraceMetadata *metadata;
  gint64 time;
  guint32 thread; /* the index's id */
  guint32 stack;  /* the file's id while it waits to be put in order, then the index's */
  guint32 payload_size;
  /* Counts the occasions on which its writer lost events. Where this differs between two events,
   * what lay between them is not known. */
  guint32 n_losses;
  const guint8 *payload;
  const guint8 *activity;
  const guint8 *related_activity;
} NettraceEvent;

typedef struct _NettracePairs NettracePairs;

/* What trackers share. */
typedef struct
{
  NettraceHeader header;
  EmberIndexWriter *writer;
  EmberFacts *facts;
  EmberCodeMap *code;
  NettraceStacks *stacks;
  NettracePairs *pairs;
  GArray *owners;                   /* of NettraceOwner, by thread: see nettrace-spaces.h */
  struct _NativeSchedule *schedule; /* nullable */
  gint64 paused;                    /* by collections, so far */
  guint n_pausing;                  /* threads that are stopping the process for a collection now */
  GString *fields;                  /* scratch space */
} NettraceContext;

/* The state of every tracker begins with a pointer to the context. */
typedef void (*NettraceHandler) (gpointer state, const NettraceEvent *event);

typedef struct
{
  gsize state_size;
  void (*init) (gpointer state); /* nullable, like finish and clear */
  /* Asked once for each kind of event. Returns: (nullable): what to call for events of that kind. */
  NettraceHandler (*choose) (const NettraceMetadata *metadata);
  void (*finish) (gpointer state);
  void (*clear) (gpointer state);
} NettraceTracker;

extern const NettraceTracker nettrace_activities_tracker;
extern const NettraceTracker nettrace_counters_tracker;
extern const NettraceTracker nettrace_diagnostic_source_tracker;
extern const NettraceTracker nettrace_gc_tracker;
extern const NettraceTracker nettrace_jit_tracker;
extern const NettraceTracker nettrace_methods_tracker;
extern const NettraceTracker nettrace_objects_tracker;
extern const NettraceTracker nettrace_pool_tracker;
extern const NettraceTracker nettrace_process_tracker;
extern const NettraceTracker nettrace_sampler_tracker;
extern const NettraceTracker nettrace_universal_tracker;
extern const NettraceTracker nettrace_waits_tracker;

/* @state is that of nettrace_methods_tracker, once finished. See nettrace_import_find_function(). */
guint32 nettrace_methods_find_function (gpointer state, guint64 address, gint64 time, gboolean is_inferred);

typedef struct
{
  NettraceProvider provider;
  guint32 id;
  NettraceHandler handler;
} NettraceRoute;

/* A NULL handler ends @routes. Returns: (nullable): the handler for @metadata. */
NettraceHandler nettrace_route (const NettraceRoute *routes, const NettraceMetadata *metadata);

static inline EmberReader
nettrace_event_payload (const NettraceEvent *event)
{
  return ember_reader (event->payload, event->payload_size);
}

/* Returns: (transfer full): the payload of an event that describes itself; see ember-fields.h. */
char *nettrace_event_decode (const NettraceEvent *event);

/* Returns: (transfer full): the value of @key, or an empty string. */
char *nettrace_field (const char *fields, const char *key);

/* For providers other than the runtime's, whose events go by name. */
typedef struct
{
  const char *provider;
  const char *name;
  NettraceHandler handler;
} NettraceNamedRoute;

/* @routes ends with an empty row. Returns: (nullable) */
NettraceHandler nettrace_route_by_name (const NettraceNamedRoute *routes, const NettraceMetadata *metadata);

/* Returns: the element of @array for @thread, growing it with zeros as needed. */
gpointer nettrace_thread_state (GArray *array, guint32 thread);

/* Returns: @words[@value], or "other" where the table has no such word. */
const char *nettrace_word (const char *const *words, gsize n_words, guint32 value);

/* Returns: a span that begins with @event, on its thread, at its stack and in its request. */
EmberSpan nettrace_span_at (const NettraceContext *context, const NettraceEvent *event, EmberSpanKind kind);

/* Gives @span its name and group (by default, the name), and the fields gathered in the context. */
void nettrace_span_describe (NettraceContext *context, EmberSpan *span, const char *name, const char *group);

/* Writes a span that was still open when the trace ended. */
void nettrace_span_write_unfinished (NettraceContext *context, EmberSpan span);
