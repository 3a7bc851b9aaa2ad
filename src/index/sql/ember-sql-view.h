#pragma once

#include <gio/gio.h>

/* What SQL sees as a table: numbered rows whose cells are computed when a query asks for them. */

/* All zeros is NULL. */
typedef struct
{
  enum
  {
    EMBER_SQL_NULL,
    EMBER_SQL_INTEGER,
    EMBER_SQL_REAL,
    EMBER_SQL_TEXT,
  } type;
  gint64 integer;
  double real;
  const char *text; /* borrowed, until its source is asked again */
} EmberSqlValue;

#define EMBER_SQL_NO_VALUE ((EmberSqlValue){ EMBER_SQL_NULL })

static inline EmberSqlValue
ember_sql_integer (gint64 value)
{
  return (EmberSqlValue){ EMBER_SQL_INTEGER, .integer = value };
}

/* These two give NULL for what the model leaves at 0 or empty. */
static inline EmberSqlValue
ember_sql_id (gint64 id)
{
  return id != 0 ? ember_sql_integer (id) : EMBER_SQL_NO_VALUE;
}

static inline EmberSqlValue
ember_sql_text (const char *text)
{
  return text != NULL && text[0] != '\0' ? (EmberSqlValue){ EMBER_SQL_TEXT, .text = text }
                                         : EMBER_SQL_NO_VALUE;
}

static inline EmberSqlValue
ember_sql_real (double value)
{
  return (EmberSqlValue){ EMBER_SQL_REAL, .real = value };
}

/* A NULL name ends the list. */
typedef struct
{
  const char *name;
  const char *type;   /* INTEGER, REAL, NUMERIC or TEXT */
  gboolean is_sorted; /* numbers that never fall from row to row, so that searching needs no index */
} EmberSqlColumn;

/* Both functions get the context of the statement. */
typedef struct
{
  const char *name;
  const char *summary; /* to be translated */
  const EmberSqlColumn *columns;
  /* Called once, before any row is read. Returns: the number of rows, or -1 with @error set. */
  gint64 (*open) (gpointer context, GError **error);
  EmberSqlValue (*get) (gpointer context, gint64 row, int column);
} EmberSqlView;

#define EMBER_SQL_COLUMN_LIMIT 16
