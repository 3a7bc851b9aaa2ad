#include "ember-installation.h"

#include <glib/gi18n.h>

#include "ember-pane.h"
#include "ember-prefix.h"

/* The system compiles the schemas in its own folders only, so the program has a compiled copy. */
GSettings *
ember_get_settings (void)
{
  static GSettings *settings;
  g_autoptr (GSettingsSchemaSource) source = NULL;
  g_autoptr (GSettingsSchema) schema = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = NULL;

  if (settings != NULL)
    return settings;
  folder = ember_locate ("../share/emberline", "../../data");
  source = g_settings_schema_source_new_from_directory (folder, NULL, TRUE, &error);
  if (source == NULL)
    g_error ("Emberline is not fully installed: %s", error->message);
  schema = g_settings_schema_source_lookup (source, EMBER_APPLICATION_ID, FALSE);
  settings = g_settings_new_full (schema, NULL, NULL);
  return settings;
}

static void
on_help_launched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) window = user_data;

  if (!g_app_info_launch_default_for_uri_finish (result, NULL) && gtk_widget_get_mapped (window))
    ember_show_problem (window, _ ("Could Not Open the Manual"),
                        _ ("It needs GNOME’s help viewer, which is in the package “yelp”."));
}

void
ember_show_help (GtkWidget *widget, const char *page)
{
  g_autoptr (GAppLaunchContext) context =
      G_APP_LAUNCH_CONTEXT (gdk_display_get_app_launch_context (gtk_widget_get_display (widget)));
  g_autofree char *own = ember_locate ("../share", "../../data");
  g_autofree char *system = g_strjoinv (":", (char **) g_get_system_data_dirs ());
  g_autofree char *folders = g_strjoin (":", own, system, NULL);
  g_autofree char *uri = g_strconcat ("help:emberline/", page, NULL);

  g_app_launch_context_setenv (context, "XDG_DATA_DIRS", folders);
  g_app_info_launch_default_for_uri_async (uri, context, NULL, on_help_launched,
                                           g_object_ref (gtk_widget_get_root (widget)));
}
