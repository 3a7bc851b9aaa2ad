#pragma once

#include "ember-call-rows.h"

/* A flat list of methods or of types, as it is asked for and as it comes back. */
typedef struct
{
  EmberProfile *profile;
  EmberComparison *comparison; /* nullable */
  gboolean is_of_types;
  EmberRowOrder order;
  GArray *rows; /* of EmberHotSpot or, in a comparison, of EmberChangeRow */
} EmberCallList;

/* Returns: (transfer full): a list that has no rows yet. */
EmberCallList *ember_call_list_new (EmberProfile *profile,
                                    EmberComparison *comparison,
                                    gboolean is_of_types,
                                    EmberRowOrder order);
void ember_call_list_free (EmberCallList *self);

/* The `run` of an EmberWork. Returns: (transfer full): a copy of @request with its rows. */
gpointer ember_call_list_run (gpointer request, GCancellable *cancellable, GError **error);

const EmberHotSpot *ember_call_list_get_hot_spot (const EmberCallList *self, guint row);
const EmberChangeRow *ember_call_list_get_change (const EmberCallList *self, guint row);

/* Returns: the symbol or the object type in @row. */
guint32 ember_call_list_get_id (const EmberCallList *self, guint row);
