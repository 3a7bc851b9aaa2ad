#include "ember-display-list.h"

#include <math.h>

static void
item_clear (gpointer data)
{
  EmberItem *item = data;

  g_clear_object (&item->text);
  g_clear_pointer (&item->vertices, g_array_unref);
}

static void
tip_clear (gpointer tip)
{
  g_free (((EmberTip *) tip)->text);
}

EmberDisplayList *
ember_display_list_new (void)
{
  EmberDisplayList *self = g_new (EmberDisplayList, 1);

  self->items = g_array_new (FALSE, FALSE, sizeof (EmberItem));
  self->hits = g_array_new (FALSE, FALSE, sizeof (EmberHit));
  self->tips = g_array_new (FALSE, FALSE, sizeof (EmberTip));
  g_array_set_clear_func (self->items, item_clear);
  g_array_set_clear_func (self->tips, tip_clear);
  return self;
}

void
ember_display_list_free (EmberDisplayList *self)
{
  g_array_unref (self->items);
  g_array_unref (self->hits);
  g_array_unref (self->tips);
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

EmberBox
ember_item_get_bounds (const EmberItem *item)
{
  EmberVertex least = { INFINITY, INFINITY };
  EmberVertex most = { -INFINITY, -INFINITY };

  if (item->vertices == NULL || item->vertices->len == 0)
    return item->box;
  for (guint i = 0; i < item->vertices->len; i++)
    {
      EmberVertex vertex = g_array_index (item->vertices, EmberVertex, i);

      least = (EmberVertex){ MIN (least.x, vertex.x), MIN (least.y, vertex.y) };
      most = (EmberVertex){ MAX (most.x, vertex.x), MAX (most.y, vertex.y) };
    }
  return (EmberBox){ least.x, least.y, most.x - least.x, most.y - least.y };
}

void
ember_display_list_crop (EmberDisplayList *self, double bottom)
{
  for (guint i = self->items->len; i-- > 0;)
    {
      EmberItem *item = &g_array_index (self->items, EmberItem, i);
      EmberBox bounds = ember_item_get_bounds (item);

      if (bounds.y + bounds.height <= bottom + 1)
        continue;
      if (item->text != NULL || item->vertices != NULL || item->box.y >= bottom)
        g_array_remove_index (self->items, i);
      else
        item->box.height = bottom - item->box.y;
    }
  for (guint i = self->hits->len; i-- > 0;)
    {
      EmberBox box = g_array_index (self->hits, EmberHit, i).box;

      if (box.y + box.height > bottom + 1)
        g_array_remove_index (self->hits, i);
    }
}

EmberBox
ember_item_get_ink (const EmberItem *item)
{
  return ember_box_inset (item->box, 0, item->box.height / 8);
}

guint
ember_display_list_count_texts (const EmberDisplayList *self, EmberBox box)
{
  guint count = 0;

  for (guint i = 0; i < self->items->len; i++)
    {
      const EmberItem *item = &g_array_index (self->items, EmberItem, i);

      count += item->text != NULL && ember_boxes_meet (ember_item_get_ink (item), box);
    }
  return count;
}
