#include "ember-start-page.h"

#include "ember-tab.h"
#include "record/ember-process-picker.h"

#define RECENT_LIMIT 5

struct _EmberStartPage
{
  AdwBin parent_instance;
  GtkListBox *recent_files;
};

G_DEFINE_FINAL_TYPE (EmberStartPage, ember_start_page, ADW_TYPE_BIN)

void
ember_remember_file (GFile *file)
{
  g_autofree char *uri = g_file_get_uri (file);
  /* The id tells traces from what the file chooser lists under our name, such as saved pictures. A group
   * would not: GTK drops groups whose address happens to end in a zero byte. */
  GtkRecentData data = { .mime_type = "application/octet-stream",
                         .app_name = EMBER_APPLICATION_ID,
                         .app_exec = "emberline %u" };

  if (!g_file_has_uri_scheme (file, "resource"))
    gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri, &data);
}

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

static GtkWidget *
row_new (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autoptr (GFile) folder = g_file_get_parent (file);
  g_autofree char *title = ember_file_dup_title (file);
  g_autofree char *place = folder != NULL ? g_file_get_parse_name (folder) : g_strdup ("");
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *place_markup = g_markup_escape_text (place, -1);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle", place_markup,
                                 "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", uri);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-uri");
  return row;
}

static void
list_recent_files (EmberStartPage *self)
{
  GList *items =
      g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_latest_first);
  GtkListBoxRow *row;
  guint n_rows = 0;

  while ((row = gtk_list_box_get_row_at_index (self->recent_files, 0)) != NULL)
    gtk_list_box_remove (self->recent_files, GTK_WIDGET (row));
  for (const GList *link = items; link != NULL && n_rows < RECENT_LIMIT; link = link->next)
    if (gtk_recent_info_has_application (link->data, EMBER_APPLICATION_ID))
      {
        gtk_list_box_append (self->recent_files, row_new (gtk_recent_info_get_uri (link->data)));
        n_rows++;
      }
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->recent_files)), n_rows > 0);
  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);
}

static void
ember_start_page_class_init (EmberStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (EMBER_TYPE_PROCESS_PICKER);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-start-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberStartPage, recent_files);
}

static void
ember_start_page_init (EmberStartPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (gtk_recent_manager_get_default (), "changed", G_CALLBACK (list_recent_files), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (list_recent_files), NULL);
}
