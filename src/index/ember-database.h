#pragma once

#include <gio/gio.h>

/* An SQLite connection whose first failure sticks: later calls do nothing, and
 * ember_database_check() reports it. That keeps error handling out of every insert. Threads may share it. */
typedef struct _EmberDatabase EmberDatabase;
typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;

/* With @path NULL the database is a temporary one, which leaves nothing behind. */
EmberDatabase *ember_database_create (const char *path);
EmberDatabase *ember_database_open_read_only (const char *path);

/* Returns: (transfer none): the connection, on which any thread may prepare statements of its own. */
sqlite3 *ember_database_get_connection (EmberDatabase *self);

void ember_database_execute (EmberDatabase *self, const char *script);

/* Runs @sql, which must be a static string. @types has a letter for each value that follows:
 * 'u' guint32, 'x' gint64, 'd' double, 's' text, 'b' GBytes. */
void ember_database_run (EmberDatabase *self, const char *sql, const char *types, ...);

/* Returns: FALSE if the row makes no sense, which marks the database as damaged. */
typedef gboolean (*EmberRowFunc) (sqlite3_stmt *row, gpointer user_data);

void ember_database_each_row (EmberDatabase *self, const char *sql, EmberRowFunc func, gpointer user_data);

/* Any thread may call this, and its failure does not stick.
 * Returns: (transfer full) (nullable): the blob that @sql selects for @id. */
GBytes *ember_database_get_blob (EmberDatabase *self, const char *sql, gint64 id);

void ember_database_mark_damaged (EmberDatabase *self);
gboolean ember_database_check (EmberDatabase *self, GError **error);
void ember_database_close (EmberDatabase *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDatabase, ember_database_close)
