#include "ember-table.h"

#include <glib/gi18n.h>

#include "ember-pane.h"
#include "ember-row-model.h"
#include "ember-table-copy.h"

#define CELL_PADDING 16
#define NARROWEST_TEXT_COLUMN 16

struct _EmberTable
{
  AdwBin parent_instance;
  GtkColumnView *view;
  GtkSingleSelection *selection;
  EmberRowModel *model;
  GtkPopover *popover;
  GMenu *owner_menu;

  const EmberTableOwner *functions;
  gpointer owner;
  const EmberColumn *columns;
  GHashTable *items; /* the GtkListItems that are bound to a row */
  guint n_rows;
  gboolean is_updating;
  guint asked_column;
  guint sorted_column;
  guint row_to_reveal;
};

G_DEFINE_FINAL_TYPE (EmberTable, ember_table, ADW_TYPE_BIN)

static guint
column_of (gpointer object)
{
  return GPOINTER_TO_UINT (g_object_get_data (object, "column"));
}

static void
fill (EmberTable *self, GtkListItem *item)
{
  ember_cell_set_content (EMBER_CELL (gtk_list_item_get_child (item)),
                          ember_table_get_cell (self, gtk_list_item_get_position (item), column_of (item)));
}

static void
on_cell_pressed (GtkGestureClick *gesture, int n_presses, double x, double y, GtkListItem *item)
{
  GtkWidget *cell = gtk_list_item_get_child (item);
  EmberTable *self = EMBER_TABLE (gtk_widget_get_ancestor (cell, EMBER_TYPE_TABLE));

  if (!ember_cell_is_expander_at (EMBER_CELL (cell), x))
    return;
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  self->functions->expand (self->owner, gtk_list_item_get_position (item), GDK_KEY_space);
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item, EmberTable *self)
{
  GtkWidget *cell = ember_cell_new ((EmberCellContent){ 0 });

  g_object_set_data (G_OBJECT (item), "column", GUINT_TO_POINTER (column_of (factory)));
  gtk_list_item_set_child (item, cell);
  if (column_of (factory) == 0 && self->functions->expand != NULL)
    {
      GtkGesture *click = gtk_gesture_click_new ();

      g_signal_connect_object (click, "pressed", G_CALLBACK (on_cell_pressed), item, 0);
      gtk_widget_add_controller (cell, GTK_EVENT_CONTROLLER (click));
    }
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item, EmberTable *self)
{
  g_hash_table_add (self->items, item);
  fill (self, item);
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *item, EmberTable *self)
{
  g_hash_table_remove (self->items, item);
}

/* GTK 4.8 does not say which column sorts a view, so each column's sorter owns up when it is asked. */
static int
own_up (gconstpointer a, gconstpointer b, gpointer column)
{
  EMBER_TABLE (g_object_get_data (column, "table"))->asked_column = column_of (column);
  return -1;
}

static gboolean
is_largest_first (EmberTable *self, guint column)
{
  return (self->columns[column].flags & EMBER_COLUMN_LARGEST_FIRST) != 0;
}

static void
mark_sorted (EmberTable *self, guint position)
{
  g_autoptr (GtkColumnViewColumn) column =
      g_list_model_get_item (gtk_column_view_get_columns (self->view), position);

  self->sorted_column = position;
  self->is_updating = TRUE;
  gtk_column_view_sort_by_column (
      self->view, column, is_largest_first (self, position) ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  self->is_updating = FALSE;
}

static void
on_sorter_changed (EmberTable *self, GtkSorterChange change, GtkSorter *sorter)
{
  GtkOrdering order =
      self->is_updating ? GTK_ORDERING_EQUAL : gtk_sorter_compare (sorter, self->model, self->selection);
  gboolean is_new = self->asked_column != self->sorted_column;

  if (order == GTK_ORDERING_EQUAL)
    return;
  if (is_new)
    mark_sorted (self, self->asked_column);
  self->functions->sort (self->owner, self->sorted_column,
                         !is_new &&
                             (order == GTK_ORDERING_LARGER) != is_largest_first (self, self->sorted_column));
}

static GtkColumnViewColumn *
column_new (EmberTable *self, const EmberColumn *description, guint position)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics (gtk_widget_get_pango_context (GTK_WIDGET (self)), NULL, NULL);
  int n_digits = description->width > 0 ? description->width : NARROWEST_TEXT_COLUMN;
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();
  GtkColumnViewColumn *column = gtk_column_view_column_new (_ (description->title), factory);

  g_object_set_data (G_OBJECT (factory), "column", GUINT_TO_POINTER (position));
  g_object_set_data (G_OBJECT (column), "column", GUINT_TO_POINTER (position));
  g_object_set_data (G_OBJECT (column), "table", self);
  g_signal_connect (factory, "setup", G_CALLBACK (on_setup), self);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), self);
  g_signal_connect (factory, "unbind", G_CALLBACK (on_unbind), self);
  gtk_column_view_column_set_fixed_width (
      column,
      PANGO_PIXELS (pango_font_metrics_get_approximate_digit_width (metrics) * n_digits) + CELL_PADDING);
  pango_font_metrics_unref (metrics);
  gtk_column_view_column_set_expand (column, description->width == 0);
  gtk_column_view_column_set_resizable (column, TRUE);
  if (description->flags & EMBER_COLUMN_SORTABLE)
    {
      g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (own_up, column, NULL));

      gtk_column_view_column_set_sorter (column, sorter);
    }
  return column;
}

void
ember_table_set_owner (EmberTable *self, const EmberTableOwner *functions, gpointer owner, const char *label)
{
  self->functions = functions;
  self->owner = owner;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

/* A column has no property for this. */
static void
align_last_title_to_the_end (EmberTable *self)
{
  GtkWidget *title = gtk_widget_get_last_child (gtk_widget_get_first_child (GTK_WIDGET (self->view)));

  gtk_widget_set_halign (gtk_widget_get_first_child (title), GTK_ALIGN_END);
}

void
ember_table_set_columns (EmberTable *self, const EmberColumn *columns, guint sorted)
{
  GListModel *shown = gtk_column_view_get_columns (self->view);

  if (columns == self->columns)
    return;
  ember_table_update (self, 0);
  self->columns = columns;
  ember_table_scroll_to (self, 0);
  self->is_updating = TRUE;
  gtk_column_view_sort_by_column (self->view, NULL, GTK_SORT_ASCENDING);
  while (g_list_model_get_n_items (shown) > 0)
    {
      g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (shown, 0);

      gtk_column_view_remove_column (self->view, column);
    }

  for (guint i = 0; columns[i].title != NULL; i++)
    {
      g_autoptr (GtkColumnViewColumn) column = column_new (self, &columns[i], i);

      gtk_column_view_append_column (self->view, column);
      if (columns[i].flags & EMBER_COLUMN_NUMBERS)
        align_last_title_to_the_end (self);
    }
  self->is_updating = FALSE;
  if (columns[sorted].flags & EMBER_COLUMN_SORTABLE)
    mark_sorted (self, sorted);
}

void
ember_table_update (EmberTable *self, guint n_rows)
{
  GHashTableIter iter;
  gpointer item;

  self->is_updating = TRUE;
  self->n_rows = n_rows;
  gtk_single_selection_set_selected (self->selection, EMBER_NO_ROW);
  ember_row_model_set_length (self->model, n_rows);
  for (g_hash_table_iter_init (&iter, self->items); g_hash_table_iter_next (&iter, &item, NULL);)
    fill (self, item);
  self->is_updating = FALSE;
}

/* Returns: (nullable): the widget of @row, if it has one now. */
static GtkWidget *
find_row_widget (EmberTable *self, guint row)
{
  GHashTableIter iter;
  gpointer item;

  for (g_hash_table_iter_init (&iter, self->items); g_hash_table_iter_next (&iter, &item, NULL);)
    if (gtk_list_item_get_position (item) == row)
      return gtk_widget_get_parent (gtk_widget_get_parent (gtk_list_item_get_child (item)));
  return NULL;
}

static gboolean
has_focus_in_rows (EmberTable *self)
{
  return (gtk_widget_get_state_flags (GTK_WIDGET (self)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;
}

/* A list that has no height yet would scroll the row to its very top, with nothing above it. */
static gboolean
scroll_to_row (GtkWidget *widget, GdkFrameClock *clock, gpointer user_data)
{
  EmberTable *self = EMBER_TABLE (widget);
  GtkWidget *list = gtk_widget_get_last_child (GTK_WIDGET (self->view));
  guint row = self->row_to_reveal;

  if (gtk_widget_get_height (list) == 0)
    return G_SOURCE_CONTINUE;
  self->row_to_reveal = EMBER_NO_ROW;
  if (row >= self->n_rows)
    return G_SOURCE_REMOVE;

  gtk_widget_activate_action (list, "list.scroll-to-item", "u", row);
  if (has_focus_in_rows (self) && find_row_widget (self, row) != NULL)
    gtk_widget_grab_focus (find_row_widget (self, row));
  return G_SOURCE_REMOVE;
}

void
ember_table_scroll_to (EmberTable *self, guint row)
{
  if (self->row_to_reveal == EMBER_NO_ROW)
    gtk_widget_add_tick_callback (GTK_WIDGET (self), scroll_to_row, NULL, NULL);
  self->row_to_reveal = row;
}

void
ember_table_reveal (EmberTable *self, guint row)
{
  self->is_updating = TRUE;
  gtk_single_selection_set_selected (self->selection, row);
  self->is_updating = FALSE;
  if (row != EMBER_NO_ROW)
    ember_table_scroll_to (self, row);
}

const EmberColumn *
ember_table_get_columns (EmberTable *self)
{
  return self->columns;
}

guint
ember_table_count_rows (EmberTable *self)
{
  return self->n_rows;
}

EmberCellContent
ember_table_get_cell (EmberTable *self, guint row, guint column)
{
  return row < self->n_rows ? self->functions->fill (self->owner, row, column) : (EmberCellContent){ 0 };
}

void
ember_table_set_menu (EmberTable *self, GMenuModel *menu)
{
  g_menu_append_section (self->owner_menu, NULL, menu);
}

static void
open_menu (EmberTable *self, double x, double y)
{
  gtk_popover_set_pointing_to (self->popover, &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (self->popover);
}

static void
on_secondary_pressed (EmberTable *self, int n_presses, double x, double y)
{
  GtkWidget *target = gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT);
  GHashTableIter iter;
  gpointer item;

  for (g_hash_table_iter_init (&iter, self->items); g_hash_table_iter_next (&iter, &item, NULL);)
    if (gtk_list_item_get_child (item) == target ||
        gtk_widget_get_parent (gtk_list_item_get_child (item)) == target)
      {
        gtk_single_selection_set_selected (self->selection, gtk_list_item_get_position (item));
        break;
      }
  open_menu (self, x, y);
}

/* Not notify::selected, whose emission starts over, without end, if the owner selects the row again. */
static void
on_selection_changed (EmberTable *self)
{
  guint row = gtk_single_selection_get_selected (self->selection);

  if (!self->is_updating && row < self->n_rows)
    self->functions->select (self->owner, row);
}

static void
on_activate (EmberTable *self, guint row)
{
  self->functions->activate (self->owner, row);
}

static gboolean
on_key_pressed (EmberTable *self, guint key, guint code, GdkModifierType modifiers)
{
  guint row = gtk_single_selection_get_selected (self->selection);

  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    {
      open_menu (self, gtk_widget_get_width (GTK_WIDGET (self)) / 3.0,
                 gtk_widget_get_height (GTK_WIDGET (self)) / 3.0);
      return GDK_EVENT_STOP;
    }
  if (gtk_widget_get_visible (GTK_WIDGET (self->popover)) || self->functions->expand == NULL ||
      row >= self->n_rows || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) ||
      (key != GDK_KEY_Left && key != GDK_KEY_Right && key != GDK_KEY_asterisk))
    return GDK_EVENT_PROPAGATE;
  self->functions->expand (self->owner, row, key);
  return GDK_EVENT_STOP;
}

static gboolean
ember_table_grab_focus (GtkWidget *widget)
{
  EmberTable *self = EMBER_TABLE (widget);
  guint selected = gtk_single_selection_get_selected (self->selection);
  GtkWidget *row = find_row_widget (self, selected != EMBER_NO_ROW ? selected : 0);

  return gtk_widget_grab_focus (row != NULL ? row : gtk_widget_get_last_child (GTK_WIDGET (self->view)));
}

static void
ember_table_dispose (GObject *object)
{
  EmberTable *self = EMBER_TABLE (object);

  /* The owner may be gone by the time that GTK takes the rows and the sorter apart. */
  self->n_rows = 0;
  self->is_updating = TRUE;
  if (self->popover != NULL)
    gtk_widget_unparent (GTK_WIDGET (g_steal_pointer (&self->popover)));
  G_OBJECT_CLASS (ember_table_parent_class)->dispose (object);
}

static void
ember_table_finalize (GObject *object)
{
  g_hash_table_unref (EMBER_TABLE (object)->items);
  G_OBJECT_CLASS (ember_table_parent_class)->finalize (object);
}

static void
ember_table_class_init (EmberTableClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_table_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_table_finalize;
  widget_class->grab_focus = ember_table_grab_focus;
  widget_class->focus = ember_bin_move_focus;

  g_type_ensure (EMBER_TYPE_ROW_MODEL);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-table.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTable, view);
  gtk_widget_class_bind_template_child (widget_class, EmberTable, selection);
  gtk_widget_class_bind_template_child (widget_class, EmberTable, model);
  gtk_widget_class_bind_template_child (widget_class, EmberTable, popover);
  gtk_widget_class_bind_template_child (widget_class, EmberTable, owner_menu);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_activate);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
  ember_table_class_install_copying (widget_class);
}

static void
ember_table_init (EmberTable *self)
{
  self->items = g_hash_table_new (NULL, NULL);
  self->row_to_reveal = EMBER_NO_ROW;
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_parent (GTK_WIDGET (self->popover), GTK_WIDGET (self));
  g_signal_connect_object (gtk_column_view_get_sorter (self->view), "changed", G_CALLBACK (on_sorter_changed),
                           self, G_CONNECT_SWAPPED);
}
