#include "ember-window.h"

#include <glib/gi18n.h>

#include "ember-importers.h"
#include "ember-start-page.h"
#include "ember-tab.h"

struct _EmberWindow
{
  AdwApplicationWindow parent_instance;
  AdwViewSwitcherTitle *switcher;
  AdwViewSwitcherBar *switcher_bar;
  GtkLabel *file_label;
  GtkWidget *details_button;
  GtkStack *stack;
  AdwTabView *tabs;
  GtkFileChooserNative *chooser;
};

G_DEFINE_FINAL_TYPE (EmberWindow, ember_window, ADW_TYPE_APPLICATION_WINDOW)

static void
show_selected_tab (EmberWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);
  EmberTraceView *view = page != NULL ? ember_tab_get_view (EMBER_TAB (adw_tab_page_get_child (page))) : NULL;
  AdwViewStack *pages = view != NULL ? ember_trace_view_get_pages (view) : NULL;
  const char *title = page != NULL ? adw_tab_page_get_title (page) : g_get_application_name ();

  gtk_stack_set_visible_child_name (self->stack, page != NULL ? "tabs" : "start");
  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_view_switcher_title_set_title (self->switcher, view != NULL ? "" : title);
  adw_view_switcher_title_set_stack (self->switcher, pages);
  adw_view_switcher_bar_set_stack (self->switcher_bar, pages);
  gtk_label_set_text (self->file_label, view != NULL ? title : "");
  gtk_widget_set_visible (self->details_button, view != NULL);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "trace",
                                  view != NULL ? ember_trace_view_get_actions (view) : NULL);
}

static void
on_tab_opened (EmberWindow *self, EmberTab *tab)
{
  ember_remember_file (ember_tab_get_file (tab));
  show_selected_tab (self);
}

static void
on_page_detached (EmberWindow *self, AdwTabPage *page)
{
  ember_tab_close (EMBER_TAB (adw_tab_page_get_child (page)));
}

void
ember_window_open (EmberWindow *self, GFile *file)
{
  EmberTab *tab = ember_tab_new (file);
  AdwTabPage *page = adw_tab_view_append (self->tabs, GTK_WIDGET (tab));
  g_autofree char *title = ember_file_dup_title (file);
  g_autofree char *place = g_file_get_parse_name (file);
  g_autofree char *tooltip = g_markup_escape_text (place, -1);

  adw_tab_page_set_title (page, title);
  adw_tab_page_set_tooltip (page, tooltip);
  g_signal_connect_object (tab, "opened", G_CALLBACK (on_tab_opened), self, G_CONNECT_SWAPPED);
  adw_tab_view_set_selected_page (self->tabs, page);
  show_selected_tab (self);
}

static void
on_chooser_response (EmberWindow *self, int response)
{
  g_autoptr (GtkFileChooserNative) chooser = g_steal_pointer (&self->chooser);
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));

  for (guint i = 0; response == GTK_RESPONSE_ACCEPT && i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      ember_window_open (self, file);
    }
}

static void
add_filters (GtkFileChooser *chooser)
{
  g_autoptr (GtkFileFilter) traces = g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("Traces"), NULL);
  g_autoptr (GtkFileFilter) all = g_object_new (GTK_TYPE_FILE_FILTER, "name", _ ("All Files"), NULL);

  for (gsize i = 0; ember_importers[i] != NULL; i++)
    {
      g_auto (GStrv) patterns = g_strsplit (ember_importers[i]->pattern, " ", -1);

      for (char **pattern = patterns; *pattern != NULL; pattern++)
        {
          g_autofree char *also_packed = g_strconcat (*pattern, "*", NULL);

          gtk_file_filter_add_pattern (traces, also_packed);
        }
    }
  gtk_file_filter_add_pattern (all, "*");
  gtk_file_chooser_add_filter (chooser, traces);
  gtk_file_chooser_add_filter (chooser, all);
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberWindow *self = user_data;

  if (self->chooser != NULL)
    return;
  self->chooser = gtk_file_chooser_native_new (_ ("Open Trace"), GTK_WINDOW (self),
                                               GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (self->chooser), TRUE);
  add_filters (GTK_FILE_CHOOSER (self->chooser));
  g_signal_connect_swapped (self->chooser, "response", G_CALLBACK (on_chooser_response), self);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (self->chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
on_open_uri (GSimpleAction *action, GVariant *uri, gpointer self)
{
  g_autoptr (GFile) file =
      g_file_new_for_uri (uri != NULL ? g_variant_get_string (uri, NULL) : EMBER_EXAMPLE_URI);

  ember_window_open (self, file);
}

static void
on_close_tab (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberWindow *self = user_data;

  if (adw_tab_view_get_selected_page (self->tabs) != NULL)
    adw_tab_view_close_page (self->tabs, adw_tab_view_get_selected_page (self->tabs));
  else
    gtk_window_close (GTK_WINDOW (self));
}

static gboolean
on_drop (EmberWindow *self, const GValue *value)
{
  for (const GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    ember_window_open (self, link->data);
  return TRUE;
}

static const GActionEntry entries[] = {
  { "open", on_open },
  { "open-uri", on_open_uri, "s" },
  { "open-example", on_open_uri },
  { "close-tab", on_close_tab },
};

static void
ember_window_dispose (GObject *object)
{
  EmberWindow *self = EMBER_WINDOW (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_func (self->tabs, show_selected_tab, self);
  self->tabs = NULL;
  g_clear_object (&self->chooser);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "trace", NULL);
  G_OBJECT_CLASS (ember_window_parent_class)->dispose (object);
}

static void
ember_window_class_init (EmberWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_window_dispose;
  g_type_ensure (EMBER_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-window.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, file_label);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, details_button);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, tabs);
  gtk_widget_class_bind_template_callback (widget_class, show_selected_tab);
  gtk_widget_class_bind_template_callback (widget_class, on_page_detached);
}

static void
ember_window_init (EmberWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));

  /* Alt and a digit chooses a page, and Control+Home and End belong to the tables. */
  adw_tab_view_set_shortcuts (
      self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_TAB | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_TAB |
                      ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_UP | ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_DOWN);
  show_selected_tab (self);
}
