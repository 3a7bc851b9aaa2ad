#include "ember-window.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-installation.h"
#include "ember-start-page.h"
#include "ember-tab.h"
#include "ember-trace-chooser.h"
#include "record/ember-record-bar.h"
#include "record/ember-record-menu.h"

/* In characters. The switcher would otherwise take all the room that a title can give up. */
#define TITLE_ROOM 16

struct _EmberWindow
{
  AdwApplicationWindow parent_instance;
  AdwViewSwitcherTitle *switcher;
  AdwViewSwitcherBar *switcher_bar;
  GtkLabel *file_label;
  GtkWidget *trace_buttons;
  GMenu *other_tabs;
  AdwToastOverlay *toasts;
  GtkStack *stack;
  AdwTabView *tabs;
  AdwToast *toast; /* the one on screen; nullable */
  GtkWidget *record_bar;
  EmberRecordMenu *record_menu;
};

G_DEFINE_FINAL_TYPE (EmberWindow, ember_window, ADW_TYPE_APPLICATION_WINDOW)

EmberWindow *
ember_window_find (gpointer widget)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  return EMBER_WINDOW (EMBER_IS_WINDOW (window) ? window : gtk_window_get_transient_for (window));
}

GtkWidget *
ember_window_get_record_bar (EmberWindow *self)
{
  return self->record_bar;
}

/* Returns: (nullable): the tab of @page, if that shows a file. */
static EmberTab *
tab_of (AdwTabPage *page)
{
  return page != NULL && EMBER_IS_TAB (adw_tab_page_get_child (page))
             ? EMBER_TAB (adw_tab_page_get_child (page))
             : NULL;
}

/* Returns: (transfer floating): the parameter of "trace.compare". */
static GVariant *
name_baseline (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);

  return g_variant_new_strv ((const char *[]){ uri }, 1);
}

static void
list_other_tabs (EmberWindow *self)
{
  g_menu_remove_all (self->other_tabs);
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      AdwTabPage *page = adw_tab_view_get_nth_page (self->tabs, i);
      g_autoptr (GString) label = g_string_new (adw_tab_page_get_title (page));
      g_autoptr (GMenuItem) item = NULL;

      if (tab_of (page) == NULL || ember_tab_get_view (tab_of (page)) == NULL ||
          adw_tab_page_get_selected (page))
        continue;
      g_string_replace (label, "_", "__", 0);
      item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target_value (item, "trace.compare",
                                               name_baseline (ember_tab_get_file (tab_of (page))));
      g_menu_append_item (self->other_tabs, item);
    }
}

static void
show_selected_tab (EmberWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);
  EmberTraceView *view = tab_of (page) != NULL ? ember_tab_get_view (tab_of (page)) : NULL;
  AdwViewStack *pages = view != NULL ? ember_trace_view_get_pages (view) : NULL;
  const char *title = page != NULL ? adw_tab_page_get_title (page) : g_get_application_name ();

  gtk_stack_set_visible_child_name (self->stack, page != NULL ? "tabs" : "start");
  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_view_switcher_title_set_title (self->switcher, view != NULL ? "" : title);
  adw_view_switcher_title_set_stack (self->switcher, pages);
  adw_view_switcher_bar_set_stack (self->switcher_bar, pages);
  gtk_label_set_text (self->file_label, view != NULL ? title : "");
  gtk_label_set_width_chars (self->file_label,
                             view != NULL ? (int) MIN (g_utf8_strlen (title, -1), TITLE_ROOM) : -1);
  gtk_widget_set_visible (self->trace_buttons, view != NULL);
  list_other_tabs (self);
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
  if (tab_of (page) != NULL)
    ember_tab_close (tab_of (page));
}

AdwTabPage *
ember_window_add_page (EmberWindow *self, GtkWidget *child, const char *title)
{
  AdwTabPage *page = adw_tab_view_append (self->tabs, child);

  adw_tab_page_set_title (page, title);
  adw_tab_view_set_selected_page (self->tabs, page);
  show_selected_tab (self);
  return page;
}

static EmberTab *
open_tab (EmberWindow *self, GFile *file)
{
  EmberTab *tab = ember_tab_new (file);
  g_autofree char *title = ember_file_dup_title (file);
  g_autofree char *place = g_file_get_parse_name (file);
  g_autofree char *tooltip = g_markup_escape_text (place, -1);

  g_signal_connect_object (tab, "opened", G_CALLBACK (on_tab_opened), self, G_CONNECT_SWAPPED);
  adw_tab_page_set_tooltip (ember_window_add_page (self, GTK_WIDGET (tab), title), tooltip);
  return tab;
}

void
ember_window_open (EmberWindow *self, GFile *file)
{
  open_tab (self, file);
}

void
ember_window_open_with_baseline (EmberWindow *self, GFile *file, GFile *baseline)
{
  ember_tab_queue_action (open_tab (self, file), "compare", name_baseline (baseline));
}

static AdwToast *
toast_new (const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  return adw_toast_new (markup);
}

void
ember_window_dismiss_toast (EmberWindow *self, AdwToast *toast)
{
  if (toast != NULL && toast == self->toast)
    adw_toast_dismiss (toast);
}

static void
on_toast_dismissed (EmberWindow *self, AdwToast *toast)
{
  if (toast == self->toast)
    self->toast = NULL;
}

/* The newest replaces the last. With a high priority, libadwaita 1.2 aborts if it goes again at once. */
void
ember_window_add_toast (EmberWindow *self, AdwToast *toast)
{
  ember_window_dismiss_toast (self, self->toast);
  self->toast = toast;
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (on_toast_dismissed), self, G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

static void
on_toast (GSimpleAction *action, GVariant *text, gpointer self)
{
  ember_window_add_toast (self, toast_new (g_variant_get_string (text, NULL)));
}

void
ember_window_open_all (EmberWindow *self, GFile **files, guint n_files)
{
  g_autofree char *name = n_files == 2 ? ember_file_dup_title (files[0]) : NULL;
  g_autofree char *text = NULL;
  AdwToast *offer;

  for (guint i = 0; i < n_files; i++)
    open_tab (self, files[i]);
  if (name == NULL)
    return;
  text = g_strdup_printf (_ ("Use “%s” as the baseline?"), name);
  offer = toast_new (text);
  adw_toast_set_button_label (offer, _ ("_Compare"));
  adw_toast_set_action_name (offer, "trace.compare");
  adw_toast_set_action_target_value (offer, name_baseline (files[0]));
  ember_window_add_toast (self, offer);
}

static void
on_open (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  ember_choose_traces (self, _ ("Open Trace"), "win.open-uris");
}

static void
on_open_uris (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  g_autofree const char **uris = g_variant_get_strv (parameter, NULL);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (const char **uri = uris; *uri != NULL; uri++)
    g_ptr_array_add (files, g_file_new_for_uri (*uri));
  ember_window_open_all (self, (GFile **) files->pdata, files->len);
}

/* Puts a file in the place of the selected tab, and activates some of its actions once it has opened. */
static void
on_replace_tab (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberWindow *self = user_data;
  AdwTabPage *previous = adw_tab_view_get_selected_page (self->tabs);
  g_autoptr (GVariantIter) steps = NULL;
  g_autoptr (GFile) file = NULL;
  const char *text;
  GVariant *value;
  EmberTab *tab;

  if (previous == NULL)
    return;
  g_variant_get (parameter, "(&sa(smv))", &text, &steps);
  file = g_file_new_for_uri (text);
  tab = open_tab (self, file);
  while (g_variant_iter_loop (steps, "(&smv)", &text, &value))
    ember_tab_queue_action (tab, text, value);
  adw_tab_view_reorder_page (self->tabs, adw_tab_view_get_selected_page (self->tabs),
                             adw_tab_view_get_page_position (self->tabs, previous));
  adw_tab_view_close_page (self->tabs, previous);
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
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  for (const GSList *link = g_value_get_boxed (value); link != NULL; link = link->next)
    g_ptr_array_add (files, link->data);
  ember_window_open_all (self, (GFile **) files->pdata, files->len);
  return TRUE;
}

static const GActionEntry entries[] = {
  { "open", on_open },
  { "open-uri", on_open_uri, "s" },
  { "open-uris", on_open_uris, "as" },
  { "open-example", on_open_uri },
  { "replace-tab", on_replace_tab, "(sa(smv))" },
  { "toast", on_toast, "s" },
  { "close-tab", on_close_tab },
};

static void
restore_size (GtkWindow *window)
{
  int width;
  int height;

  g_settings_get (ember_get_settings (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (window, width, height);
  if (g_settings_get_boolean (ember_get_settings (), "window-maximized"))
    gtk_window_maximize (window);
}

/* A value that is never written goes on following the default. Sinks @value. */
static void
store_if_changed (const char *key, GVariant *value)
{
  g_autoptr (GVariant) wanted = g_variant_ref_sink (value);
  g_autoptr (GVariant) stored = g_settings_get_value (ember_get_settings (), key);

  if (!g_variant_equal (wanted, stored))
    g_settings_set_value (ember_get_settings (), key, wanted);
}

static void
ember_window_unmap (GtkWidget *widget)
{
  int width;
  int height;

  gtk_window_get_default_size (GTK_WINDOW (widget), &width, &height);
  store_if_changed ("window-size", g_variant_new ("(ii)", width, height));
  store_if_changed ("window-maximized",
                    g_variant_new_boolean (gtk_window_is_maximized (GTK_WINDOW (widget))));
  GTK_WIDGET_CLASS (ember_window_parent_class)->unmap (widget);
}

static void
ember_window_dispose (GObject *object)
{
  EmberWindow *self = EMBER_WINDOW (object);

  if (self->tabs != NULL)
    g_signal_handlers_disconnect_by_func (self->tabs, show_selected_tab, self);
  self->tabs = NULL;
  gtk_widget_insert_action_group (GTK_WIDGET (self), "trace", NULL);
  G_OBJECT_CLASS (ember_window_parent_class)->dispose (object);
}

static void
ember_window_class_init (EmberWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_window_dispose;
  widget_class->unmap = ember_window_unmap;
  g_type_ensure (EMBER_TYPE_RECORD_BAR);
  g_type_ensure (EMBER_TYPE_RECORD_MENU);
  g_type_ensure (EMBER_TYPE_START_PAGE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-window.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, file_label);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, trace_buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, other_tabs);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, tabs);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, record_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, record_menu);
  gtk_widget_class_bind_template_callback (widget_class, show_selected_tab);
  gtk_widget_class_bind_template_callback (widget_class, on_page_detached);
}

static void
ember_window_init (EmberWindow *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template (GTK_WIDGET (self));
  restore_size (GTK_WINDOW (self));
  ember_stack_conceal_hidden_pages (self->stack);
  ember_record_menu_install_actions (self->record_menu);
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));

  /* Alt and a digit chooses a page, and Control+Home and End belong to the tables. */
  adw_tab_view_set_shortcuts (
      self->tabs, ADW_TAB_VIEW_SHORTCUT_CONTROL_TAB | ADW_TAB_VIEW_SHORTCUT_CONTROL_SHIFT_TAB |
                      ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_UP | ADW_TAB_VIEW_SHORTCUT_CONTROL_PAGE_DOWN);
  show_selected_tab (self);
}
