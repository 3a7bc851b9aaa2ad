#include "nettrace-tracker.h"

#include "ember-payload.h"
#include "nettrace-pairs.h"

NettraceHandler
nettrace_route (const NettraceRoute *routes, const NettraceMetadata *metadata)
{
  while (routes->handler != NULL && (routes->provider != metadata->provider || routes->id != metadata->id))
    routes++;
  return routes->handler;
}

NettraceHandler
nettrace_route_by_name (const NettraceNamedRoute *routes, const NettraceMetadata *metadata)
{
  while (routes->handler != NULL && !nettrace_metadata_is (metadata, routes->provider, routes->name))
    routes++;
  return routes->handler;
}

char *
nettrace_event_decode (const NettraceEvent *event)
{
  GString *fields = g_string_new (NULL);

  ember_payload_decode (event->metadata->layout, nettrace_event_payload (event), fields);
  return g_string_free (fields, FALSE);
}

char *
nettrace_field (const char *fields, const char *key)
{
  char *value = ember_fields_lookup (fields, key);

  return value != NULL ? value : g_strdup ("");
}

gpointer
nettrace_thread_state (GArray *array, guint32 thread)
{
  if (thread >= array->len)
    g_array_set_size (array, thread + 1);
  return array->data + (gsize) thread * g_array_get_element_size (array);
}

const char *
nettrace_word (const char *const *words, gsize n_words, guint32 value)
{
  return value < n_words && words[value] != NULL ? words[value] : "other";
}

EmberSpan
nettrace_span_at (const NettraceContext *context, const NettraceEvent *event, EmberSpanKind kind)
{
  return (EmberSpan){
    .start = event->time,
    .thread = event->thread,
    .stack = event->stack,
    .request = nettrace_pairs_find_request (context->pairs, event),
    .kind = kind,
  };
}

void
nettrace_span_describe (NettraceContext *context, EmberSpan *span, const char *name, const char *group)
{
  span->name = ember_index_writer_intern_string (context->writer, name);
  span->group = group != NULL ? ember_index_writer_intern_string (context->writer, group) : span->name;
  span->fields = ember_index_writer_intern_string (context->writer, context->fields->str);
  g_string_truncate (context->fields, 0);
}

void
nettrace_span_write_unfinished (NettraceContext *context, EmberSpan span)
{
  span.duration = MAX (0, context->facts->end - span.start);
  span.flags |= EMBER_SPAN_UNFINISHED;
  ember_index_writer_add_span (context->writer, &span);
}
