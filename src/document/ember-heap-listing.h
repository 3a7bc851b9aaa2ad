#pragma once

#include "ember-heap-state.h"
#include "heap/ember-heap-table.h"

/* The Heap page's table of types, as work for a background thread. */

typedef enum
{
  EMBER_HEAP_LIST_ALL,
  EMBER_HEAP_LIST_UNREACHABLE,
  EMBER_HEAP_LIST_GROWING,
} EmberHeapListChoice;

/* Growth from each snapshot to the next says more than a comparison only from this many on. */
#define EMBER_SNAPSHOTS_OF_A_TREND 3

typedef struct
{
  EmberHeapTable *table;
  GHashTable *growing; /* the names of the types that grow every time; NULL if there is no trend */
  guint32 suspect;     /* a type, or 0 */
} EmberHeapListing;

typedef struct _EmberHeapListingRequest EmberHeapListingRequest;

/* Copies @options, with its text and its query, neither of which may be NULL. */
EmberHeapListingRequest *ember_heap_listing_request_new (EmberHeapState *state,
                                                         EmberHeapListChoice choice,
                                                         const EmberHeapTableOptions *options);
void ember_heap_listing_request_free (EmberHeapListingRequest *self);

/* The `run` of an EmberWork. Returns: (transfer full): an EmberHeapListing. */
gpointer ember_heap_listing_run (gpointer data, GCancellable *cancellable, GError **error);
void ember_heap_listing_free (EmberHeapListing *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHeapListing, ember_heap_listing_free)
