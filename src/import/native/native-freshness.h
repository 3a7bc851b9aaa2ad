#pragma once

#include "ember-native-code.h"

/* Native names come from files outside the trace. An index is good only while the search for them
 * would end the same way, so that installing a debug package, say, takes effect by itself. */

/* @paths is the set of those that were looked for, found or not. */
void native_freshness_store (EmberDatabase *database, GHashTable *paths);

/* Blocks; call from any thread. Returns: FALSE if the trace should be imported again. */
gboolean native_freshness_check (const EmberNativeCode *code);
