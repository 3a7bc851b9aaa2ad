#include "ember-installation.h"

#include <glib/gi18n.h>

#include "ember-pane.h"

/* Both are relative to the folder of the program. Returns: (transfer full) */
static char *
locate (const char *installed, const char *built)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "");
  g_autofree char *sign_of_a_build = g_build_filename (folder, "..", "..", "build.ninja", NULL);

  return g_canonicalize_filename (g_file_test (sign_of_a_build, G_FILE_TEST_EXISTS) ? built : installed,
                                  folder);
}

void
ember_bind_translations (void)
{
  g_autofree char *folder = locate ("../share/locale", "../../po");

  bindtextdomain (GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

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
  folder = locate ("../share/emberline", "../../data");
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
  g_autofree char *own = locate ("../share", "../../data");
  g_autofree char *system = g_strjoinv (":", (char **) g_get_system_data_dirs ());
  g_autofree char *folders = g_strjoin (":", own, system, NULL);
  g_autofree char *uri = g_strconcat ("help:emberline/", page, NULL);

  g_app_launch_context_setenv (context, "XDG_DATA_DIRS", folders);
  g_app_info_launch_default_for_uri_async (uri, context, NULL, on_help_launched,
                                           g_object_ref (gtk_widget_get_root (widget)));
}
