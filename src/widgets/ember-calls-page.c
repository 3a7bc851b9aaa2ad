#include "ember-calls-page.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-call-columns.h"
#include "ember-filter-actions.h"

typedef enum
{
  MODE_TOP_DOWN,
  MODE_BOTTOM_UP,
  MODE_METHODS,
  MODE_TYPES,
  N_MODES
} Mode;

struct _EmberCallsPage
{
  EmberPane parent_instance;
  GtkStack *stack;
  AdwStatusPage *empty_page;
  EmberTable *table;
  GtkToggleButton *top_down_button;
  GtkToggleButton *bottom_up_button;
  GtkToggleButton *methods_button;
  GtkToggleButton *types_button;
  GtkLabel *hint;
  GtkToggleButton *inclusive_button;
  GtkToggleButton *exclusive_button;

  Mode mode;
  gboolean awaits_types;
  EmberRowOrder order;
  EmberCallRows *tree;
  EmberCallList *list; /* NULL while a tree is shown */
  EmberWorker *lister;
  GArray *cursor; /* the path of the selected row; bottom up, the selection has none */
};

G_DEFINE_FINAL_TYPE (EmberCallsPage, ember_calls_page, EMBER_TYPE_PANE)

static const char *const hints[] = {
  N_ ("Each method, with those that it calls beneath it"),
  N_ ("Each method by its own cost, with its callers beneath it"),
  N_ ("Each method once, wherever it was called from"),
  N_ ("Double-click a type to see the calls that made it"),
};

static EmberCellContent
fill (gpointer owner, guint row, guint column)
{
  EmberCallsPage *self = owner;

  return self->list != NULL ? ember_call_list_fill (self->list, row, column)
                            : ember_call_rows_fill (self->tree, row, column);
}

static guint
find_focus_in_list (EmberCallsPage *self)
{
  EmberSelection *selection = ember_pane_get_selection (self);
  guint32 id = self->list->is_of_types ? ember_selection_get_query (selection)->object_type
                                       : ember_selection_get_focus (selection)->symbol;

  for (guint row = 0; row < self->list->rows->len; row++)
    if (ember_call_list_get_id (self->list, row) == id)
      return row;
  return EMBER_NO_ROW;
}

static guint
find_focus_in_tree (EmberCallsPage *self)
{
  const EmberFocus *focus = ember_selection_get_focus (ember_pane_get_selection (self));
  EmberOutline *outline = self->tree->outline;
  const EmberBranch *branch =
      ember_outline_is_inverted (outline) ? ember_outline_find (outline, self->cursor) : NULL;

  if (focus->symbol == 0)
    return EMBER_NO_ROW;
  if (branch == NULL || branch->symbol != focus->symbol)
    branch = ember_outline_locate (outline, focus->symbol, focus->path);
  return branch != NULL ? ember_call_rows_reveal (self->tree, branch) : EMBER_NO_ROW;
}

static void
show_rows (EmberCallsPage *self)
{
  guint row = self->list != NULL ? find_focus_in_list (self) : find_focus_in_tree (self);

  ember_table_update (self->table, self->list != NULL ? self->list->rows->len : self->tree->rows->len);
  ember_table_reveal (self->table, row);
}

static void
show_list (gpointer owner, gpointer result, const GError *error)
{
  EmberCallsPage *self = owner;
  EmberCallList *list = result;

  ember_table_set_call_columns (self->table, list->profile, list, list->order);
  g_clear_pointer (&self->list, ember_call_list_free);
  self->list = list;
  show_rows (self);
}

static const EmberWork listing = { ember_call_list_run, show_list, (GDestroyNotify) ember_call_list_free,
                                   (GDestroyNotify) ember_call_list_free };

static void
show_tree (EmberCallsPage *self)
{
  gboolean is_new = self->list != NULL || self->tree->outline == NULL ||
                    !ember_profiles_are_alike (ember_outline_get_profile (self->tree->outline),
                                               ember_pane_get_profile (self));

  ember_worker_cancel (self->lister);
  ember_table_set_call_columns (self->table, ember_pane_get_profile (self), NULL, self->order);
  g_clear_pointer (&self->list, ember_call_list_free);
  ember_call_rows_sort (self->tree, self->order);
  ember_call_rows_show (self->tree, ember_pane_get_profile (self), self->mode == MODE_BOTTOM_UP);
  show_rows (self);
  if (is_new && self->mode == MODE_TOP_DOWN &&
      ember_selection_get_focus (ember_pane_get_selection (self))->symbol == 0 && self->tree->rows->len > 0)
    ember_table_scroll_to (
        self->table, ember_call_rows_reveal (
                         self->tree, ember_outline_follow_change (
                                         self->tree->outline, ember_outline_get_root (self->tree->outline))));
}

static void
show_profile (EmberPane *pane)
{
  EmberCallsPage *self = EMBER_CALLS_PAGE (pane);
  EmberProfile *profile = ember_pane_get_profile (self);
  gboolean has_types = profile->series != NULL && profile->series->has_object_types;

  gtk_widget_set_visible (GTK_WIDGET (self->types_button), has_types);
  if (self->awaits_types && has_types)
    {
      self->awaits_types = FALSE;
      gtk_toggle_button_set_active (self->types_button, TRUE);
    }
  if (self->mode == MODE_TYPES && !has_types)
    {
      gtk_toggle_button_set_active (self->top_down_button, TRUE);
      return;
    }

  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->inclusive_button)),
                          ember_profile_is_compared (profile) && self->mode != MODE_TYPES);
  gtk_label_set_text (self->hint, _ (hints[self->mode]));
  gtk_stack_set_visible_child_name (
      self->stack, ember_pane_explain_emptiness (self, self->empty_page) ? "empty" : "table");
  if (self->mode < MODE_METHODS)
    show_tree (self);
  else
    ember_worker_submit (self->lister,
                         ember_call_list_new (profile,
                                              ember_document_get_comparison (ember_pane_get_document (self)),
                                              self->mode == MODE_TYPES, self->order));
}

static void
show_focus (EmberPane *pane)
{
  EmberCallsPage *self = EMBER_CALLS_PAGE (pane);

  if (self->list != NULL || self->tree->outline != NULL)
    show_rows (self);
}

void
ember_calls_page_show_types (EmberCallsPage *self)
{
  self->awaits_types = TRUE;
  show_profile (EMBER_PANE (self));
}

static void
on_mode_toggled (EmberCallsPage *self, GtkToggleButton *button)
{
  GtkToggleButton *const buttons[] = { self->top_down_button, self->bottom_up_button, self->methods_button,
                                       self->types_button };
  gboolean was_tree = self->mode < MODE_METHODS;

  if (!gtk_toggle_button_get_active (button))
    return;
  for (guint mode = 0; mode < N_MODES; mode++)
    if (buttons[mode] == button)
      self->mode = mode;
  if (!was_tree || self->mode >= MODE_METHODS)
    self->order = (EmberRowOrder){ self->mode == MODE_METHODS ? EMBER_SORT_SELF : EMBER_SORT_TOTAL,
                                   EMBER_ORDER_DELTA, self->mode != MODE_METHODS };
  gtk_toggle_button_set_active (self->order.is_inclusive ? self->inclusive_button : self->exclusive_button,
                                TRUE);
  show_profile (EMBER_PANE (self));
}

static void
on_inclusive_toggled (EmberCallsPage *self)
{
  if (self->order.is_inclusive == gtk_toggle_button_get_active (self->inclusive_button))
    return;
  self->order.is_inclusive = !self->order.is_inclusive;
  show_profile (EMBER_PANE (self));
}

static void
select_branch (EmberCallsPage *self, const EmberBranch *branch)
{
  g_clear_pointer (&self->cursor, g_array_unref);
  self->cursor = ember_branch_dup_path (branch);
  ember_selection_set_focus (
      ember_pane_get_selection (self),
      &(EmberFocus){ branch->symbol, self->mode == MODE_TOP_DOWN ? self->cursor : NULL });
}

static void
select_row (gpointer owner, guint row)
{
  EmberCallsPage *self = owner;

  if (self->list == NULL)
    select_branch (self, g_ptr_array_index (self->tree->rows, row));
  else if (!self->list->is_of_types)
    ember_selection_set_focus (ember_pane_get_selection (self),
                               &(EmberFocus){ ember_call_list_get_id (self->list, row) });
}

static void
expand_row (gpointer owner, guint row, guint key)
{
  EmberCallsPage *self = owner;
  EmberBranch *branch = self->list == NULL ? g_ptr_array_index (self->tree->rows, row) : NULL;
  gboolean is_open = branch != NULL && ember_call_rows_is_expanded (self->tree, branch) &&
                     ember_outline_has_children (self->tree->outline, branch);

  if (branch == NULL)
    return;
  if (key == GDK_KEY_asterisk)
    branch = ember_outline_follow_change (self->tree->outline, branch);
  else if (key == GDK_KEY_Left && !is_open)
    branch = branch->depth > 1 ? branch->parent : branch;
  else if (key == GDK_KEY_Right && is_open)
    branch = g_ptr_array_index (self->tree->rows, row + 1);
  else
    ember_call_rows_set_expanded (self->tree, branch, !is_open);
  select_branch (self, branch);
}

static void
activate_row (gpointer owner, guint row)
{
  EmberCallsPage *self = owner;
  EmberQuery query = *ember_selection_get_query (ember_pane_get_selection (self));

  if (self->list == NULL)
    {
      expand_row (self, row, GDK_KEY_space);
      return;
    }
  select_row (self, row);
  if (self->list->is_of_types)
    {
      query.object_type = ember_call_list_get_id (self->list, row);
      ember_selection_set_query (ember_pane_get_selection (self), &query);
    }
  gtk_toggle_button_set_active (self->list->is_of_types ? self->bottom_up_button : self->top_down_button,
                                TRUE);
}

static void
sort_rows (gpointer owner, guint column, gboolean is_reversed)
{
  EmberCallsPage *self = owner;

  self->order = ember_row_order_by_column (self->order, ember_pane_get_profile (self), column, is_reversed);
  show_profile (EMBER_PANE (self));
}

static void
on_invert_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberCallsPage *self = EMBER_CALLS_PAGE (widget);

  gtk_toggle_button_set_active (self->mode == MODE_BOTTOM_UP ? self->top_down_button : self->bottom_up_button,
                                TRUE);
}

static const char *const view_names[] = { "tree", "tree", "methods", "object-types" };

static void
store_view (EmberPane *pane, GVariantDict *viewpoint)
{
  Mode mode = EMBER_CALLS_PAGE (pane)->mode;

  g_variant_dict_insert (viewpoint, "view", "s", view_names[mode]);
  g_variant_dict_insert (viewpoint, "bottom-up", "b", mode == MODE_BOTTOM_UP);
}

static void
restore_view (EmberPane *pane, GVariant *viewpoint)
{
  EmberCallsPage *self = EMBER_CALLS_PAGE (pane);
  const char *view = "";
  gboolean is_bottom_up = FALSE;

  g_variant_lookup (viewpoint, "view", "&s", &view);
  g_variant_lookup (viewpoint, "bottom-up", "b", &is_bottom_up);
  if (g_str_equal (view, view_names[MODE_TYPES]))
    ember_calls_page_show_types (self);
  else if (g_str_equal (view, view_names[MODE_METHODS]))
    gtk_toggle_button_set_active (self->methods_button, TRUE);
  else
    gtk_toggle_button_set_active (is_bottom_up ? self->bottom_up_button : self->top_down_button, TRUE);
}

static void
attach (EmberPane *pane)
{
  static const EmberTableOwner functions = { fill, select_row, activate_row, sort_rows, expand_row };
  g_autoptr (GMenuModel) menu = ember_frame_menu_new ();
  EmberCallsPage *self = EMBER_CALLS_PAGE (pane);

  self->lister = ember_pane_hire (self, &listing);
  ember_table_set_menu (self->table, menu);
  ember_table_set_owner (self->table, &functions, self, _ ("Calls"));
}

static gboolean
ember_calls_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (EMBER_CALLS_PAGE (widget)->table));
}

static void
ember_calls_page_finalize (GObject *object)
{
  EmberCallsPage *self = EMBER_CALLS_PAGE (object);

  ember_call_rows_free (self->tree);
  g_clear_pointer (&self->list, ember_call_list_free);
  g_clear_pointer (&self->cursor, g_array_unref);
  G_OBJECT_CLASS (ember_calls_page_parent_class)->finalize (object);
}

static void
ember_calls_page_class_init (EmberCallsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberPaneClass *pane_class = EMBER_PANE_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_calls_page_finalize;
  widget_class->grab_focus = ember_calls_page_grab_focus;
  pane_class->attach = attach;
  pane_class->show_profile = show_profile;
  pane_class->show_focus = show_focus;
  pane_class->store_view = store_view;
  pane_class->restore_view = restore_view;

  g_type_ensure (EMBER_TYPE_TABLE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-calls-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, empty_page);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, table);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, top_down_button);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, bottom_up_button);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, methods_button);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, types_button);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, hint);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, inclusive_button);
  gtk_widget_class_bind_template_child (widget_class, EmberCallsPage, exclusive_button);
  gtk_widget_class_bind_template_callback (widget_class, on_inclusive_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_mode_toggled);
  gtk_widget_class_install_action (widget_class, "calls.invert", NULL, on_invert_action);
}

static void
ember_calls_page_init (EmberCallsPage *self)
{
  self->tree = ember_call_rows_new ();
  self->order = self->tree->order;
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
}
