#include "ember-call-list.h"

EmberCallList *
ember_call_list_new (EmberProfile *profile,
                     EmberComparison *comparison,
                     gboolean is_of_types,
                     EmberRowOrder order)
{
  EmberCallList list = { ember_profile_ref (profile),
                         comparison != NULL ? ember_comparison_ref (comparison) : NULL, is_of_types, order };

  return g_memdup2 (&list, sizeof list);
}

void
ember_call_list_free (EmberCallList *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  ember_profile_unref (self->profile);
  g_free (self);
}

gpointer
ember_call_list_run (gpointer request, GCancellable *cancellable, GError **error)
{
  const EmberCallList *asked = request;
  EmberCallList *self =
      ember_call_list_new (asked->profile, asked->comparison, asked->is_of_types, asked->order);

  if (self->comparison != NULL)
    {
      self->rows = self->is_of_types ? ember_changes_of_object_types (self->comparison)
                                     : ember_changes_of_symbols (self->comparison);
      ember_changes_sort (self->rows, self->order.change, self->order.is_inclusive);
    }
  else if (self->is_of_types)
    {
      self->rows = ember_hot_spots_of_object_types (self->profile);
      ember_hot_spots_sort (self->rows, self->order.sort);
    }
  else
    self->rows = ember_hot_spots_of_symbols (self->profile, self->order.sort);
  return self;
}

static guint
position_of (const EmberCallList *self, guint row)
{
  return self->order.is_reversed ? self->rows->len - 1 - row : row;
}

const EmberHotSpot *
ember_call_list_get_hot_spot (const EmberCallList *self, guint row)
{
  return &g_array_index (self->rows, EmberHotSpot, position_of (self, row));
}

const EmberChangeRow *
ember_call_list_get_change (const EmberCallList *self, guint row)
{
  return &g_array_index (self->rows, EmberChangeRow, position_of (self, row));
}

guint32
ember_call_list_get_id (const EmberCallList *self, guint row)
{
  return self->comparison != NULL ? ember_call_list_get_change (self, row)->id
                                  : ember_call_list_get_hot_spot (self, row)->id;
}
