#pragma once

#include <glib.h>

/* Names for ranges of addresses: a binary's symbols, or the kernel's. They are sorted once, because
 * libdw's own lookup walks the whole table for each address. */
typedef struct _EmberNameList EmberNameList;

typedef struct
{
  guint64 start;
  guint64 end;      /* without a size, how far it may reach if no other name comes first */
  const char *name; /* must outlive the list */
  gboolean has_size;
  gboolean is_global;
} EmberNamedRange;

EmberNameList *ember_name_list_new (void);
/* Nothing can be added after the first lookup. */
void ember_name_list_add (EmberNameList *self, const EmberNamedRange *range);
/* Returns: (nullable): the name, and among aliases the one that a programmer would have called. */
const char *ember_name_list_lookup (EmberNameList *self, guint64 address);
void ember_name_list_free (EmberNameList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberNameList, ember_name_list_free)
