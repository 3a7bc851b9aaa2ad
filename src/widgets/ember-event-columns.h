#pragma once

#include "ember-listing.h"
#include "ember-table.h"

/* How a listing looks as a table. */

#define EMBER_START_COLUMN 1
#define EMBER_DURATION_COLUMN 2

const EmberColumn *ember_listing_get_columns (const EmberListing *listing);
EmberCellContent ember_listing_fill (const EmberListing *listing, guint row, guint column);

/* Returns: (nullable): the span of @row, or the longest in its group. */
const EmberSpan *ember_listing_get_span (const EmberListing *listing, guint row);
