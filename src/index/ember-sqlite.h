#pragma once

#include <glib.h>
#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

/* A file's schema is code. This lets nothing of it run but plain tables, whose values may have
 * @length_limit bytes. */
void ember_sqlite_distrust (sqlite3 *connection, int length_limit);

/* Returns: (transfer full) (nullable) */
sqlite3_stmt *ember_sqlite_prepare (sqlite3 *connection, const char *sql);

/* Returns: the one number that @sql selects, or -1. */
gint64 ember_sqlite_select_number (sqlite3 *connection, const char *sql);
