#pragma once

#include "ember-index.h"

/* Returns: FALSE to stop. @event is valid during the call only. */
typedef gboolean (*EmberEventFunc) (const EmberEvent *event, gpointer user_data);

/* Visits the raw events from @from up to but not including @to, in time order.
 * Blocks on the database; call from any thread but the main one. */
gboolean ember_index_each_event (const EmberIndex *self,
                                 gint64 from,
                                 gint64 to,
                                 EmberEventFunc func,
                                 gpointer user_data,
                                 GCancellable *cancellable,
                                 GError **error);
