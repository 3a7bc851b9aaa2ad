#pragma once

#include "ember-database.h"

/* Copies an index by the names of its tables and columns, so that one which was stored before a
 * table or a column was added still fits. All of it blocks; call from any thread. */

typedef struct
{
  const char *table;
  const char *column;
  const char *key; /* the first value of its row */
  const char *text;
} EmberTextCell;

typedef struct
{
  const char *const *skipped_tables;
  /* Optional; called for all values but numbers and chunks. Returns: (transfer full): what to store instead.
   */
  char *(*edit) (const EmberTextCell *cell, gpointer user_data);
  gpointer user_data;
} EmberTableCopy;

/* Returns: (transfer full): a temporary database with all the tables of an index, and no rows. */
EmberDatabase *ember_index_database_new (void);

/* Fills the tables of @to, which are empty. */
gboolean ember_tables_copy (sqlite3 *from,
                            EmberDatabase *to,
                            const EmberTableCopy *how,
                            GCancellable *cancellable,
                            GError **error);
