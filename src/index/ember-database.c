#include "ember-database.h"

#include <glib/gi18n.h>
#include <sqlite3.h>

#include "ember-error.h"

struct _EmberDatabase
{
  sqlite3 *connection;
  GHashTable *statements; /* by the address of their SQL */
  int status;
  GRecMutex lock; /* over both of those */
};

static void
finalize_statement (gpointer statement)
{
  sqlite3_finalize (statement);
}

static gboolean
note_status (EmberDatabase *self, int status)
{
  if (self->status == SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
    self->status = status;
  return self->status == SQLITE_OK;
}

static EmberDatabase *
open_with_flags (const char *path, int flags)
{
  EmberDatabase *self = g_new0 (EmberDatabase, 1);

  g_rec_mutex_init (&self->lock);
  self->statements = g_hash_table_new_full (NULL, NULL, NULL, finalize_statement);
  note_status (self, sqlite3_open_v2 (path, &self->connection, flags | SQLITE_OPEN_FULLMUTEX, NULL));
  return self;
}

EmberDatabase *
ember_database_create (const char *path)
{
  EmberDatabase *self =
      open_with_flags (path != NULL ? path : "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);

  /* No journal is needed, because a file gets its real name only once it is whole. */
  ember_database_execute (self,
                          "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;");
  return self;
}

EmberDatabase *
ember_database_open_read_only (const char *path)
{
  return open_with_flags (path, SQLITE_OPEN_READONLY);
}

sqlite3 *
ember_database_get_connection (EmberDatabase *self)
{
  return self->connection;
}

void
ember_database_execute (EmberDatabase *self, const char *script)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  if (self->status == SQLITE_OK)
    note_status (self, sqlite3_exec (self->connection, script, NULL, NULL, NULL));
}

static sqlite3_stmt *
prepare (EmberDatabase *self, const char *sql)
{
  sqlite3_stmt *statement = g_hash_table_lookup (self->statements, sql);

  if (self->status != SQLITE_OK)
    return NULL;
  if (statement == NULL &&
      note_status (self, sqlite3_prepare_v2 (self->connection, sql, -1, &statement, NULL)))
    g_hash_table_insert (self->statements, (gpointer) sql, statement);
  return statement;
}

static int
bind_bytes (sqlite3_stmt *statement, int position, GBytes *bytes)
{
  return sqlite3_bind_blob64 (statement, position, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                              SQLITE_STATIC);
}

static int
bind_value (sqlite3_stmt *statement, int position, char type, va_list *values)
{
  switch (type)
    {
    case 'u':
      return sqlite3_bind_int64 (statement, position, (gint64) va_arg (*values, guint32));
    case 'x':
      return sqlite3_bind_int64 (statement, position, va_arg (*values, gint64));
    case 'd':
      return sqlite3_bind_double (statement, position, va_arg (*values, double));
    case 's':
      return sqlite3_bind_text (statement, position, va_arg (*values, const char *), -1, SQLITE_STATIC);
    default:
      return bind_bytes (statement, position, va_arg (*values, GBytes *));
    }
}

void
ember_database_run (EmberDatabase *self, const char *sql, const char *types, ...)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  sqlite3_stmt *statement = prepare (self, sql);
  va_list values;

  if (statement == NULL)
    return;

  va_start (values, types);
  for (int i = 0; types[i] != '\0'; i++)
    note_status (self, bind_value (statement, i + 1, types[i], &values));
  va_end (values);

  note_status (self, sqlite3_step (statement));
  sqlite3_reset (statement);
}

void
ember_database_each_row (EmberDatabase *self, const char *sql, EmberRowFunc func, gpointer user_data)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  sqlite3_stmt *statement = prepare (self, sql);
  int status;

  if (statement == NULL)
    return;
  do
    status = sqlite3_step (statement);
  while (status == SQLITE_ROW && func (statement, user_data));
  note_status (self, status == SQLITE_ROW ? SQLITE_CORRUPT : status);
  sqlite3_reset (statement);
}

GBytes *
ember_database_get_blob (EmberDatabase *self, const char *sql, gint64 id)
{
  sqlite3_stmt *statement = NULL;
  GBytes *blob = NULL;

  if (sqlite3_prepare_v2 (self->connection, sql, -1, &statement, NULL) == SQLITE_OK &&
      sqlite3_bind_int64 (statement, 1, id) == SQLITE_OK && sqlite3_step (statement) == SQLITE_ROW)
    {
      gconstpointer data = sqlite3_column_blob (statement, 0);

      blob = g_bytes_new (data, sqlite3_column_bytes (statement, 0));
    }
  sqlite3_finalize (statement);
  return blob;
}

void
ember_database_mark_damaged (EmberDatabase *self)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  note_status (self, SQLITE_CORRUPT);
}

gboolean
ember_database_check (EmberDatabase *self, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  if (self->status == SQLITE_OK)
    return TRUE;
  /* Translators: %s is SQLite's reason, such as "database or disk is full". */
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_INDEX, _ ("Its index could not be stored: %s"),
               sqlite3_errstr (self->status));
  return FALSE;
}

void
ember_database_close (EmberDatabase *self)
{
  g_hash_table_unref (self->statements);
  sqlite3_close (self->connection);
  g_rec_mutex_clear (&self->lock);
  g_free (self);
}
