#include "ember-id-map.h"
#include "ember-large.h"

#define FIRST_SIZE 64
#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)

static gsize
find_home (const EmberIdMap *self, guint64 key)
{
  return (gsize) (((key ^ key >> 29) * GOLDEN_RATIO) >> 32) & (self->n_slots - 1);
}

void
ember_id_map_prefetch (const EmberIdMap *self, guint64 key)
{
  if (self->n_slots > 0)
    __builtin_prefetch (&self->slots[find_home (self, key)], 1);
}

static struct EmberIdSlot *
find_slot (const EmberIdMap *self, guint64 key)
{
  gsize mask = self->n_slots - 1;
  gsize i = find_home (self, key);

  while (self->slots[i].id != 0 && self->slots[i].key != key)
    i = (i + 1) & mask;
  return &self->slots[i];
}

static void
grow (EmberIdMap *self, gsize n_slots)
{
  g_autofree struct EmberIdSlot *old_slots = self->slots;
  gsize n_old_slots = self->n_slots;

  self->n_slots = MAX (FIRST_SIZE, n_slots);
  self->slots = ember_large_new0 (struct EmberIdSlot, self->n_slots);
  for (gsize i = 0; i < n_old_slots; i++)
    if (old_slots[i].id != 0)
      *find_slot (self, old_slots[i].key) = old_slots[i];
}

void
ember_id_map_reserve (EmberIdMap *self, gsize n_keys)
{
  if (n_keys * 2 > self->n_slots)
    grow (self, (gsize) 1 << g_bit_storage (n_keys * 2));
}

guint32
ember_id_map_lookup (const EmberIdMap *self, guint64 key)
{
  return self->n_slots > 0 ? find_slot (self, key)->id : 0;
}

guint32 *
ember_id_map_slot (EmberIdMap *self, guint64 key)
{
  struct EmberIdSlot *slot;

  if (self->n_used * 2 >= self->n_slots)
    grow (self, self->n_slots * 2);
  slot = find_slot (self, key);
  if (slot->id == 0)
    {
      slot->key = key;
      self->n_used++;
    }
  return &slot->id;
}

void
ember_id_map_clear (EmberIdMap *self)
{
  g_free (self->slots);
  *self = (EmberIdMap){ 0 };
}
