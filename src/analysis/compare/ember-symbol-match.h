#pragma once

#include "ember-symbol-table.h"

/* Finds each symbol of @other among those of @shared, across builds, and appends those that are
 * not there. @other's texts must outlive @shared.
 * Returns: (transfer full): the id in @shared of each symbol of @other. */
guint32 *ember_symbols_match (EmberSymbolTable *shared, const EmberSymbolTable *other);
