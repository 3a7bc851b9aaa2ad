#include "ember-sheet-text.h"

#include <glib/gi18n.h>

/* A web address or an e-mail address would become a link, were its colon or at sign left alone. */
void
ember_markdown_append (GString *markdown, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  gboolean begins_block = markdown->len == 0 || g_str_has_suffix (markdown->str, "\n") ||
                          g_str_has_suffix (markdown->str, ". ") || g_str_has_suffix (markdown->str, "- ");
  const char *marker = valid + strspn (valid, "0123456789 ");

  for (const char *next = valid; *next != '\0'; next = g_utf8_next_char (next))
    {
      gunichar c = g_utf8_get_char (next);

      if (strchr ("\\`*_[]<>|&#!~@$", *next) != NULL || g_str_has_prefix (next, "://") ||
          (begins_block && next == marker && strchr ("-+=.)", *next) != NULL && !g_ascii_isalnum (next[1])))
        g_string_append_c (markdown, '\\');
      g_string_append_unichar (markdown, g_unichar_iscntrl (c) ? ' ' : c);
    }
}

static void
append_markdown_cell (GString *markdown, const EmberSheet *sheet, guint row, guint column)
{
  const EmberSheetCell *cell = ember_sheet_cell (sheet, row, column);
  gboolean has_both = cell->text[0] != '\0' && cell->aside[0] != '\0';

  /* Spaces of the ordinary kind would be dropped. */
  for (guint i = 0; column == 0 && i < ember_sheet_row (sheet, row)->depth; i++)
    g_string_append (markdown, "\u00a0\u00a0");
  ember_markdown_append (markdown, cell->text);
  g_string_append (markdown, has_both ? " (" : "");
  ember_markdown_append (markdown, cell->aside);
  g_string_append (markdown, has_both ? ")" : "");
}

void
ember_markdown_append_sheet (GString *markdown, const EmberSheet *sheet)
{
  g_autofree char *remainder = ember_sheet_dup_remainder (sheet);

  for (guint column = 0; column < sheet->columns->len; column++)
    ember_markdown_append (g_string_append (markdown, column > 0 ? " | " : "| "),
                           ember_sheet_column (sheet, column)->title);
  g_string_append (markdown, " |\n");
  for (guint column = 0; column < sheet->columns->len; column++)
    g_string_append (markdown, ember_sheet_column (sheet, column)->is_number ? "| ---: " : "| --- ");
  g_string_append (markdown, "|\n");
  for (guint row = 0; row < sheet->rows->len; row++)
    {
      for (guint column = 0; column < sheet->columns->len; column++)
        append_markdown_cell (g_string_append (markdown, column > 0 ? " | " : "| "), sheet, row, column);
      g_string_append (markdown, " |\n");
    }
  if (remainder != NULL)
    g_string_append_printf (markdown, "\n… %s\n", remainder);
}

void
ember_csv_append_cell (GString *csv, const char *text, gboolean is_number)
{
  /* A spreadsheet would run a text that begins like a formula. */
  gboolean is_formula = !is_number && text[0] != '\0' && strchr ("=+-@\t\r", text[0]) != NULL;
  const char *quote = strpbrk (text, ",;\"\t\r\n") != NULL ? "\"" : "";
  g_autoptr (GString) cell = g_string_new (text);

  g_string_replace (cell, "\"", "\"\"", 0);
  g_string_append_printf (csv, "%s%s%s%s", quote, is_formula ? "'" : "", cell->str, quote);
}

typedef struct
{
  const char *unit; /* nullable */
  gboolean has_asides;
} CsvColumn;

static CsvColumn
survey (const EmberSheet *sheet, guint column)
{
  CsvColumn result = { 0 };

  for (guint row = 0; row < sheet->rows->len; row++)
    {
      const EmberSheetCell *cell = ember_sheet_cell (sheet, row, column);

      result.unit = result.unit != NULL ? result.unit : cell->unit;
      result.has_asides |= cell->text[0] != '\0' && cell->aside[0] != '\0';
    }
  return result;
}

static void
append_title (GString *csv, const char *title, const char *qualifier)
{
  g_autofree char *text =
      qualifier != NULL ? g_strdup_printf ("%s (%s)", title, qualifier) : g_strdup (title);

  ember_csv_append_cell (csv, text, FALSE);
  g_string_append_c (csv, ',');
}

static void
append_csv_cells (GString *csv, const EmberSheetCell *cell, CsvColumn column)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (column.unit == NULL)
    ember_csv_append_cell (csv, cell->text[0] != '\0' ? cell->text : cell->aside, FALSE);
  else if (cell->unit != NULL)
    g_string_append (csv, g_ascii_formatd (number, sizeof number, "%.15g", cell->amount));
  g_string_append_c (csv, ',');
  if (!column.has_asides)
    return;
  ember_csv_append_cell (csv, cell->text[0] != '\0' ? cell->aside : "", FALSE);
  g_string_append_c (csv, ',');
}

GBytes *
ember_sheet_to_csv (const EmberSheet *sheet)
{
  g_autofree CsvColumn *columns = g_new (CsvColumn, sheet->columns->len);
  GString *csv = g_string_new (NULL);
  gboolean is_tree = FALSE;

  for (guint row = 0; row < sheet->rows->len; row++)
    is_tree |= ember_sheet_row (sheet, row)->depth > 0;
  if (is_tree)
    append_title (csv, _ ("Depth"), NULL);
  for (guint i = 0; i < sheet->columns->len; i++)
    {
      columns[i] = survey (sheet, i);
      append_title (csv, ember_sheet_column (sheet, i)->title, columns[i].unit);
      if (columns[i].has_asides)
        append_title (csv, ember_sheet_column (sheet, i)->title, _ ("detail"));
    }
  csv->str[csv->len - 1] = '\n';
  for (guint row = 0; row < sheet->rows->len; row++)
    {
      if (is_tree)
        g_string_append_printf (csv, "%u,", ember_sheet_row (sheet, row)->depth);
      for (guint i = 0; i < sheet->columns->len; i++)
        append_csv_cells (csv, ember_sheet_cell (sheet, row, i), columns[i]);
      csv->str[csv->len - 1] = '\n';
    }
  return g_string_free_to_bytes (csv);
}
