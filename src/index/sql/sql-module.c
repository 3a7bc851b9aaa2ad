/* SQLite makes no automatic index on a virtual table, so every join would be a nested scan. A
 * column that is searched a second time is therefore sorted here. The search may find too many
 * rows, since SQLite checks each one itself. */

#include "sql/sql-module.h"

#include <math.h>

/* All views are given this size, because counting their rows can take as long as the query. */
#define ASSUMED_ROWS 1e6

/* A plan is the searched column, and the comparison that each argument is for. */
enum
{
  PLAN_COLUMN = 0xff,
  PLAN_EQUAL = 1 << 8,
  PLAN_LOW = 1 << 9,
  PLAN_HIGH = 1 << 10,
};

typedef struct
{
  double key;
  gint64 row;
} Entry;

typedef struct
{
  sqlite3_vtab base;
  const EmberSqlView *view;
  SqlShared *shared;
  gint64 n_rows; /* -1 until it is opened */
  gboolean was_searched[EMBER_SQL_COLUMN_LIMIT];
  GArray *indexes[EMBER_SQL_COLUMN_LIMIT]; /* of Entry by key, without the rows that are NULL */
} Table;

typedef struct
{
  sqlite3_vtab_cursor base;
  const GArray *index; /* NULL if positions are rows */
  gint64 position;
  gint64 end;
} Cursor;

static gboolean
is_text (const Table *table, int column)
{
  return g_str_equal (table->view->columns[column].type, "TEXT");
}

static EmberSqlValue
get_cell (const Table *table, gint64 row, int column)
{
  return table->view->get (table->shared->context, row, column);
}

static double
key_of (EmberSqlValue value)
{
  return value.type == EMBER_SQL_TEXT      ? g_str_hash (value.text)
         : value.type == EMBER_SQL_INTEGER ? (double) value.integer
         : value.type == EMBER_SQL_REAL    ? value.real
                                           : NAN;
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return (((const Entry *) a)->key > ((const Entry *) b)->key) -
         (((const Entry *) a)->key < ((const Entry *) b)->key);
}

static GArray *
index_new (const Table *table, int column)
{
  GArray *index = g_array_new (FALSE, FALSE, sizeof (Entry));

  for (gint64 row = 0; row < table->n_rows && !g_cancellable_is_cancelled (table->shared->cancellable); row++)
    {
      Entry entry = { key_of (get_cell (table, row, column)), row };

      if (!isnan (entry.key))
        g_array_append_val (index, entry);
    }
  if (!g_cancellable_is_cancelled (table->shared->cancellable))
    g_array_sort (index, compare_entries);
  return index;
}

/* Returns: the first position from the cursor on whose key is at least @key. */
static gint64
bisect (const Cursor *cursor, int column, double key)
{
  gint64 low = cursor->position;

  for (gint64 high = cursor->end; low < high;)
    {
      gint64 middle = low + (high - low) / 2;
      double found = cursor->index != NULL
                         ? g_array_index (cursor->index, Entry, middle).key
                         : key_of (get_cell ((const Table *) cursor->base.pVtab, middle, column));

      if (found < key)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* @comparisons are PLAN_LOW, PLAN_HIGH or both. A value of another type is left to SQLite's rules. */
static void
narrow (Cursor *cursor, int column, int comparisons, sqlite3_value *value)
{
  int type = sqlite3_value_type (value);
  double key;

  if (type == SQLITE_NULL)
    cursor->end = cursor->position;
  if (is_text ((const Table *) cursor->base.pVtab, column) ? type != SQLITE_TEXT
                                                           : type != SQLITE_INTEGER && type != SQLITE_FLOAT)
    return;
  key = type == SQLITE_TEXT ? g_str_hash (sqlite3_value_text (value)) : sqlite3_value_double (value);
  if (comparisons & PLAN_LOW)
    cursor->position = bisect (cursor, column, key);
  if ((comparisons & PLAN_HIGH) && key < INFINITY)
    cursor->end = bisect (cursor, column, nextafter (key, INFINITY));
}

static int
filter (sqlite3_vtab_cursor *base, int plan, const char *unused, int n_arguments, sqlite3_value **arguments)
{
  Cursor *cursor = (Cursor *) base;
  Table *table = (Table *) base->pVtab;
  int column = plan & PLAN_COLUMN;

  if (table->n_rows < 0 &&
      (table->n_rows = table->view->open (table->shared->context, &table->shared->error)) < 0)
    return SQLITE_ERROR;
  *cursor = (Cursor){ *base, .end = table->n_rows };
  if (n_arguments == 0)
    return SQLITE_OK;

  if (!table->view->columns[column].is_sorted)
    {
      if (!table->was_searched[column])
        {
          table->was_searched[column] = TRUE;
          return SQLITE_OK;
        }
      if (table->indexes[column] == NULL)
        table->indexes[column] = index_new (table, column);
      cursor->index = table->indexes[column];
      cursor->end = cursor->index->len;
    }
  if (plan & PLAN_EQUAL)
    narrow (cursor, column, PLAN_LOW | PLAN_HIGH, arguments[0]);
  if (plan & PLAN_LOW)
    narrow (cursor, column, PLAN_LOW, arguments[0]);
  if (plan & PLAN_HIGH)
    narrow (cursor, column, PLAN_HIGH, arguments[n_arguments - 1]);
  return g_cancellable_is_cancelled (table->shared->cancellable) ? SQLITE_INTERRUPT : SQLITE_OK;
}

/* Returns: the position of a usable constraint on @column with either operator, or -1. */
static int
find_constraint (sqlite3_index_info *info, int column, int operator_a, int operator_b)
{
  for (int i = 0; i < info->nConstraint; i++)
    if (info->aConstraint[i].usable && info->aConstraint[i].iColumn == column &&
        (info->aConstraint[i].op == operator_a || info->aConstraint[i].op == operator_b) &&
        g_ascii_strcasecmp (sqlite3_vtab_collation (info, i), "BINARY") == 0)
      return i;
  return -1;
}

typedef struct
{
  int number;
  int constraints[2]; /* -1 for none */
  double n_rows;
} Plan;

static Plan
plan_search (const Table *table, sqlite3_index_info *info, int column)
{
  const EmberSqlColumn *description = &table->view->columns[column];
  int equal = find_constraint (info, column, SQLITE_INDEX_CONSTRAINT_EQ, SQLITE_INDEX_CONSTRAINT_EQ);
  int low = find_constraint (info, column, SQLITE_INDEX_CONSTRAINT_GT, SQLITE_INDEX_CONSTRAINT_GE);
  int high = find_constraint (info, column, SQLITE_INDEX_CONSTRAINT_LT, SQLITE_INDEX_CONSTRAINT_LE);
  gboolean is_key = g_str_equal (description->name, "id") || description->is_sorted;

  /* A text is mostly one of few, such as a kind or a metric. */
  if (equal >= 0)
    return (Plan){ column | PLAN_EQUAL,
                   { equal, -1 },
                   is_key                    ? 1
                   : is_text (table, column) ? ASSUMED_ROWS / 10
                                             : 1000 };
  if (is_text (table, column))
    low = high = -1;
  return (Plan){ column | (low >= 0 ? PLAN_LOW : 0) | (high >= 0 ? PLAN_HIGH : 0),
                 { low, high },
                 low >= 0 && high >= 0   ? 500
                 : low >= 0 || high >= 0 ? ASSUMED_ROWS / 2
                                         : ASSUMED_ROWS };
}

static int
best_index (sqlite3_vtab *base, sqlite3_index_info *info)
{
  const Table *table = (const Table *) base;
  Plan best = { 0, { -1, -1 }, ASSUMED_ROWS };
  int n_arguments = 0;

  for (int column = 0; table->view->columns[column].name != NULL; column++)
    {
      Plan plan = plan_search (table, info, column);

      if (plan.n_rows < best.n_rows)
        best = plan;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (best.constraints); i++)
    if (best.constraints[i] >= 0)
      info->aConstraintUsage[best.constraints[i]].argvIndex = ++n_arguments;
  info->idxNum = best.number;
  info->estimatedRows = (gint64) best.n_rows;
  info->estimatedCost = best.n_rows;
  return SQLITE_OK;
}

static gint64
current_row (const Cursor *cursor)
{
  return cursor->index != NULL ? g_array_index (cursor->index, Entry, cursor->position).row
                               : cursor->position;
}

static int
read_column (sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
  EmberSqlValue value = get_cell ((const Table *) cursor->pVtab, current_row ((Cursor *) cursor), column);

  if (value.type == EMBER_SQL_INTEGER)
    sqlite3_result_int64 (result, value.integer);
  else if (value.type == EMBER_SQL_REAL)
    sqlite3_result_double (result, value.real);
  else if (value.type == EMBER_SQL_TEXT)
    sqlite3_result_text (result, g_strdup (value.text), -1, g_free);
  return SQLITE_OK;
}

static int
read_rowid (sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
  *rowid = current_row ((Cursor *) cursor) + 1;
  return SQLITE_OK;
}

static int
advance (sqlite3_vtab_cursor *cursor)
{
  ((Cursor *) cursor)->position++;
  return SQLITE_OK;
}

static int
is_at_end (sqlite3_vtab_cursor *cursor)
{
  return ((Cursor *) cursor)->position >= ((Cursor *) cursor)->end;
}

static int
open_cursor (sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
  *cursor = (sqlite3_vtab_cursor *) g_new0 (Cursor, 1);
  return SQLITE_OK;
}

static int
close_cursor (sqlite3_vtab_cursor *cursor)
{
  g_free (cursor);
  return SQLITE_OK;
}

static int
connect_table (sqlite3 *connection,
               void *prototype,
               int argc,
               const char *const *argv,
               sqlite3_vtab **table,
               char **message)
{
  const EmberSqlColumn *columns = ((const Table *) prototype)->view->columns;
  g_autoptr (GString) schema = g_string_new ("CREATE TABLE x (");
  int status;

  for (const EmberSqlColumn *column = columns; column->name != NULL; column++)
    g_string_append_printf (schema, "%s %s%c", column->name, column->type,
                            column[1].name != NULL ? ',' : ')');
  status = sqlite3_declare_vtab (connection, schema->str);
  if (status == SQLITE_OK)
    *table = g_memdup2 (prototype, sizeof (Table));
  return status;
}

static int
disconnect_table (sqlite3_vtab *base)
{
  Table *table = (Table *) base;

  for (gsize i = 0; i < G_N_ELEMENTS (table->indexes); i++)
    g_clear_pointer (&table->indexes[i], g_array_unref);
  g_free (table);
  return SQLITE_OK;
}

gboolean
sql_add_view (sqlite3 *connection, const EmberSqlView *view, SqlShared *shared)
{
  static const sqlite3_module module = {
    .xCreate = connect_table,
    .xConnect = connect_table,
    .xBestIndex = best_index,
    .xDisconnect = disconnect_table,
    .xDestroy = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = filter,
    .xNext = advance,
    .xEof = is_at_end,
    .xColumn = read_column,
    .xRowid = read_rowid,
  };
  Table prototype = { .view = view, .shared = shared, .n_rows = -1 };
  /* It would work without this, but be missing from sqlite_schema. */
  g_autofree char *create = g_strdup_printf ("CREATE VIRTUAL TABLE %s USING %s", view->name, view->name);

  return sqlite3_create_module_v2 (connection, view->name, &module, g_memdup2 (&prototype, sizeof prototype),
                                   g_free) == SQLITE_OK &&
         sqlite3_exec (connection, create, NULL, NULL, NULL) == SQLITE_OK;
}
