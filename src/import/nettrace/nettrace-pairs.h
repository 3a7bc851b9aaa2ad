#pragma once

#include "nettrace-tracker.h"

/* Operations that have begun and not yet ended, such as requests and queries. They often end on
 * another thread, so a start and its stop are matched by an id and never by thread. */

typedef struct
{
  EmberSpan span;
  char *name;
  char *group; /* nullable */
  GString *fields;
  gboolean is_link; /* it only ties what happens within it to its request, and becomes no span */
} NettraceOperation;

NettracePairs *nettrace_pairs_new (NettraceContext *context);

/* Begins an operation at @event, with the fields gathered in the context. It is known by @topic
 * and @id, or by the event's activity where @id is NULL.
 * Returns: (transfer none): the operation, until it is ended. */
NettraceOperation *nettrace_pairs_begin (NettracePairs *self,
                                         const NettraceEvent *event,
                                         EmberSpanKind kind,
                                         const char *topic,
                                         const char *id,
                                         const char *name,
                                         const char *group);

/* Returns: (transfer none) (nullable): the open operation that @event is about. */
NettraceOperation *
nettrace_pairs_find (NettracePairs *self, const NettraceEvent *event, const char *topic, const char *id);

/* Ends that operation and writes its span. Returns: whether there was one. */
gboolean
nettrace_pairs_end (NettracePairs *self, const NettraceEvent *event, const char *topic, const char *id);

/* Returns: the serial number of the incoming request that @event is part of, or 0. */
guint32 nettrace_pairs_find_request (const NettracePairs *self, const NettraceEvent *event);

/* Writes what is still open as unfinished. */
void nettrace_pairs_finish (NettracePairs *self);
void nettrace_pairs_free (NettracePairs *self);
