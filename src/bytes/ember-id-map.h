#pragma once

#include <glib.h>

/* Maps 64-bit keys to non-zero 32-bit ids. All zeros is an empty map.
 *
 * GHashTable would need an allocation for each key, and g_int64_hash() in GLib 2.74
 * ignores the high half, which is where half of every (parent, frame) key lies. */
typedef struct
{
  struct EmberIdSlot
  {
    guint64 key;
    guint32 id;
  } * slots;
  gsize n_slots;
  gsize n_used;
} EmberIdMap;

static inline guint64
ember_id_pair (guint32 high, guint32 low)
{
  return (guint64) high << 32 | low;
}

/* Returns: the id of @key, or 0. */
guint32 ember_id_map_lookup (const EmberIdMap *self, guint64 key);

/* Returns: (transfer none): where the id of @key is kept, valid until the next call. It
 * holds 0 for a new key, and the caller must then store an id there. */
guint32 *ember_id_map_slot (EmberIdMap *self, guint64 key);

void ember_id_map_reserve (EmberIdMap *self, gsize n_keys);

/* Says that @key will be wanted soon. */
void ember_id_map_prefetch (const EmberIdMap *self, guint64 key);

void ember_id_map_clear (EmberIdMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberIdMap, ember_id_map_clear)
