#pragma once

#include "ember-profile.h"

/* A native module, and what it costs that its frames lack names, or have names that may be wrong. */
typedef struct
{
  EmberModule module;
  gboolean is_mine;
  gboolean is_lacking; /* any frame of it is such a one, in the selection or not */
  EmberCost self;      /* of the samples that end in such a frame */
  EmberCost total;     /* of those that have one anywhere */
} EmberModuleRow;

/* Blocks; call from any thread. The rows borrow from the trace.
 * Returns: (transfer full): an array of EmberModuleRow, the costliest lack first. */
GArray *ember_module_list_new (const EmberProfile *profile);

/* Returns: whether such a list has any rows. */
gboolean ember_index_has_native_modules (const EmberIndex *index);

/* For scripts: such as "not-found". */
const char *ember_module_row_get_code (const EmberModuleRow *row);
/* For people: such as "File not found". */
const char *ember_module_row_get_status (const EmberModuleRow *row);
/* Returns: (nullable): how to get its names. */
const char *ember_module_row_get_remedy (const EmberModuleRow *row);

/* Appends to @warnings, an array of EmberWarning, what is amiss with native samples and names. */
void ember_add_native_warnings (GArray *warnings, const EmberTrace *trace);
