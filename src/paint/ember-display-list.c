#include "ember-display-list.h"

static void
item_clear (gpointer data)
{
  EmberItem *item = data;

  g_clear_object (&item->text);
  g_clear_pointer (&item->vertices, g_array_unref);
}

EmberDisplayList *
ember_display_list_new (void)
{
  EmberDisplayList *self = g_new (EmberDisplayList, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (EmberItem));
  self->hits = g_array_new (FALSE, FALSE, sizeof (EmberHit));
  g_array_set_clear_func (self->items, item_clear);
  return self;
}

void
ember_display_list_free (EmberDisplayList *self)
{
  g_array_unref (self->items);
  g_array_unref (self->hits);
  g_free (self);
}

const EmberHit *
ember_display_list_pick (const EmberDisplayList *self, double x, double y)
{
  for (guint i = self->hits->len; i-- > 0;)
    {
      const EmberHit *hit = &g_array_index (self->hits, EmberHit, i);

      if (x >= hit->box.x && x < hit->box.x + hit->box.width && y >= hit->box.y &&
          y < hit->box.y + hit->box.height)
        return hit;
    }
  return NULL;
}
