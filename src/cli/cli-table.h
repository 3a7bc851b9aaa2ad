#pragma once

#include "cli-invocation.h"
#include "cli-json.h"

/* Rows that are written once, and printed as the invocation asks: aligned for people, as CSV, or as
 * an array of JSON objects. JSON and CSV go out row by row, so a long list takes no memory. */
typedef struct _CliTable CliTable;

/* A column without a key is for people only, and one without a title for programs only. A column
 * with neither ends the list. */
typedef struct
{
  const char *key;
  const char *title; /* to be translated */
  gboolean is_number;
} CliColumn;

/* With @json not NULL, the rows become its member @key. */
CliTable *cli_table_begin (CliOutput output, const CliColumn *columns, CliJson *json, const char *key);
void cli_table_finish (CliTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CliTable, cli_table_finish)

/* Each of these fills the next cell. The last cell of a row ends it. */
void cli_table_text (CliTable *self, const char *text);
void cli_table_figure (CliTable *self, gboolean is_known, EmberUnit unit, gint64 value);
void cli_table_count (CliTable *self, gint64 count);
/* A number that names something, and so has no separators. */
void cli_table_id (CliTable *self, gint64 id);
/* A time in the trace. */
void cli_table_time (CliTable *self, gint64 time);
void cli_table_boolean (CliTable *self, gboolean value);
void cli_table_share (CliTable *self, double share);
void cli_table_measure (CliTable *self, double value, const char *unit);
void cli_table_fields (CliTable *self, const char *fields);

/* Returns: (transfer full): @text without the control characters that could command a terminal. */
char *cli_make_printable (const char *text);

/* Prints one line for people. */
G_GNUC_PRINTF (1, 2) void cli_print_line (const char *format, ...);
