#include "ember-heap-draft.h"

#include <sqlite3.h>

EmberHeapDraft *
ember_heap_draft_new (EmberIndexWriter *writer)
{
  EmberHeapDraft *self = g_new0 (EmberHeapDraft, 1);

  self->writer = writer;
  self->snapshot.time = -1;
  self->snapshot.types = g_array_new (FALSE, FALSE, sizeof (EmberHeapType));
  g_array_append_vals (self->snapshot.types, &(EmberHeapType){ .root = EMBER_ROOT_GROUP }, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (self->type_ids); i++)
    self->type_ids[i] = g_hash_table_new (g_str_hash, g_str_equal);
  return self;
}

void
ember_heap_draft_free (EmberHeapDraft *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->type_ids); i++)
    g_hash_table_unref (self->type_ids[i]);
  g_array_unref (self->snapshot.types);
  g_free (self);
}

guint32
ember_heap_draft_intern_type (EmberHeapDraft *self, const char *name, EmberRootKind root)
{
  GHashTable *ids = self->type_ids[root != EMBER_ROOT_NONE];
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (ids, name));

  if (id == 0)
    {
      const char *kept = ember_index_writer_keep (self->writer, name);
      EmberHeapType type = {
        { kept, "", "", "", .label = root == EMBER_ROOT_NONE ? kept : "", .owner = EMBER_OWNER_RUNTIME }, root
      };

      id = g_array_append_val (self->snapshot.types, type)->len - 1;
      g_hash_table_insert (ids, (gpointer) kept, GUINT_TO_POINTER (id));
    }
  return id;
}

EmberHeapType *
ember_heap_draft_edit_type (EmberHeapDraft *self, guint32 id)
{
  return &g_array_index (self->snapshot.types, EmberHeapType, id);
}

static void
count_objects (EmberHeapDraft *self, EmberHeapGraph *graph)
{
  EmberHeapSnapshot *snapshot = &self->snapshot;
  EmberHeapType *types = ember_heap_draft_edit_type (self, 0);

  for (guint32 node = 0; node < graph->n_nodes; node++)
    {
      EmberHeapType *type = &types[graph->type[node]];

      if (type->root != EMBER_ROOT_NONE)
        {
          graph->size[node] = 0;
          continue;
        }
      graph->size[node] = MIN (graph->size[node], (guint64) (EMBER_HEAP_BYTES_LIMIT - snapshot->bytes));
      type->n_stored++;
      type->bytes += (gint64) graph->size[node];
      snapshot->bytes += (gint64) graph->size[node];
      for (guint32 edge = graph->first_edge[node]; edge < graph->first_edge[node + 1]; edge++)
        snapshot->n_references +=
            types[graph->type[graph->target[edge]]].root == EMBER_ROOT_NONE &&
            (graph->edge_name == NULL || graph->edge_name[edge] != EMBER_DEPENDENT_EDGE);
    }
  for (guint32 id = 1; id < snapshot->types->len; id++)
    {
      types[id].count = MAX (types[id].count, types[id].n_stored);
      snapshot->n_objects += types[id].count;
    }
}

static gboolean
read_id (sqlite3_stmt *row, gpointer snapshot)
{
  ((EmberHeapSnapshot *) snapshot)->id = sqlite3_column_int (row, 0) + 1;
  return TRUE;
}

void
ember_heap_draft_store_graph (EmberHeapDraft *self, EmberHeapGraph *graph)
{
  EmberDatabase *database = ember_index_writer_get_database (self->writer);
  EmberHeapSnapshot *snapshot = &self->snapshot;

  count_objects (self, graph);
  snapshot->n_nodes = graph->n_nodes;
  snapshot->n_edges = graph->first_edge[graph->n_nodes];
  snapshot->has_edge_names = graph->edge_name != NULL;
  ember_database_each_row (database, "SELECT max (id) FROM heap_snapshot", read_id, snapshot);
  ember_database_run (database, "INSERT INTO heap_snapshot VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      "uxuxxxxuuuu", snapshot->id, snapshot->time,
                      snapshot->flaws | (snapshot->n_unnamed_types > 0 ? EMBER_HEAP_UNNAMED : 0),
                      snapshot->n_unnamed_types, snapshot->n_objects, snapshot->bytes, snapshot->n_references,
                      snapshot->n_nodes, snapshot->n_edges, graph->root, snapshot->has_edge_names);
  ember_heap_graph_store (graph, database, snapshot);
}

void
ember_heap_draft_store_types (EmberHeapDraft *self)
{
  for (guint32 id = 1; id < self->snapshot.types->len; id++)
    {
      const EmberHeapType *type = ember_heap_snapshot_type (&self->snapshot, id);
      const EmberFunction *symbol = &type->symbol;

      ember_database_run (ember_index_writer_get_database (self->writer),
                          "INSERT INTO heap_type VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          "uusssssuuuxxx", self->snapshot.id, id, symbol->name, symbol->signature,
                          symbol->module, symbol->name_space, symbol->label, symbol->owner, type->root,
                          type->role, type->n_stored, type->count, type->bytes);
    }
}
