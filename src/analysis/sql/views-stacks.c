#include <glib/gi18n.h>

#include "ember-term.h"
#include "sql/views-context.h"

enum
{
  METHOD_ID,
  METHOD_NAME,
  METHOD_LABEL,
  METHOD_MODULE,
  METHOD_NAMESPACE,
  METHOD_TYPE,
  METHOD_OWNER,
};

static const EmberSqlColumn method_columns[] = {
  { "id", "INTEGER", TRUE }, { "name", "TEXT" }, { "label", "TEXT" }, { "module", "TEXT" },
  { "namespace", "TEXT" },   { "type", "TEXT" }, { "owner", "TEXT" }, { NULL },
};

static gint64
open_methods (gpointer context, GError **error)
{
  ViewsContext *self = context;
  const EmberSymbolTable *symbols = self->tree->symbols;

  self->methods = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint32 id = 1; id < symbols->symbols->len; id++)
    if (id >= symbols->n_functions || symbols->symbol_of_function[id] == id)
      g_array_append_val (self->methods, id);
  return self->methods->len;
}

static EmberSqlValue
get_method (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  guint32 id = g_array_index (self->methods, guint32, row);
  const EmberSymbol *method = ember_symbol_table_get (self->tree->symbols, id);

  switch (column)
    {
    case METHOD_ID:
      return ember_sql_integer (id);
    case METHOD_NAME:
      return ember_sql_text (method->name);
    case METHOD_LABEL:
      return ember_sql_text (method->label);
    case METHOD_MODULE:
      return ember_sql_text (method->module);
    case METHOD_NAMESPACE:
      return ember_sql_text (method->name_space);
    case METHOD_TYPE:
      return ember_sql_text (method->type);
    case METHOD_OWNER:
    default:
      return ember_sql_text (ember_owner_names[method->owner]);
    }
}

const EmberSqlView views_methods = { "methods", N_ ("What stacks are made of"), method_columns, open_methods,
                                     get_method };

static gint64
first_frame (const ViewsContext *self, guint32 node)
{
  return g_array_index (self->first_frames, gint64, node);
}

static void
number_frames (ViewsContext *self)
{
  gint64 n_frames = 0;

  if (self->first_frames != NULL)
    return;
  self->first_frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (gint64)), 2);
  for (guint32 node = 1; node < self->tree->n_nodes; node++)
    {
      guint32 parent = self->tree->parent[node];

      n_frames += first_frame (self, parent + 1) - first_frame (self, parent) + 1;
      g_array_append_val (self->first_frames, n_frames);
    }
}

static const GArray *
get_path (ViewsContext *self, guint32 node)
{
  if (node != self->path_node)
    {
      g_clear_pointer (&self->path, g_array_unref);
      self->path = ember_call_tree_dup_path (self->tree, node);
      self->path_node = node;
    }
  return self->path;
}

static char *
dup_path_text (ViewsContext *self, guint32 node)
{
  const GArray *path = get_path (self, node);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < path->len; i++)
    g_string_append (i > 0 ? g_string_append_c (text, ';') : text,
                     ember_symbol_table_get (self->tree->symbols, g_array_index (path, guint32, i))->name);
  return g_string_free (text, FALSE);
}

enum
{
  STACK_ID,
  STACK_PARENT_ID,
  STACK_METHOD_ID,
  STACK_DEPTH,
  STACK_PATH,
};

static const EmberSqlColumn stack_columns[] = {
  { "id", "INTEGER", TRUE }, { "parent_id", "INTEGER" }, { "method_id", "INTEGER" },
  { "depth", "INTEGER" },    { "path", "TEXT" },         { NULL },
};

static gint64
open_stacks (gpointer context, GError **error)
{
  ViewsContext *self = context;

  number_frames (self);
  return self->tree->n_nodes - 1;
}

static EmberSqlValue
get_stack (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  guint32 node = row + 1;

  switch (column)
    {
    case STACK_ID:
      return ember_sql_integer (node);
    case STACK_PARENT_ID:
      return ember_sql_id (self->tree->parent[node]);
    case STACK_METHOD_ID:
      return ember_sql_id (self->tree->symbol[node]);
    case STACK_DEPTH:
      return ember_sql_integer (first_frame (self, node + 1) - first_frame (self, node) - 1);
    case STACK_PATH:
    default:
      return views_keep_text (self, dup_path_text (self, node));
    }
}

const EmberSqlView views_stacks = { "stacks", N_ ("Each call path, with its innermost method"), stack_columns,
                                    open_stacks, get_stack };

enum
{
  FRAME_STACK_ID,
  FRAME_DEPTH,
  FRAME_METHOD_ID,
};

static const EmberSqlColumn frame_columns[] = {
  { "stack_id", "INTEGER", TRUE },
  { "depth", "INTEGER" },
  { "method_id", "INTEGER" },
  { NULL },
};

static gint64
open_frames (gpointer context, GError **error)
{
  ViewsContext *self = context;

  number_frames (self);
  return first_frame (self, self->tree->n_nodes);
}

static EmberSqlValue
get_frame (gpointer context, gint64 row, int column)
{
  ViewsContext *self = context;
  guint32 node = views_find_group (self->first_frames, row);
  gint64 depth = row - first_frame (self, node);

  switch (column)
    {
    case FRAME_STACK_ID:
      return ember_sql_integer (node);
    case FRAME_DEPTH:
      return ember_sql_integer (depth);
    case FRAME_METHOD_ID:
    default:
      return ember_sql_id (g_array_index (get_path (self, node), guint32, depth));
    }
}

const EmberSqlView views_frames = { "frames", N_ ("Every method of every stack"), frame_columns, open_frames,
                                    get_frame };
