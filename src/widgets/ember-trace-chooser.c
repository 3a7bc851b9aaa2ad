#include "ember-trace-chooser.h"

#include <glib/gi18n.h>

#include "ember-importers.h"

/* A native dialog is no widget, so the one that asked has to hold it. */
#define CHOOSER_KEY "ember-trace-chooser"

static void
on_response (GtkWidget *widget, int response)
{
  g_autoptr (GObject) chooser = g_object_steal_data (G_OBJECT (widget), CHOOSER_KEY);
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (GTK_FILE_CHOOSER (chooser));
  g_auto (GStrv) uris = g_new0 (char *, g_list_model_get_n_items (files) + 1);

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      uris[i] = g_file_get_uri (file);
    }
  if (response == GTK_RESPONSE_ACCEPT)
    gtk_widget_activate_action (widget, g_object_get_data (chooser, "action"), "^as", uris);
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

void
ember_choose_traces (GtkWidget *widget, const char *title, const char *action)
{
  GtkFileChooserNative *chooser;

  if (g_object_get_data (G_OBJECT (widget), CHOOSER_KEY) != NULL)
    return;
  chooser = gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)),
                                         GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);
  g_object_set_data_full (G_OBJECT (widget), CHOOSER_KEY, chooser, g_object_unref);
  g_object_set_data_full (G_OBJECT (chooser), "action", g_strdup (action), g_free);
  gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  add_filters (GTK_FILE_CHOOSER (chooser));
  g_signal_connect_swapped (chooser, "response", G_CALLBACK (on_response), widget);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
