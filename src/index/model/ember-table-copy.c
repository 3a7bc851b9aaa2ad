#include "model/ember-table-copy.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-index-writer.h"
#include "ember-native-code.h"
#include "ember-schema.h"
#include "ember-sqlite.h"

EmberDatabase *
ember_index_database_new (void)
{
  EmberDatabase *database = ember_database_create (NULL);

  /* A writer knows which tables there are. */
  ember_index_writer_free (ember_index_writer_new (database));
  ember_native_code_create_tables (database);
  ember_database_execute (database, "PRAGMA user_version = " G_STRINGIFY (EMBER_SCHEMA_VERSION) "; COMMIT");
  return database;
}

/* Returns: (transfer full): the first value of each row. */
static GStrv
list_names (sqlite3 *connection, const char *sql)
{
  g_autoptr (sqlite3_stmt) statement = ember_sqlite_prepare (connection, sql);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  while (statement != NULL && sqlite3_step (statement) == SQLITE_ROW)
    g_strv_builder_add (names, (const char *) sqlite3_column_text (statement, 0));
  return g_strv_builder_end (names);
}

static gboolean
has_column (sqlite3 *connection, const char *table, const char *column)
{
  return sqlite3_table_column_metadata (connection, "main", table, column, NULL, NULL, NULL, NULL, NULL) ==
         SQLITE_OK;
}

/* Returns: (transfer full): the columns of @table that both have, as a list for SQL. */
static char *
list_shared_columns (sqlite3 *from, sqlite3 *to, const char *table, GString *parameters)
{
  g_autofree char *sql = g_strdup_printf ("SELECT name FROM pragma_table_info ('%s')", table);
  g_auto (GStrv) columns = list_names (to, sql);
  GString *list = g_string_new (NULL);

  for (char **column = columns; *column != NULL; column++)
    if (has_column (from, table, *column))
      {
        g_string_append (parameters, list->len > 0 ? ", ?" : "?");
        g_string_append_printf (list, "%s\"%s\"", list->len > 0 ? ", " : "", *column);
      }
  return g_string_free (list, FALSE);
}

static void
bind_row (sqlite3_stmt *insert, sqlite3_stmt *row, const char *table, const EmberTableCopy *how)
{
  gboolean edits = how->edit != NULL && !g_str_has_suffix (table, "_chunk");
  g_autofree char *key = NULL;

  for (int i = 0; i < sqlite3_column_count (row); i++)
    {
      int type = sqlite3_column_type (row, i);
      const char *text;

      if (!edits || (type != SQLITE_TEXT && type != SQLITE_BLOB))
        {
          sqlite3_bind_value (insert, i + 1, sqlite3_column_value (row, i));
          continue;
        }
      if (key == NULL)
        key = g_strdup ((const char *) sqlite3_column_text (row, 0));
      text = (const char *) sqlite3_column_text (row, i);
      sqlite3_bind_text (insert, i + 1,
                         how->edit (&(EmberTextCell){ table, sqlite3_column_name (row, i),
                                                      key != NULL ? key : "", text != NULL ? text : "" },
                                    how->user_data),
                         -1, g_free);
    }
}

static gboolean
copy_table (sqlite3 *from,
            sqlite3 *to,
            const char *table,
            const EmberTableCopy *how,
            GCancellable *cancellable)
{
  g_autoptr (GString) parameters = g_string_new (NULL);
  g_autofree char *columns = list_shared_columns (from, to, table, parameters);
  g_autofree char *select_sql = g_strdup_printf ("SELECT %s FROM main.%s ORDER BY rowid", columns, table);
  g_autofree char *insert_sql =
      g_strdup_printf ("INSERT INTO %s (%s) VALUES (%s)", table, columns, parameters->str);
  g_autoptr (sqlite3_stmt) rows = ember_sqlite_prepare (from, select_sql);
  g_autoptr (sqlite3_stmt) insert = ember_sqlite_prepare (to, insert_sql);
  int status;

  if (rows == NULL || insert == NULL)
    return columns[0] == '\0';
  while ((status = sqlite3_step (rows)) == SQLITE_ROW && !g_cancellable_is_cancelled (cancellable))
    {
      bind_row (insert, rows, table, how);
      if (sqlite3_step (insert) != SQLITE_DONE)
        return FALSE;
      sqlite3_reset (insert);
    }
  return status == SQLITE_DONE;
}

gboolean
ember_tables_copy (sqlite3 *from,
                   EmberDatabase *to,
                   const EmberTableCopy *how,
                   GCancellable *cancellable,
                   GError **error)
{
  sqlite3 *target = ember_database_get_connection (to);
  g_auto (GStrv) tables = list_names (target, "SELECT name FROM sqlite_master WHERE type = 'table'");
  gboolean is_sound = TRUE;

  ember_database_execute (to, "SAVEPOINT copy");
  for (char **table = tables; *table != NULL && is_sound; table++)
    if (!g_strv_contains (how->skipped_tables, *table))
      is_sound = copy_table (from, target, *table, how, cancellable);
  ember_database_execute (to, "RELEASE copy");

  if (g_cancellable_set_error_if_cancelled (cancellable, error) || !ember_database_check (to, error))
    return FALSE;
  if (!is_sound)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                         _ ("Its tables could not be copied: they are damaged, or the disk is full"));
  return is_sound;
}
