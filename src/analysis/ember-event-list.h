#pragma once

#include "ember-trace.h"

/* A raw event with its payload decoded. */
typedef struct
{
  gint64 time;
  const EmberEventType *type;
  guint32 thread;
  guint32 stack;
  char *fields; /* see ember-fields.h */
} EmberRawEvent;

typedef struct
{
  const char *name_pattern; /* a glob for "Provider/Name" or for "Name"; nullable */
  const char *text;         /* to be found in the name or the payload, in any ASCII case; nullable */
} EmberEventSearch;

/* Returns: FALSE to stop. To keep the fields, steal them. */
typedef gboolean (*EmberRawEventFunc) (EmberRawEvent *event, gpointer user_data);

/* Visits the events that @query and @search select, in time order. Blocks on the database; call
 * from any thread but the main one. */
gboolean ember_raw_events_each (const EmberTrace *trace,
                                const EmberQuery *query,
                                EmberEventSearch search,
                                EmberRawEventFunc func,
                                gpointer user_data,
                                GCancellable *cancellable,
                                GError **error);

/* Returns: (transfer full): "Provider/Name". */
char *ember_event_type_dup_name (const EmberEventType *type);

/* Versions of one event are counted together.
 * Returns: (transfer full): a gint64 for each "Provider/Name" that occurs. */
GTree *ember_trace_count_events (const EmberTrace *trace, gint64 *total);
