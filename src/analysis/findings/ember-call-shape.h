#pragma once

#include "findings/ember-inquiry.h"

#define EMBER_CALL_KINDS (EMBER_KIND (EMBER_SPAN_HTTP) | EMBER_KIND (EMBER_SPAN_QUERY))

/* A shape is a query or a URL without its literals and ids, so that repeats of it are equal.
 * Both return (transfer full). */
char *ember_shape_of_query (const char *text);
/* With @is_loose, the last segment of a path that has several is an id, whatever it looks like. */
char *ember_shape_of_url (const char *url, gboolean is_loose);

/* Outbound calls of one shape. */
typedef struct
{
  char *shape;
  GPtrArray *calls; /* of EmberSpan, in time order */
} EmberCallGroup;

/* Returns: (transfer full): an array of EmberCallGroup, for the selected queries and HTTP calls. */
GPtrArray *ember_inquiry_group_calls (const EmberInquiry *self, gboolean is_loose);

/* Returns: the shape, in quotes and short enough for a sentence. */
const char *ember_say_shape (EmberInquiry *inquiry, const EmberCallGroup *group);
