#include "ember-sqlite.h"

void
ember_sqlite_distrust (sqlite3 *connection, int length_limit)
{
  sqlite3_db_config (connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_drop_modules (connection, NULL);
  sqlite3_limit (connection, SQLITE_LIMIT_LENGTH, length_limit);
  sqlite3_limit (connection, SQLITE_LIMIT_SQL_LENGTH, 4096);
  sqlite3_exec (connection, "PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0", NULL, NULL, NULL);
}

sqlite3_stmt *
ember_sqlite_prepare (sqlite3 *connection, const char *sql)
{
  sqlite3_stmt *statement = NULL;

  sqlite3_prepare_v2 (connection, sql, -1, &statement, NULL);
  return statement;
}

gint64
ember_sqlite_select_number (sqlite3 *connection, const char *sql)
{
  g_autoptr (sqlite3_stmt) statement = ember_sqlite_prepare (connection, sql);

  return statement != NULL && sqlite3_step (statement) == SQLITE_ROW ? sqlite3_column_int64 (statement, 0)
                                                                     : -1;
}
