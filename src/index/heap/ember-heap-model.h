#pragma once

#include "ember-model.h"

/* What a heap snapshot is made of, whatever its format: a graph whose nodes are objects, and
 * pseudo-nodes that stand for the roots. The index stores the numbers of these enumerations. */

#define EMBER_NO_NODE G_MAXUINT32
/* Of nodes, and of edges. It leaves the top bit of an id free. */
#define EMBER_HEAP_LIMIT 2000000000
#define EMBER_HEAP_BYTES_LIMIT (G_GINT64_CONSTANT (1) << 60)

/* The kinds of root come in the order in which they are preferred as an explanation. */
typedef enum
{
  EMBER_ROOT_NONE,  /* an object */
  EMBER_ROOT_GROUP, /* a heading over other roots */
  EMBER_ROOT_STATIC,
  EMBER_ROOT_STACK,
  EMBER_ROOT_PINNED,
  EMBER_ROOT_HANDLE,
  EMBER_ROOT_OTHER,
  EMBER_ROOT_FINALIZER,
  EMBER_ROOT_DEPENDENT, /* the value of a weak table, whose key the file does not know */
  EMBER_N_ROOT_KINDS,
} EmberRootKind;

/* What the presence of a type on a path says. */
typedef enum
{
  EMBER_HEAP_ROLE_NONE,
  EMBER_HEAP_ROLE_COLLECTION,
  EMBER_HEAP_ROLE_ARRAY,
  EMBER_HEAP_ROLE_INTERNAL, /* a part of a collection */
  EMBER_HEAP_ROLE_BUFFER,   /* an array of plain numbers */
  EMBER_HEAP_ROLE_DELEGATE,
  EMBER_HEAP_ROLE_EVENT_HANDLER,
  EMBER_HEAP_ROLE_CLOSURE,
  EMBER_HEAP_ROLE_TIMER,
  EMBER_N_HEAP_ROLES,
} EmberHeapRole;

typedef struct
{
  /* A type is described as a function is, so that it is coloured and filtered like one. The
   * signature is its name in allocation events. A root's label is its field or method, if any. */
  EmberFunction symbol;
  EmberRootKind root;
  EmberHeapRole role;
  gint64 n_stored; /* instances in the graph */
  gint64 count;    /* those that they stand for, which is more if the snapshot is sampled */
  gint64 bytes;
} EmberHeapType;

typedef enum
{
  EMBER_HEAP_INCOMPLETE = 1 << 0, /* objects or references were lost */
  EMBER_HEAP_CAPPED = 1 << 1,     /* the collector stopped at its limit of objects */
  EMBER_HEAP_SAMPLED = 1 << 2,
  EMBER_HEAP_UNNAMED = 1 << 3, /* some types are known by their ids alone */
} EmberHeapFlaws;

/* All that is known without the graph. */
typedef struct
{
  guint32 id;
  gint64 time; /* negative if it has no place on the timeline */
  EmberHeapFlaws flaws;
  gint64 n_unnamed_types;
  gint64 n_objects;
  gint64 bytes;
  gint64 n_references; /* from an object to an object */
  GArray *types;       /* of EmberHeapType, by id; element 0 is a blank */

  /*< private >*/
  guint32 n_nodes;
  guint32 n_edges;
  guint32 root;
  gboolean has_edge_names;
} EmberHeapSnapshot;

static inline const EmberHeapType *
ember_heap_snapshot_type (const EmberHeapSnapshot *self, guint32 id)
{
  return &g_array_index (self->types, EmberHeapType, id);
}

/* The name of an edge from the key of a weak table to its value. */
#define EMBER_DEPENDENT_EDGE G_MAXUINT32

/* Only references that keep their target alive are edges. Nodes count from 0. */
typedef struct
{
  guint32 n_nodes;
  guint32 root;
  guint32 *type;
  guint64 *size; /* in a sampled snapshot, of all the objects that the node stands for */
  guint64 *address;
  guint32 *first_edge; /* with one more at the end: the edges of a node run up to those of the next */
  guint32 *target;
  guint32 *edge_name; /* string ids; nullable */
} EmberHeapGraph;
