#pragma once

#include "compare/ember-comparison.h"

/* A method or a type on both sides. It points into the comparison. */
typedef struct
{
  guint32 id; /* of a symbol; or of an object type of the current trace, and 0 if that lacks it */
  const char *name;
  const char *label;
  EmberChange self;
  EmberChange total;
} EmberChangeRow;

typedef enum
{
  EMBER_ORDER_LABEL,
  EMBER_ORDER_BEFORE,
  EMBER_ORDER_AFTER,
  EMBER_ORDER_DELTA,
  EMBER_ORDER_RATIO
} EmberChangeOrder;

/* These block. Their lists are (transfer full) arrays of EmberChangeRow, the largest exclusive change first.
 */
GArray *ember_changes_of_symbols (const EmberComparison *comparison);
GArray *ember_changes_of_object_types (const EmberComparison *comparison);

EmberChange ember_comparison_judge_total (const EmberComparison *comparison);

/* Judges a cost that @measure finds in each run. */
typedef EmberCost (*EmberMeasureFunc) (const EmberProfile *run, gconstpointer user_data);

EmberChange
ember_comparison_judge (const EmberComparison *comparison, EmberMeasureFunc measure, gconstpointer user_data);

/* Numbers come largest first, whatever their sign, and labels in alphabetical order. */
void ember_changes_sort (GArray *rows, EmberChangeOrder order, gboolean is_inclusive);
int ember_change_compare (const EmberChange *a, const EmberChange *b, EmberChangeOrder order);

/* Returns: (transfer full): the methods that only the baseline has, outermost and costliest first,
 * as far as that is more than noise. @profile is a side of a comparison. */
GArray *ember_profile_list_gone (const EmberProfile *profile);
