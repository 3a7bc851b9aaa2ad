#pragma once

#include <glib.h>

/* Which method held an address at a given time. A JIT compiler reuses the addresses of code
 * that was unloaded, so the address alone does not tell. Methods are the caller's non-zero ids. */
typedef struct _EmberCodeMap EmberCodeMap;

typedef struct
{
  guint64 start;
  guint32 size;
  guint32 method;
} EmberCodeRange;

EmberCodeMap *ember_code_map_new (void);

/* Call these three in time order. Code whose loading was not seen counts from the beginning. */
void ember_code_map_load (EmberCodeMap *self, EmberCodeRange range, gint64 time);
void ember_code_map_unload (EmberCodeMap *self, EmberCodeRange range, gint64 time);
void ember_code_map_note_alive (EmberCodeMap *self, EmberCodeRange range);

/* Returns: a number that grows with every unloading. */
guint ember_code_map_count_unloads (const EmberCodeMap *self);
/* Returns: whether code at or near @address was unloaded at or after @time. */
gboolean ember_code_map_may_have_changed (const EmberCodeMap *self, guint64 address, gint64 time);

/* Nothing can be added after the first lookup. Returns: the method, or 0. */
guint32 ember_code_map_lookup (EmberCodeMap *self, guint64 address, gint64 time);

void ember_code_map_free (EmberCodeMap *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCodeMap, ember_code_map_free)
