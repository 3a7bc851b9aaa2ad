#pragma once

#include "sql/ember-sql-view.h"

/* One statement of a user's, on a connection that has views and nothing else: it cannot write,
 * attach or load anything. All of it blocks. For one thread.
 *
 * A mistake in the statement is EMBER_ERROR_USAGE. */
typedef struct _EmberStatement EmberStatement;

/* @views ends in NULL. Takes over @context, also when it fails.
 * Returns: (transfer full): the statement before its first row, or NULL with @error set. */
EmberStatement *ember_statement_new (const char *sql,
                                     const EmberSqlView *const *views,
                                     gpointer context,
                                     GDestroyNotify context_free,
                                     GCancellable *cancellable,
                                     GError **error);
void ember_statement_free (EmberStatement *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStatement, ember_statement_free)

guint ember_statement_count_columns (const EmberStatement *self);
const char *ember_statement_get_name (const EmberStatement *self, guint column);

/* Returns: whether there is another row. If not, see ember_statement_check(). */
gboolean ember_statement_step (EmberStatement *self);
gboolean ember_statement_check (const EmberStatement *self, GError **error);

/* A value that is not NULL also has its `text`, which is UTF-8 and the same in every locale. A blob
 * is text in hexadecimal. Valid until the next call. */
EmberSqlValue ember_statement_get (EmberStatement *self, guint column);
