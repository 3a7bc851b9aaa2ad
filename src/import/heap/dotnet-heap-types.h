#pragma once

#include "heap/ember-heap-draft.h"

/* What the names in a .NET heap snapshot mean. All are spelled as .gcdump files have them, so that
 * snapshots from either source can be compared. */

/* Returns: (transfer full): "List<System.String>[]" for the runtime's "List`1[System.String][]". */
char *dotnet_heap_respell (const char *runtime_name);

/* Returns: the type of a pseudo-node such as "[local vars]" or "[static var System.Type.Field]". */
guint32 dotnet_heap_intern_root (EmberHeapDraft *draft, EmberIndexWriter *writer, const char *name);

/* Gives an object type its label, namespace, owner and role. @module and @entry_module may be empty. */
void dotnet_heap_describe_type (EmberHeapType *type,
                                EmberIndexWriter *writer,
                                const char *module,
                                const char *entry_module);
