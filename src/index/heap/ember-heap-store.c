#include "ember-heap-store.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

#include "ember-error.h"
#include "ember-reader.h"
#include "ember-zstd.h"

#define CHUNK_LENGTH (1 << 18)
#define LONGEST_VARINT 10
#define CHUNK_SIZE_LIMIT ((gsize) CHUNK_LENGTH * LONGEST_VARINT)

const char ember_heap_tables[] =
    "CREATE TABLE heap_snapshot (id INTEGER PRIMARY KEY, time, flaws, unnamed_types, objects, bytes, refs,"
    "                            nodes, edges, root, has_edge_names);"
    "CREATE TABLE heap_type (snapshot, id, name, signature, module, namespace, label, owner, root, role,"
    "                        stored, count, bytes);"
    "CREATE TABLE heap_chunk (id INTEGER PRIMARY KEY, data);";

typedef struct
{
  GPtrArray *snapshots;
  GStringChunk *texts;
} Loader;

static void
snapshot_free (gpointer snapshot)
{
  g_array_unref (((EmberHeapSnapshot *) snapshot)->types);
  g_free (snapshot);
}

static gboolean
load_snapshot (sqlite3_stmt *row, gpointer user_data)
{
  GPtrArray *snapshots = ((Loader *) user_data)->snapshots;
  EmberHeapSnapshot snapshot = {
    .id = sqlite3_column_int (row, 0),
    .time = sqlite3_column_int64 (row, 1),
    .flaws = sqlite3_column_int (row, 2),
    .n_unnamed_types = sqlite3_column_int64 (row, 3),
    .n_objects = sqlite3_column_int64 (row, 4),
    .bytes = sqlite3_column_int64 (row, 5),
    .n_references = sqlite3_column_int64 (row, 6),
    .n_nodes = sqlite3_column_int (row, 7),
    .n_edges = sqlite3_column_int (row, 8),
    .root = sqlite3_column_int (row, 9),
    .has_edge_names = sqlite3_column_int (row, 10) != 0,
    .types = g_array_new (FALSE, FALSE, sizeof (EmberHeapType)),
  };

  g_array_append_vals (snapshot.types, &(EmberHeapType){ { "", "", "", "", "", "", "" }, EMBER_ROOT_GROUP },
                       1);
  g_ptr_array_add (snapshots, g_memdup2 (&snapshot, sizeof snapshot));
  return snapshot.id == snapshots->len && snapshot.root < snapshot.n_nodes &&
         MAX (snapshot.n_nodes, snapshot.n_edges) <= EMBER_HEAP_LIMIT;
}

static const char *
column_text (Loader *loader, sqlite3_stmt *row, int column)
{
  const char *text = (const char *) sqlite3_column_text (row, column);

  return text != NULL ? g_string_chunk_insert (loader->texts, text) : "";
}

static gboolean
load_type (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  guint position = (guint) sqlite3_column_int (row, 0) - 1;
  const char *label = column_text (loader, row, 6);
  EmberHeapType type = {
    .symbol = { column_text (loader, row, 2), column_text (loader, row, 3), column_text (loader, row, 4),
                column_text (loader, row, 5), label, label, label, sqlite3_column_int (row, 7) },
    .root = sqlite3_column_int (row, 8),
    .role = sqlite3_column_int (row, 9),
    .n_stored = sqlite3_column_int64 (row, 10),
    .count = sqlite3_column_int64 (row, 11),
    .bytes = sqlite3_column_int64 (row, 12),
  };
  const EmberHeapSnapshot *snapshot;

  if (position >= loader->snapshots->len || type.symbol.owner >= EMBER_N_OWNERS ||
      type.root >= EMBER_N_ROOT_KINDS || type.role >= EMBER_N_HEAP_ROLES)
    return FALSE;
  snapshot = g_ptr_array_index (loader->snapshots, position);
  return sqlite3_column_int64 (row, 1) == g_array_append_val (snapshot->types, type)->len - 1;
}

GPtrArray *
ember_heap_snapshots_load (EmberDatabase *database, GStringChunk *texts)
{
  Loader loader = { g_ptr_array_new_with_free_func (snapshot_free), texts };

  ember_database_each_row (database, "SELECT * FROM heap_snapshot ORDER BY id", load_snapshot, &loader);
  ember_database_each_row (database, "SELECT * FROM heap_type ORDER BY rowid", load_type, &loader);
  return loader.snapshots;
}

/* One array of a graph: of 32-bit or of 64-bit numbers. */
typedef struct
{
  guint32 *narrow;
  guint64 *wide;
  gsize length;
} Column;

#define N_COLUMNS 6

static Column
get_column (const EmberHeapGraph *graph, const EmberHeapSnapshot *snapshot, guint position)
{
  const Column columns[N_COLUMNS] = {
    { graph->type, NULL, snapshot->n_nodes },
    { NULL, graph->size, snapshot->n_nodes },
    { NULL, graph->address, snapshot->n_nodes },
    { graph->first_edge, NULL, snapshot->n_nodes + 1 },
    { graph->target, NULL, snapshot->n_edges },
    { graph->edge_name, NULL, snapshot->has_edge_names ? snapshot->n_edges : 0 },
  };

  return columns[position];
}

static gint64
chunk_id (const EmberHeapSnapshot *snapshot, guint column, gsize start)
{
  return (gint64) snapshot->id << 24 | column << 20 | (guint) (start / CHUNK_LENGTH);
}

/* Each number is stored as its distance from the one before, which is small and repeats. */
static GBytes *
pack_chunk (Column column, gsize start)
{
  g_autofree guint8 *buffer = g_malloc (CHUNK_SIZE_LIMIT);
  guint64 previous = 0;
  gsize size = 0;

  for (gsize i = start; i < MIN (start + CHUNK_LENGTH, column.length); i++)
    {
      guint64 value = column.wide != NULL ? column.wide[i] : column.narrow[i];
      guint64 zigzag = (value - previous) << 1 ^ -((value - previous) >> 63);

      for (; zigzag >= 0x80; zigzag >>= 7)
        buffer[size++] = (guint8) zigzag | 0x80;
      buffer[size++] = (guint8) zigzag;
      previous = value;
    }
  return ember_zstd_pack (buffer, size);
}

static gboolean
unpack_chunk (Column column, gsize start, GBytes *packed)
{
  g_autoptr (GBytes) content =
      ember_zstd_unpack (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed), CHUNK_SIZE_LIMIT);
  EmberReader reader = content != NULL ? ember_reader_of_bytes (content) : ember_reader (NULL, 0);
  guint64 value = 0;

  for (gsize i = start; i < MIN (start + CHUNK_LENGTH, column.length); i++)
    {
      guint64 zigzag = ember_reader_varint (&reader);

      value += zigzag >> 1 ^ -(zigzag & 1);
      if (column.wide != NULL)
        column.wide[i] = value;
      else
        column.narrow[i] = (guint32) value;
    }
  return !reader.failed;
}

void
ember_heap_graph_store (const EmberHeapGraph *graph,
                        EmberDatabase *database,
                        const EmberHeapSnapshot *snapshot)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    for (gsize start = 0; start < get_column (graph, snapshot, i).length; start += CHUNK_LENGTH)
      {
        g_autoptr (GBytes) packed = pack_chunk (get_column (graph, snapshot, i), start);

        ember_database_run (database, "INSERT INTO heap_chunk VALUES (?, ?)", "xb",
                            chunk_id (snapshot, i, start), packed);
      }
}

static gboolean
read_columns (EmberHeapGraph *graph,
              EmberDatabase *database,
              const EmberHeapSnapshot *snapshot,
              GCancellable *cancellable)
{
  for (guint i = 0; i < N_COLUMNS; i++)
    for (gsize start = 0; start < get_column (graph, snapshot, i).length; start += CHUNK_LENGTH)
      {
        g_autoptr (GBytes) packed = ember_database_get_blob (
            database, "SELECT data FROM heap_chunk WHERE id = ?", chunk_id (snapshot, i, start));

        if (packed == NULL || g_cancellable_is_cancelled (cancellable) ||
            !unpack_chunk (get_column (graph, snapshot, i), start, packed))
          return FALSE;
      }
  return TRUE;
}

static gboolean
is_sound (const EmberHeapGraph *graph, const EmberHeapSnapshot *snapshot, guint n_strings)
{
  guint64 room = EMBER_HEAP_BYTES_LIMIT;

  for (guint32 node = 0; node < graph->n_nodes; room -= graph->size[node++])
    if (graph->type[node] >= snapshot->types->len || graph->size[node] > room ||
        graph->first_edge[node] > graph->first_edge[node + 1])
      return FALSE;
  for (guint32 edge = 0; edge < snapshot->n_edges; edge++)
    if (graph->target[edge] >= graph->n_nodes ||
        (graph->edge_name != NULL && graph->edge_name[edge] >= n_strings &&
         graph->edge_name[edge] != EMBER_DEPENDENT_EDGE))
      return FALSE;
  return graph->first_edge[0] == 0 && graph->first_edge[graph->n_nodes] == snapshot->n_edges &&
         ember_heap_snapshot_type (snapshot, graph->type[graph->root])->root != EMBER_ROOT_NONE;
}

gboolean
ember_heap_graph_load (EmberHeapGraph *graph,
                       EmberDatabase *database,
                       const EmberHeapSnapshot *snapshot,
                       guint n_strings,
                       GCancellable *cancellable,
                       GError **error)
{
  *graph = (EmberHeapGraph){
    .n_nodes = snapshot->n_nodes,
    .root = snapshot->root,
    .type = g_new0 (guint32, snapshot->n_nodes),
    .size = g_new0 (guint64, snapshot->n_nodes),
    .address = g_new0 (guint64, snapshot->n_nodes),
    .first_edge = g_new0 (guint32, snapshot->n_nodes + 1),
    .target = g_new0 (guint32, snapshot->n_edges + 1),
    .edge_name = snapshot->has_edge_names ? g_new0 (guint32, snapshot->n_edges + 1) : NULL,
  };
  if (read_columns (graph, database, snapshot, cancellable) && is_sound (graph, snapshot, n_strings))
    return TRUE;
  if (!g_cancellable_set_error_if_cancelled (cancellable, error))
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_INDEX,
                         _ ("The cached index of this snapshot is damaged. Delete the folder “emberline” in "
                            "your cache, and open the file again."));
  return FALSE;
}

void
ember_heap_graph_clear (EmberHeapGraph *graph)
{
  g_free (graph->type);
  g_free (graph->size);
  g_free (graph->address);
  g_free (graph->first_edge);
  g_free (graph->target);
  g_free (graph->edge_name);
  *graph = (EmberHeapGraph){ 0 };
}
