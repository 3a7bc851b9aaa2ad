#include "sql/ember-statement.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "sql/sql-module.h"

/* Sorting happens in memory, so that a query touches no file at all. */
#define MEMORY_LIMIT (G_GINT64_CONSTANT (1) << 30)
#define VALUE_LIMIT (16 << 20)
#define STEPS_BETWEEN_CHECKS 100

struct _EmberStatement
{
  sqlite3 *connection;
  sqlite3_stmt *statement;
  SqlShared shared;
  GDestroyNotify context_free;
  gint64 memory_ceiling;
  gboolean was_denied;
  GPtrArray *names;
  char *text;
};

static int
authorize (void *user_data,
           int action,
           const char *first,
           const char *second,
           const char *database,
           const char *view)
{
  static const char *const pragmas[] = { "table_info", "table_xinfo", "table_list", "function_list", NULL };
  static const char *const unsafe_functions[] = { "load_extension", "fts3_tokenizer", NULL };

  if (action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ||
      (action == SQLITE_FUNCTION && !g_strv_contains (unsafe_functions, second)) ||
      (action == SQLITE_PRAGMA && g_strv_contains (pragmas, first)))
    return SQLITE_OK;
  /* SQLite asks this of its own accord, when it first meets a function such as json_each. */
  if (action == SQLITE_UPDATE && g_str_equal (first, "sqlite_master"))
    return SQLITE_IGNORE;
  ((EmberStatement *) user_data)->was_denied = TRUE;
  return SQLITE_DENY;
}

static int
should_stop (void *user_data)
{
  EmberStatement *self = user_data;

  return g_cancellable_is_cancelled (self->shared.cancellable) ||
         sqlite3_memory_used () > self->memory_ceiling;
}

static gboolean
refuse (EmberStatement *self, const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  if (self->shared.error == NULL &&
      !g_cancellable_set_error_if_cancelled (self->shared.cancellable, &self->shared.error))
    g_set_error_literal (&self->shared.error, EMBER_ERROR, EMBER_ERROR_USAGE, valid);
  return FALSE;
}

static gboolean
refuse_writing (EmberStatement *self)
{
  return refuse (self,
                 _ ("Queries are read-only: they cannot change anything, attach a database or use a file."));
}

static char *
list_views (const EmberSqlView *const *views)
{
  GString *names = g_string_new (views[0]->name);

  while (*++views != NULL)
    g_string_append_printf (names, ", %s", (*views)->name);
  return g_string_free (names, FALSE);
}

static gboolean
explain_mistake (EmberStatement *self, const char *sql, const EmberSqlView *const *views)
{
  const char *cause = sqlite3_errmsg (self->connection);
  int offset = sqlite3_error_offset (self->connection);
  g_autofree char *names = list_views (views);
  g_autofree char *message = NULL;
  guint line = 1;

  if (self->was_denied || g_str_has_suffix (cause, "may not be modified"))
    return refuse_writing (self);
  for (int i = 0; i < offset; i++)
    line += sql[i] == '\n';
  if (g_str_has_prefix (cause, "no such table"))
    /* Translators: SQLite's message, and a list of names. */
    message = g_strdup_printf (_ ("%s. The views are: %s"), cause, names);
  else if (offset >= 0)
    message = g_strdup_printf (_ ("Line %u of the query: %s"), line, cause);
  return refuse (self, message != NULL ? message : cause);
}

static gboolean
open_connection (EmberStatement *self, const EmberSqlView *const *views)
{
  gboolean is_open = sqlite3_open_v2 (":memory:", &self->connection,
                                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK;

  for (; is_open && *views != NULL; views++)
    is_open = sql_add_view (self->connection, *views, &self->shared);
  if (!is_open || sqlite3_exec (self->connection, "PRAGMA temp_store = MEMORY; PRAGMA query_only = ON", NULL,
                                NULL, NULL) != SQLITE_OK)
    return refuse (self, sqlite3_errmsg (self->connection));

  sqlite3_db_config (self->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config (self->connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
  /* Otherwise a misspelt column in double quotes would be a string. */
  sqlite3_db_config (self->connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
  sqlite3_limit (self->connection, SQLITE_LIMIT_ATTACHED, 0);
  sqlite3_limit (self->connection, SQLITE_LIMIT_LENGTH, VALUE_LIMIT);
  sqlite3_set_authorizer (self->connection, authorize, self);
  sqlite3_progress_handler (self->connection, STEPS_BETWEEN_CHECKS, should_stop, self);
  return TRUE;
}

static gboolean
prepare (EmberStatement *self, const char *sql, const EmberSqlView *const *views)
{
  g_autoptr (sqlite3_stmt) second = NULL;
  const char *rest;

  if (sqlite3_prepare_v2 (self->connection, sql, -1, &self->statement, &rest) != SQLITE_OK)
    return explain_mistake (self, sql, views);
  if (self->statement == NULL)
    return refuse (self, _ ("The query is empty."));
  if (!sqlite3_stmt_readonly (self->statement) || sqlite3_column_count (self->statement) == 0)
    return refuse_writing (self);
  if (sqlite3_prepare_v2 (self->connection, rest, -1, &second, NULL) != SQLITE_OK || second != NULL)
    return refuse (self, _ ("Give one statement at a time."));

  for (int i = 0; i < sqlite3_column_count (self->statement); i++)
    g_ptr_array_add (self->names, g_utf8_make_valid (sqlite3_column_name (self->statement, i), -1));
  return TRUE;
}

EmberStatement *
ember_statement_new (const char *sql,
                     const EmberSqlView *const *views,
                     gpointer context,
                     GDestroyNotify context_free,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (EmberStatement) self = g_new0 (EmberStatement, 1);

  self->shared = (SqlShared){ context, cancellable };
  self->context_free = context_free;
  self->memory_ceiling = sqlite3_memory_used () + MEMORY_LIMIT;
  self->names = g_ptr_array_new_with_free_func (g_free);
  if (open_connection (self, views) && prepare (self, sql, views))
    return g_steal_pointer (&self);
  ember_statement_check (self, error);
  return NULL;
}

void
ember_statement_free (EmberStatement *self)
{
  sqlite3_finalize (self->statement);
  sqlite3_close (self->connection);
  self->context_free (self->shared.context);
  g_clear_error (&self->shared.error);
  g_ptr_array_unref (self->names);
  g_free (self->text);
  g_free (self);
}

guint
ember_statement_count_columns (const EmberStatement *self)
{
  return self->names->len;
}

const char *
ember_statement_get_name (const EmberStatement *self, guint column)
{
  return g_ptr_array_index (self->names, column);
}

gboolean
ember_statement_step (EmberStatement *self)
{
  int status = sqlite3_step (self->statement);

  if (status == SQLITE_INTERRUPT)
    return refuse (self, _ ("The query was stopped because it needs more than 1 GiB of memory."));
  if (status != SQLITE_ROW && status != SQLITE_DONE)
    return self->was_denied ? refuse_writing (self) : refuse (self, sqlite3_errmsg (self->connection));
  return status == SQLITE_ROW && self->shared.error == NULL;
}

gboolean
ember_statement_check (const EmberStatement *self, GError **error)
{
  if (self->shared.error != NULL)
    g_propagate_error (error, g_error_copy (self->shared.error));
  return self->shared.error == NULL;
}

static char *
spell_blob (const guint8 *bytes, int size)
{
  GString *text = g_string_new (NULL);

  for (int i = 0; i < size; i++)
    g_string_append_printf (text, "%02X", bytes[i]);
  return g_string_free (text, FALSE);
}

EmberSqlValue
ember_statement_get (EmberStatement *self, guint column)
{
  int position = (int) column;
  int type = sqlite3_column_type (self->statement, position);
  EmberSqlValue value = { EMBER_SQL_TEXT };
  const char *content;

  if (type == SQLITE_NULL)
    return EMBER_SQL_NO_VALUE;
  if (type == SQLITE_INTEGER)
    value = ember_sql_integer (sqlite3_column_int64 (self->statement, position));
  else if (type == SQLITE_FLOAT)
    value = ember_sql_real (sqlite3_column_double (self->statement, position));

  content = (const char *) sqlite3_column_text (self->statement, position);
  g_free (self->text);
  self->text = type == SQLITE_BLOB
                   ? spell_blob ((const guint8 *) content, sqlite3_column_bytes (self->statement, position))
                   : g_utf8_make_valid (content != NULL ? content : "", -1);
  value.text = self->text;
  return value;
}
