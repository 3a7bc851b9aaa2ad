#include "ember-rows.h"

#define VALUE_LIMIT 4000

static GtkListBoxRow *
append_row (GtkListBox *list)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *name = ember_cell_new ((EmberCellContent){ 0 });

  gtk_widget_set_hexpand (name, TRUE);
  gtk_box_append (GTK_BOX (box), name);
  gtk_box_append (GTK_BOX (box), ember_cell_new ((EmberCellContent){ 0 }));
  gtk_list_box_append (list, box);
  return GTK_LIST_BOX_ROW (gtk_widget_get_parent (box));
}

void
ember_rows_add (EmberRows *self,
                EmberCellContent name,
                EmberCellContent cost,
                const char *action,
                guint32 target)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, self->n_rows++);
  g_autofree char *label =
      g_strjoin (" ", name.text != NULL ? name.text : name.note, cost.text, cost.note, NULL);
  GtkWidget *box;

  row = row != NULL ? row : append_row (self->list);
  box = gtk_list_box_row_get_child (row);
  gtk_widget_set_visible (gtk_widget_get_last_child (box), cost.is_number);
  ember_cell_set_content (EMBER_CELL (gtk_widget_get_first_child (box)), name);
  ember_cell_set_content (EMBER_CELL (gtk_widget_get_last_child (box)), cost);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);

  gtk_list_box_row_set_activatable (row, action != NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "u", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), action);
  gtk_widget_set_sensitive (GTK_WIDGET (row), TRUE);
}

void
ember_rows_add_symbol (EmberRows *self, const EmberSymbol *symbol, guint32 id, EmberCellContent cost)
{
  ember_rows_add (self, ember_cell_content_of_symbol (symbol), cost, "trace.focus-method", id);
}

void
ember_rows_finish (EmberRows *self)
{
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->list, self->n_rows)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->list)), self->n_rows > 0);
}

void
ember_grid_clear (GtkGrid *grid)
{
  while (gtk_widget_get_first_child (GTK_WIDGET (grid)) != NULL)
    gtk_grid_remove (grid, gtk_widget_get_first_child (GTK_WIDGET (grid)));
}

void
ember_grid_add (GtkGrid *grid, const char *name, const char *value)
{
  g_autofree char *start = g_utf8_substring (value, 0, MIN (g_utf8_strlen (value, -1), VALUE_LIMIT));
  GtkWidget *name_label = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "yalign", 0.0,
                                        "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 14,
                                        "width-chars", MIN ((int) strlen (name), 11), NULL);
  GtkWidget *value_label =
      g_object_new (GTK_TYPE_LABEL, "label", start, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, "selectable", TRUE, "max-width-chars", 1, NULL);

  gtk_widget_add_css_class (name_label, "dim-label");
  gtk_grid_attach_next_to (grid, name_label, NULL, GTK_POS_BOTTOM, 1, 1);
  gtk_grid_attach_next_to (grid, value_label, name_label, GTK_POS_RIGHT, 1, 1);
}
