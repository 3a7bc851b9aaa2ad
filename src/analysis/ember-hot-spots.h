#pragma once

#include "ember-profile.h"

/* A row of a flat list. It points into the trace. */
typedef struct
{
  guint32 id; /* of a symbol, an object type or a thread, as the list may be */
  const char *name;
  const char *label;
  EmberCost self;
  EmberCost total;
} EmberHotSpot;

typedef enum
{
  EMBER_SORT_SELF,
  EMBER_SORT_TOTAL,
  EMBER_SORT_LABEL
} EmberSort;

/* All of these block, and return (transfer full) arrays of EmberHotSpot without empty rows. */

/* A sample counts once towards a symbol's total, however often the symbol recurs in it. */
GArray *ember_hot_spots_of_symbols (const EmberProfile *profile, EmberSort sort);

/* What was allocated or thrown. `total` is all of a type, and `self` the part in large objects. */
GArray *ember_hot_spots_of_object_types (const EmberProfile *profile);

/* Makes a list, largest first, from an EmberCost for each symbol. */
GArray *ember_hot_spots_of_costs (const EmberProfile *profile, const EmberCost *costs);

/* Returns: the symbol that comes @direction (-1 or 1) from @symbol among those whose byte in @symbols
 * is set, costliest first. It wraps around, and is 0 if none of them has a cost. */
guint32
ember_hot_spots_step (const EmberProfile *profile, const guint8 *symbols, guint32 symbol, int direction);

/* Costs come largest first, and labels in alphabetical order. Ties go by name. */
void ember_hot_spots_sort (GArray *hot_spots, EmberSort sort);
