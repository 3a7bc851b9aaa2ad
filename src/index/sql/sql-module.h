#pragma once

#include "ember-sqlite.h"
#include "sql/ember-sql-view.h"

/* What the views of one connection share. */
typedef struct
{
  gpointer context;
  GCancellable *cancellable;
  GError *error; /* why a view could not be opened */
} SqlShared;

/* Makes @view a virtual table of @connection. Both of the others must outlive that. */
gboolean sql_add_view (sqlite3 *connection, const EmberSqlView *view, SqlShared *shared);
