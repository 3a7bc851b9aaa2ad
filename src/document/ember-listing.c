#include "ember-listing.h"

EmberListingRequest *
ember_listing_request_new (const EmberListingRequest *choices, EmberTrace *trace, const EmberQuery *query)
{
  EmberListingRequest *self = g_memdup2 (choices, sizeof *choices);

  self->text = g_strdup (choices->text);
  self->trace = ember_trace_ref (trace);
  self->query = ember_query_copy (query);
  return self;
}

void
ember_listing_request_free (EmberListingRequest *self)
{
  g_free (self->text);
  ember_trace_unref (self->trace);
  ember_query_clear (&self->query);
  g_free (self);
}

static void
raw_event_clear (gpointer event)
{
  g_free (((EmberRawEvent *) event)->fields);
}

static gboolean
keep_event (EmberRawEvent *event, gpointer user_data)
{
  EmberListing *self = user_data;

  self->has_more = self->n_rows == EMBER_RAW_EVENT_LIMIT;
  if (self->has_more)
    return FALSE;
  self->n_rows = g_array_append_vals (self->events, event, 1)->len;
  event->fields = NULL;
  return TRUE;
}

static void
reverse (GPtrArray *spans)
{
  for (guint i = 0; i < spans->len / 2; i++)
    {
      gpointer first = spans->pdata[i];

      spans->pdata[i] = spans->pdata[spans->len - 1 - i];
      spans->pdata[spans->len - 1 - i] = first;
    }
}

static void
list_spans (EmberListing *self, const EmberListingRequest *request)
{
  self->spans = ember_spans_list (self->trace, &self->query, request->kinds, EMBER_SPANS_OVERLAPPING);
  if (request->text != NULL)
    ember_spans_keep_matching (self->trace, self->spans, request->text);

  if (self->kind != EMBER_LISTING_SPANS)
    {
      self->groups = ember_spans_group (self->trace, self->spans,
                                        self->kind == EMBER_LISTING_BY_NAME ? EMBER_GROUP_BY_NAME
                                                                            : EMBER_GROUP_BY_STACK);
      self->n_rows = self->groups->len;
      return;
    }
  if (!request->is_in_time_order)
    ember_spans_sort_longest_first (self->spans);
  if (request->is_reversed)
    reverse (self->spans);
  self->n_rows = self->spans->len;
}

EmberListing *
ember_listing_new (const EmberListingRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberListing) self = g_new0 (EmberListing, 1);

  self->kind = request->kind;
  self->trace = ember_trace_ref (request->trace);
  self->query = ember_query_copy (&request->query);
  if (self->kind != EMBER_LISTING_RAW)
    {
      list_spans (self, request);
      return g_steal_pointer (&self);
    }

  self->events = g_array_new (FALSE, FALSE, sizeof (EmberRawEvent));
  g_array_set_clear_func (self->events, raw_event_clear);
  if (!ember_raw_events_each (self->trace, &self->query, (EmberEventSearch){ .text = request->text },
                              keep_event, self, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
ember_listing_free (EmberListing *self)
{
  g_clear_pointer (&self->spans, g_ptr_array_unref);
  g_clear_pointer (&self->groups, g_array_unref);
  g_clear_pointer (&self->events, g_array_unref);
  ember_query_clear (&self->query);
  ember_trace_unref (self->trace);
  g_free (self);
}
