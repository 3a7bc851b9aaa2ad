#include "ember-table-copy.h"

#include <glib/gi18n.h>

#include "ember-pane.h"
#include "ember-saving.h"
#include "ember-sheet-text.h"

/* Rows are made on the main thread. The command line's --csv has no such limit. */
#define CSV_ROW_LIMIT 20000
#define MARKDOWN_ROW_LIMIT 100

static void
add_row (EmberSheet *sheet, EmberTable *table, guint row)
{
  for (guint column = 0; column < sheet->columns->len; column++)
    {
      EmberCellContent content = ember_table_get_cell (table, row, column);

      if (column == 0)
        ember_sheet_add_row (sheet, (EmberSheetRow){ content.depth });
      ember_sheet_add_cell (
          sheet, (EmberSheetCell){ content.text, content.note, content.bar, content.unit, content.amount });
    }
}

static EmberSheet *
sheet_new (GtkWidget *widget, guint limit)
{
  EmberTable *table = EMBER_TABLE (widget);
  EmberSheet *sheet = ember_sheet_new ();
  guint n_rows = ember_table_count_rows (table);

  for (const EmberColumn *column = ember_table_get_columns (table); column != NULL && column->title != NULL;
       column++)
    ember_sheet_add_column (sheet, _ (column->title), (column->flags & EMBER_COLUMN_NUMBERS) != 0);
  for (guint row = 0; row < MIN (n_rows, limit); row++)
    add_row (sheet, table, row);
  sheet->n_left_out = n_rows - MIN (n_rows, limit);
  return sheet;
}

static GBytes *
csv_new (GtkWidget *widget)
{
  g_autoptr (EmberSheet) sheet = sheet_new (widget, CSV_ROW_LIMIT);

  if (sheet->n_left_out > 0)
    {
      g_autofree char *text = g_strdup_printf (
          _ ("Only the first %'d rows are included. “emberline-cli --csv” writes them all."), CSV_ROW_LIMIT);

      ember_show_problem (widget, _ ("The Table Is Cut Short"), text);
    }
  return ember_sheet_to_csv (sheet);
}

static void
on_copy_markdown (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (EmberSheet) sheet = sheet_new (widget, MARKDOWN_ROW_LIMIT);
  g_autoptr (GString) markdown = g_string_new (NULL);

  ember_markdown_append_sheet (markdown, sheet);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), markdown->str);
  ember_show_toast (widget, _ ("Copied as Markdown"));
}

static void
on_copy_csv (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GBytes) csv = csv_new (widget);
  g_autofree char *text = g_strndup (g_bytes_get_data (csv, NULL), g_bytes_get_size (csv));

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  ember_show_toast (widget, _ ("Copied as CSV"));
}

static void
on_save_csv (GtkWidget *widget, const char *name, GVariant *parameter)
{
  ember_choose_destination (widget, "table.write-csv", "", "table.csv", EMBER_PRIVACY_NOT_ASKED);
}

static void
on_write_csv (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autoptr (GFile) destination = ember_destination_parse (parameter, NULL, NULL);
  g_autoptr (GBytes) csv = csv_new (widget);

  ember_save_bytes (widget, destination, csv);
}

void
ember_table_class_install_copying (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "table.copy-markdown", NULL, on_copy_markdown);
  gtk_widget_class_install_action (widget_class, "table.copy-csv", NULL, on_copy_csv);
  gtk_widget_class_install_action (widget_class, "table.save-csv", NULL, on_save_csv);
  gtk_widget_class_install_action (widget_class, "table.write-csv", "(ssb)", on_write_csv);
}
