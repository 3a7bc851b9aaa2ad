#include "picture/ember-sheet.h"

#include <glib/gi18n.h>

static void
column_clear (gpointer column)
{
  g_free (((EmberSheetColumn *) column)->title);
}

static void
cell_clear (gpointer data)
{
  EmberSheetCell *cell = data;

  g_free (cell->text);
  g_free (cell->aside);
}

EmberSheet *
ember_sheet_new (void)
{
  EmberSheet *self = g_new0 (EmberSheet, 1);

  self->columns = g_array_new (FALSE, FALSE, sizeof (EmberSheetColumn));
  self->rows = g_array_new (FALSE, FALSE, sizeof (EmberSheetRow));
  self->cells = g_array_new (FALSE, FALSE, sizeof (EmberSheetCell));
  g_array_set_clear_func (self->columns, column_clear);
  g_array_set_clear_func (self->cells, cell_clear);
  return self;
}

void
ember_sheet_free (EmberSheet *self)
{
  g_array_unref (self->columns);
  g_array_unref (self->rows);
  g_array_unref (self->cells);
  g_free (self);
}

void
ember_sheet_add_column (EmberSheet *self, const char *title, gboolean is_number)
{
  g_array_append_vals (self->columns, &(EmberSheetColumn){ g_strdup (title), is_number }, 1);
}

void
ember_sheet_add_row (EmberSheet *self, EmberSheetRow row)
{
  g_array_append_val (self->rows, row);
}

void
ember_sheet_add_cell (EmberSheet *self, EmberSheetCell cell)
{
  if (cell.text == NULL)
    cell.text = g_strdup ("");
  if (cell.aside == NULL)
    cell.aside = g_strdup ("");
  g_array_append_val (self->cells, cell);
}

void
ember_sheet_add_text (EmberSheet *self, char *text)
{
  ember_sheet_add_cell (self, (EmberSheetCell){ text });
}

char *
ember_sheet_dup_remainder (const EmberSheet *self)
{
  return self->n_left_out > 0
             ? g_strdup_printf (ngettext ("and %'u more row", "and %'u more rows", self->n_left_out),
                                self->n_left_out)
             : NULL;
}
