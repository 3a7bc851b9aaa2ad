#pragma once

#include "picture/ember-sheet.h"

/* Text and tables for Markdown and for spreadsheets, in which no name can become markup or a formula. */

/* Appends @text as part of one line. */
void ember_markdown_append (GString *markdown, const char *text);
void ember_markdown_append_sheet (GString *markdown, const EmberSheet *sheet);

/* Appends one field, without its separator. */
void ember_csv_append_cell (GString *csv, const char *text, gboolean is_number);

/* Amounts are written bare, with their unit in the title, and asides get a column of their own.
 * Returns: (transfer full) */
GBytes *ember_sheet_to_csv (const EmberSheet *sheet);
