#include <glib/gi18n.h>

#include "heap/ember-retention-words.h"
#include "sql/views-context.h"

/* Ids run on from one snapshot to the next, so that a join needs only the id. */
typedef struct
{
  EmberHeap *heap;
  gint64 first_type;
  gint64 first_node;
} Snapshot;

typedef struct
{
  guint32 snapshot;
  guint32 item; /* a type or a node */
  guint32 edge;
} Row;

static void
snapshot_clear (gpointer snapshot)
{
  ember_heap_unref (((Snapshot *) snapshot)->heap);
}

static gboolean
load_heaps (ViewsContext *self, GError **error)
{
  Snapshot next = { .first_node = 1 };

  self->heaps = g_array_new (FALSE, FALSE, sizeof (Snapshot));
  g_array_set_clear_func (self->heaps, snapshot_clear);
  for (guint i = 0; i < self->index->heaps->len; i++)
    {
      next.heap =
          ember_heap_cache_get (self->trace->heaps, self->index->heaps->pdata[i], self->cancellable, error);
      if (next.heap == NULL)
        return FALSE;
      g_array_append_val (self->heaps, next);
      next.first_type += next.heap->snapshot->types->len;
      next.first_node += next.heap->graph.n_nodes;
    }
  return TRUE;
}

static gint64
list_rows (ViewsContext *self,
           GArray **rows,
           void (*add) (GArray *rows, Row row, const EmberHeap *heap),
           GError **error)
{
  if (self->heaps == NULL && !load_heaps (self, error))
    return -1;
  *rows = g_array_new (FALSE, FALSE, sizeof (Row));
  for (guint32 i = 0; i < self->heaps->len; i++)
    add (*rows, (Row){ i }, g_array_index (self->heaps, Snapshot, i).heap);
  return (*rows)->len;
}

static void
add_types (GArray *rows, Row row, const EmberHeap *heap)
{
  for (row.item = 1; row.item < heap->snapshot->types->len; row.item++)
    {
      const EmberHeapType *type = ember_heap_snapshot_type (heap->snapshot, row.item);

      if (type->root == EMBER_ROOT_NONE && type->n_stored > 0)
        g_array_append_val (rows, row);
    }
}

static void
add_objects (GArray *rows, Row row, const EmberHeap *heap)
{
  for (; row.item < heap->graph.n_nodes; row.item++)
    if (ember_heap_is_object (heap, row.item))
      g_array_append_val (rows, row);
}

static void
add_references (GArray *rows, Row row, const EmberHeap *heap)
{
  for (; row.item < heap->graph.n_nodes; row.item++)
    for (row.edge = heap->graph.first_edge[row.item]; row.edge < heap->graph.first_edge[row.item + 1];
         row.edge++)
      if (ember_heap_is_object (heap, heap->graph.target[row.edge]))
        g_array_append_val (rows, row);
}

static EmberSqlValue
object_id (const Snapshot *snapshot, guint32 node)
{
  return node != EMBER_NO_NODE && ember_heap_is_object (snapshot->heap, node)
             ? ember_sql_integer (snapshot->first_node + node)
             : EMBER_SQL_NO_VALUE;
}

enum
{
  TYPE_ID,
  TYPE_SNAPSHOT,
  TYPE_NAME,
  TYPE_LABEL,
  TYPE_MODULE,
  TYPE_COUNT,
  TYPE_BYTES,
  TYPE_RETAINED_BYTES,
};

static const EmberSqlColumn heap_type_columns[] = {
  { "id", "INTEGER", TRUE },
  { "snapshot", "INTEGER" },
  { "name", "TEXT" },
  { "label", "TEXT" },
  { "module", "TEXT" },
  { "count", "INTEGER" },
  { "bytes", "INTEGER" },
  { "retained_bytes", "INTEGER" },
  { NULL },
};

static gint64
open_heap_types (gpointer context, GError **error)
{
  ViewsContext *self = context;

  return list_rows (self, &self->heap_types, add_types, error);
}

static EmberSqlValue
get_heap_type (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  Row at = g_array_index (self->heap_types, Row, row);
  const Snapshot *snapshot = &g_array_index (self->heaps, Snapshot, at.snapshot);
  const EmberHeap *heap = snapshot->heap;
  const EmberHeapType *type = ember_heap_snapshot_type (heap->snapshot, at.item);

  switch (column)
    {
    case TYPE_ID:
      return ember_sql_integer (snapshot->first_type + at.item);
    case TYPE_SNAPSHOT:
      return ember_sql_integer (at.snapshot + 1);
    case TYPE_NAME:
      return ember_sql_text (type->symbol.name);
    case TYPE_LABEL:
      return ember_sql_text (type->symbol.label);
    case TYPE_MODULE:
      return ember_sql_text (type->symbol.module);
    case TYPE_COUNT:
      return ember_sql_integer (type->count);
    case TYPE_BYTES:
      return ember_sql_integer (type->bytes);
    case TYPE_RETAINED_BYTES:
    default:
      return ember_sql_integer (heap->type_retained[at.item]);
    }
}

const EmberSqlView views_heap_types = { "heap_types", N_ ("The types of each heap snapshot"),
                                        heap_type_columns, open_heap_types, get_heap_type };

enum
{
  OBJECT_ID,
  OBJECT_SNAPSHOT,
  OBJECT_TYPE_ID,
  OBJECT_ADDRESS,
  OBJECT_BYTES,
  OBJECT_RETAINED_BYTES,
  OBJECT_DOMINATOR_ID,
  OBJECT_IS_REACHABLE,
};

static const EmberSqlColumn heap_object_columns[] = {
  { "id", "INTEGER", TRUE },     { "snapshot", "INTEGER" },     { "type_id", "INTEGER" },
  { "address", "INTEGER" },      { "bytes", "INTEGER" },        { "retained_bytes", "INTEGER" },
  { "dominator_id", "INTEGER" }, { "is_reachable", "INTEGER" }, { NULL },
};

static gint64
open_heap_objects (gpointer context, GError **error)
{
  ViewsContext *self = context;

  return list_rows (self, &self->heap_objects, add_objects, error);
}

static EmberSqlValue
get_heap_object (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  Row at = g_array_index (self->heap_objects, Row, row);
  const Snapshot *snapshot = &g_array_index (self->heaps, Snapshot, at.snapshot);
  const EmberHeap *heap = snapshot->heap;

  switch (column)
    {
    case OBJECT_ID:
      return object_id (snapshot, at.item);
    case OBJECT_SNAPSHOT:
      return ember_sql_integer (at.snapshot + 1);
    case OBJECT_TYPE_ID:
      return ember_sql_integer (snapshot->first_type + heap->graph.type[at.item]);
    case OBJECT_ADDRESS:
      return ember_sql_id ((gint64) heap->graph.address[at.item]);
    case OBJECT_BYTES:
      return ember_sql_integer ((gint64) heap->graph.size[at.item]);
    case OBJECT_RETAINED_BYTES:
      return ember_sql_integer (heap->retained[at.item]);
    case OBJECT_DOMINATOR_ID:
      return object_id (snapshot, heap->dominators.parent[at.item]);
    case OBJECT_IS_REACHABLE:
    default:
      return ember_sql_integer (ember_heap_is_reachable (heap, at.item));
    }
}

const EmberSqlView views_heap_objects = { "heap_objects", N_ ("The objects of each heap snapshot"),
                                          heap_object_columns, open_heap_objects, get_heap_object };

enum
{
  REFERENCE_FROM_ID,
  REFERENCE_TO_ID,
  REFERENCE_FIELD,
  REFERENCE_ROOT_KIND,
  REFERENCE_ROOT,
};

static const EmberSqlColumn heap_reference_columns[] = {
  { "from_id", "INTEGER" }, { "to_id", "INTEGER" }, { "field", "TEXT" },
  { "root_kind", "TEXT" },  { "root", "TEXT" },     { NULL },
};

static gint64
open_heap_references (gpointer context, GError **error)
{
  ViewsContext *self = context;

  return list_rows (self, &self->heap_references, add_references, error);
}

static EmberSqlValue
get_heap_reference (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  Row at = g_array_index (self->heap_references, Row, row);
  const Snapshot *snapshot = &g_array_index (self->heaps, Snapshot, at.snapshot);
  const EmberHeap *heap = snapshot->heap;
  const EmberHeapType *holder = ember_heap_type_of (heap, at.item);

  switch (column)
    {
    case REFERENCE_FROM_ID:
      return object_id (snapshot, at.item);
    case REFERENCE_TO_ID:
      return object_id (snapshot, heap->graph.target[at.edge]);
    case REFERENCE_FIELD:
      return heap->graph.edge_name != NULL
                 ? ember_sql_text (ember_heap_get_edge_label (heap, heap->graph.edge_name[at.edge]))
                 : EMBER_SQL_NO_VALUE;
    case REFERENCE_ROOT_KIND:
      return ember_sql_text (ember_root_kind_get_id (holder->root));
    case REFERENCE_ROOT:
    default:
      return holder->root != EMBER_ROOT_NONE ? ember_sql_text (holder->symbol.name) : EMBER_SQL_NO_VALUE;
    }
}

const EmberSqlView views_heap_references = { "heap_references", N_ ("What keeps each object alive"),
                                             heap_reference_columns, open_heap_references,
                                             get_heap_reference };
