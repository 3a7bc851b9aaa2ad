#pragma once

#include "ember-heap.h"

typedef struct
{
  guint32 node;
  guint32 field; /* see EmberHeapGraph.edge_name */
} EmberHeapObject;

typedef enum
{
  EMBER_OBJECTS_ALL,
  EMBER_OBJECTS_OF_TYPE,
  EMBER_OBJECTS_REFERRERS,  /* of a node; roots are among them */
  EMBER_OBJECTS_REFERENCES, /* likewise */
} EmberHeapObjectKind;

/* Lists the @limit objects that retain most, and counts them all in @n_found. @subject is the type or
 * the node that @kind is about. Blocks; call from any thread.
 * Returns: (transfer full): an array of EmberHeapObject. */
GArray *ember_heap_list_objects (const EmberHeap *heap,
                                 EmberHeapObjectKind kind,
                                 guint32 subject,
                                 guint limit,
                                 guint *n_found);

/* Returns: (transfer full): such as "0x7f3a5c012340". */
char *ember_heap_dup_address (const EmberHeap *heap, guint32 node);
