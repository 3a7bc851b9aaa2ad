/* V8's .heapsnapshot, from Node.js and Chrome. Nodes and edges are flat arrays of numbers, whose
 * columns the file's own header names. */

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-importers.h"
#include "ember-json.h"
#include "heap/ember-heap-draft.h"

/* The nodes or the edges. */
typedef struct
{
  GPtrArray *fields;
  GPtrArray *kinds;
  GArray *values; /* of gint64 */
} Table;

typedef struct
{
  EmberIndexWriter *writer;
  EmberHeapDraft *draft;
  Table nodes;
  Table edges;
  GPtrArray *strings;
  struct
  {
    guint kind, name, id, size, n_edges, edge_kind, edge_name, target;
  } column;
} Snapshot;

static const struct
{
  const char *pattern;
  EmberOwner owner;
  EmberHeapRole role;
} known_types[] = {
  { "(array)", EMBER_OWNER_RUNTIME, EMBER_HEAP_ROLE_INTERNAL },
  { "system / Context", EMBER_OWNER_RUNTIME, EMBER_HEAP_ROLE_CLOSURE },
  { "(*", EMBER_OWNER_RUNTIME },
  { "system / *", EMBER_OWNER_RUNTIME },

  { "Array", EMBER_OWNER_FRAMEWORK, EMBER_HEAP_ROLE_COLLECTION },
  { "Map", EMBER_OWNER_FRAMEWORK, EMBER_HEAP_ROLE_COLLECTION },
  { "Set", EMBER_OWNER_FRAMEWORK, EMBER_HEAP_ROLE_COLLECTION },
  { "Timeout", EMBER_OWNER_FRAMEWORK, EMBER_HEAP_ROLE_TIMER },
};

static const char *const built_in_types[] = { "Object",       "Function",      "RegExp",     "Promise",
                                              "Date",         "Error",         "WeakMap",    "WeakSet",
                                              "WeakRef",      "ArrayBuffer",   "Buffer",     "Uint8Array",
                                              "Float64Array", "global",        "Window",     "process",
                                              "Module",       "BuiltinModule", "TimersList", NULL };

static gboolean
heapsnapshot_recognise (EmberReader head)
{
  return ember_json_head_has_key (head, "snapshot") &&
         memmem (head.position, head.remaining, "node_fields", strlen ("node_fields")) != NULL;
}

static void
read_texts (EmberJson *json, GPtrArray *texts)
{
  for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
    g_ptr_array_add (texts, g_strdup (ember_json_read_text (json)));
}

/* Of the columns' types only the first is a list: that of the kinds. */
static void
read_kinds (EmberJson *json, GPtrArray *kinds)
{
  for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
    if (kinds->len == 0)
      read_texts (json, kinds);
    else
      ember_json_skip (json);
}

static void
read_meta (Snapshot *self, EmberJson *json)
{
  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "node_fields") || g_str_equal (key, "edge_fields"))
      read_texts (json, key[0] == 'n' ? self->nodes.fields : self->edges.fields);
    else if (g_str_equal (key, "node_types") || g_str_equal (key, "edge_types"))
      read_kinds (json, key[0] == 'n' ? self->nodes.kinds : self->edges.kinds);
    else
      ember_json_skip (json);
}

static void
read_header (Snapshot *self, EmberJson *json)
{
  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "meta"))
      read_meta (self, json);
    else
      ember_json_skip (json);
}

static gboolean
read_file (Snapshot *self, EmberSource *source, GError **error)
{
  g_autoptr (EmberJson) json = ember_json_new (source);

  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if (g_str_equal (key, "snapshot"))
      read_header (self, json);
    else if (g_str_equal (key, "nodes") || g_str_equal (key, "edges"))
      ember_json_read_integers (json, key[0] == 'n' ? self->nodes.values : self->edges.values);
    else if (g_str_equal (key, "strings"))
      read_texts (json, self->strings);
    else
      ember_json_skip (json);
  return ember_json_check (json, error);
}

static gboolean
find_column (const Table *table, const char *field, guint *column)
{
  return g_ptr_array_find_with_equal_func (table->fields, field, g_str_equal, column) &&
         table->values->len % table->fields->len == 0;
}

static gboolean
find_columns (Snapshot *self)
{
  return find_column (&self->nodes, "type", &self->column.kind) &&
         find_column (&self->nodes, "name", &self->column.name) &&
         find_column (&self->nodes, "id", &self->column.id) &&
         find_column (&self->nodes, "self_size", &self->column.size) &&
         find_column (&self->nodes, "edge_count", &self->column.n_edges) &&
         find_column (&self->edges, "type", &self->column.edge_kind) &&
         find_column (&self->edges, "name_or_index", &self->column.edge_name) &&
         find_column (&self->edges, "to_node", &self->column.target);
}

static guint32
count_rows (const Table *table)
{
  return table->values->len / table->fields->len;
}

static guint64
get_value (const Table *table, guint32 row, guint column)
{
  return g_array_index (table->values, guint64, (gsize) row * table->fields->len + column);
}

/* Returns: (nullable) */
static const char *
get_text (const GPtrArray *texts, guint64 position)
{
  return position < texts->len ? g_ptr_array_index (texts, position) : NULL;
}

/* Only an object is named after its constructor. Any other node's name is its content, or some detail of
 * the engine, so those are one type for each kind. */
static char *
dup_type_name (const char *kind, const char *name)
{
  return g_str_equal (kind, "object") && name[0] != '\0' ? g_strdup (name) : g_strdup_printf ("(%s)", kind);
}

static guint32
intern_object_type (Snapshot *self, const char *kind, const char *node_name)
{
  g_autofree char *name = dup_type_name (kind, node_name);
  guint n_known = self->draft->snapshot.types->len;
  guint32 id = ember_heap_draft_intern_type (self->draft, name, EMBER_ROOT_NONE);
  EmberHeapType *type = ember_heap_draft_edit_type (self->draft, id);

  if (id < n_known)
    return id;
  type->symbol.owner = g_strv_contains (built_in_types, name) ? EMBER_OWNER_FRAMEWORK : EMBER_OWNER_MINE;
  for (gsize i = G_N_ELEMENTS (known_types); i-- > 0;)
    if (g_pattern_match_simple (known_types[i].pattern, name))
      {
        type->symbol.owner = known_types[i].owner;
        type->role = known_types[i].role;
      }
  return id;
}

/* The first node points to the global objects, which explain more than the engine's own roots do. */
static gboolean
convert_node (Snapshot *self, EmberHeapGraph *graph, guint32 node)
{
  const char *kind = get_text (self->nodes.kinds, get_value (&self->nodes, node, self->column.kind));
  const char *name = get_text (self->strings, get_value (&self->nodes, node, self->column.name));

  graph->address[node] = get_value (&self->nodes, node, self->column.id);
  graph->size[node] = get_value (&self->nodes, node, self->column.size);
  if (kind == NULL || name == NULL || graph->size[node] > G_MAXINT64)
    return FALSE;
  if (node == graph->root)
    graph->type[node] = ember_heap_draft_intern_type (self->draft, "JavaScript globals", EMBER_ROOT_OTHER);
  else if (g_str_equal (kind, "synthetic") && graph->size[node] == 0)
    graph->type[node] = ember_heap_draft_intern_type (self->draft, name, EMBER_ROOT_GROUP);
  else
    graph->type[node] = intern_object_type (self, kind, name);
  return TRUE;
}

/* Returns: the field that an edge stands for, or 0 for an element or a slot that has only a number. */
static guint32
name_edge (Snapshot *self, const char *kind, const char *text)
{
  if (text == NULL || g_str_equal (kind, "element") || g_str_equal (kind, "hidden") ||
      text[strspn (text, "0123456789")] == '\0')
    return 0;
  return strstr (text, " pair in WeakMap (table @") != NULL
             ? EMBER_DEPENDENT_EDGE
             : ember_index_writer_intern_string (self->writer, text);
}

static gboolean
convert_edges (Snapshot *self, EmberHeapGraph *graph)
{
  const Table *edges = &self->edges;
  guint32 n_kept = 0;
  guint32 row = 0;

  for (guint32 node = 0; node < graph->n_nodes; node++)
    {
      guint64 count = get_value (&self->nodes, node, self->column.n_edges);

      if (count > count_rows (edges) - row)
        return FALSE;
      for (; count > 0; count--, row++)
        {
          const char *kind = get_text (edges->kinds, get_value (edges, row, self->column.edge_kind));
          const char *text = get_text (self->strings, get_value (edges, row, self->column.edge_name));
          guint64 offset = get_value (edges, row, self->column.target);

          if (kind == NULL || offset >= self->nodes.values->len || offset % self->nodes.fields->len != 0)
            return FALSE;
          if (g_str_equal (kind, "weak"))
            continue;
          graph->target[n_kept] = (guint32) (offset / self->nodes.fields->len);
          graph->edge_name[n_kept++] = node != graph->root ? name_edge (self, kind, text) : 0;
        }
      graph->first_edge[node + 1] = n_kept;
    }
  return row == count_rows (edges);
}

static gboolean
convert (Snapshot *self)
{
  g_auto (EmberHeapGraph) graph = { 0 };

  if (!find_columns (self) || count_rows (&self->nodes) == 0)
    return FALSE;
  graph.n_nodes = count_rows (&self->nodes);
  graph.type = g_new0 (guint32, graph.n_nodes);
  graph.size = g_new0 (guint64, graph.n_nodes);
  graph.address = g_new0 (guint64, graph.n_nodes);
  graph.first_edge = g_new0 (guint32, graph.n_nodes + 1);
  graph.target = g_new0 (guint32, count_rows (&self->edges) + 1);
  graph.edge_name = g_new0 (guint32, count_rows (&self->edges) + 1);
  for (guint32 node = 0; node < graph.n_nodes; node++)
    if (!convert_node (self, &graph, node))
      return FALSE;
  if (!convert_edges (self, &graph))
    return FALSE;
  ember_heap_draft_store_graph (self->draft, &graph);
  ember_heap_draft_store_types (self->draft);
  return TRUE;
}

static Table
table_new (void)
{
  return (Table){ g_ptr_array_new_with_free_func (g_free), g_ptr_array_new_with_free_func (g_free),
                  g_array_new (FALSE, FALSE, sizeof (gint64)) };
}

static void
table_clear (Table *table)
{
  g_ptr_array_unref (table->fields);
  g_ptr_array_unref (table->kinds);
  g_array_unref (table->values);
}

static gboolean
heapsnapshot_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (EmberHeapDraft) draft = ember_heap_draft_new (writer);
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  Snapshot self = { writer, draft, table_new (), table_new (), strings };
  gboolean is_read = read_file (&self, source, error);
  gboolean is_sound = is_read && convert (&self);

  ember_index_writer_get_facts (writer)->is_untimed = TRUE;
  if (is_read && !is_sound)
    g_set_error_literal (
        error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
        _ ("The heap snapshot is damaged: its nodes, edges and strings do not fit each other."));
  table_clear (&self.nodes);
  table_clear (&self.edges);
  return is_sound;
}

const EmberImporter heapsnapshot_importer = { "heapsnapshot", N_ ("V8 heap snapshot"), "*.heapsnapshot",
                                              heapsnapshot_recognise, heapsnapshot_import };
