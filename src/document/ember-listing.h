#pragma once

#include "ember-event-list.h"
#include "ember-span-list.h"

/* What the Events page lists: spans, groups of spans, or raw events. */

/* More raw events than this are of no use to scroll through, and each holds its decoded payload. */
#define EMBER_RAW_EVENT_LIMIT 10000

typedef enum
{
  EMBER_LISTING_SPANS,
  EMBER_LISTING_BY_NAME,
  EMBER_LISTING_BY_STACK,
  EMBER_LISTING_RAW,
} EmberListingKind;

typedef struct
{
  EmberListingKind kind;
  EmberSpanKinds kinds;
  gboolean is_in_time_order; /* or else the longest first */
  gboolean is_reversed;
  char *text; /* nullable */

  /*< private >*/
  EmberTrace *trace;
  EmberQuery query;
} EmberListingRequest;

typedef struct
{
  EmberListingKind kind;
  guint n_rows;
  gboolean has_more;
  GPtrArray *spans; /* all that matched, also where they are grouped */
  GArray *groups;   /* of EmberSpanGroup */
  GArray *events;   /* of EmberRawEvent */
  EmberTrace *trace;
  EmberQuery query;
} EmberListing;

/* Returns: (transfer full): a copy of @choices for that trace and query. */
EmberListingRequest *
ember_listing_request_new (const EmberListingRequest *choices, EmberTrace *trace, const EmberQuery *query);
void ember_listing_request_free (EmberListingRequest *self);

/* Blocks; call from any thread but the main one. */
EmberListing *
ember_listing_new (const EmberListingRequest *request, GCancellable *cancellable, GError **error);
void ember_listing_free (EmberListing *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberListing, ember_listing_free)
