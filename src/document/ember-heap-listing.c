#include "ember-heap-listing.h"

struct _EmberHeapListingRequest
{
  EmberHeapSubject *subject;
  GArray *series; /* up to the subject's snapshot */
  EmberHeapListChoice choice;
  EmberHeapTableOptions options;
  char *text;
  EmberQuery query;
};

EmberHeapListingRequest *
ember_heap_listing_request_new (EmberHeapState *state,
                                EmberHeapListChoice choice,
                                const EmberHeapTableOptions *options)
{
  EmberHeapListingRequest *self = g_new0 (EmberHeapListingRequest, 1);
  const GArray *series = ember_heap_state_get_series (state);

  *self = (EmberHeapListingRequest){
    ember_heap_state_dup_subject (state),  ember_heap_series_new (),         choice, *options,
    g_strstrip (g_strdup (options->text)), ember_query_copy (options->query)
  };
  self->options.text = self->text;
  self->options.query = &self->query;
  self->options.only_unreachable = choice == EMBER_HEAP_LIST_UNREACHABLE;
  for (int i = 0; i <= ember_heap_state_get_position (state); i++)
    {
      EmberHeapSide side = ember_heap_side_copy (&g_array_index (series, EmberHeapSide, i));

      g_array_append_val (self->series, side);
    }
  return self;
}

void
ember_heap_listing_request_free (EmberHeapListingRequest *self)
{
  ember_query_clear (&self->query);
  ember_heap_subject_free (self->subject);
  g_array_unref (self->series);
  g_free (self->text);
  g_free (self);
}

gpointer
ember_heap_listing_run (gpointer data, GCancellable *cancellable, GError **error)
{
  const EmberHeapListingRequest *request = data;
  EmberHeapListing *self = g_new0 (EmberHeapListing, 1);
  EmberHeapTableOptions options = request->options;
  const EmberHeapRow *suspect;

  if (request->series->len >= EMBER_SNAPSHOTS_OF_A_TREND)
    self->growing = ember_heap_series_find_growing (request->series);
  if (request->choice == EMBER_HEAP_LIST_GROWING)
    options.only_names = self->growing;
  self->table = ember_heap_table_new (&request->subject->side, &request->subject->base, &options);
  suspect = self->table->has_retained ? ember_heap_table_find_suspect (self->table) : NULL;
  self->suspect = suspect != NULL ? suspect->type : 0;
  return self;
}

void
ember_heap_listing_free (EmberHeapListing *self)
{
  g_clear_pointer (&self->growing, g_hash_table_unref);
  ember_heap_table_free (self->table);
  g_free (self);
}
