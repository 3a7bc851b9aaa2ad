#include "ember-application.h"

#include <glib/gi18n.h>

#include "ember-installation.h"
#include "ember-preferences.h"
#include "ember-symbol-search.h"
#include "ember-window.h"

struct _EmberApplication
{
  AdwApplication parent_instance;
};

G_DEFINE_FINAL_TYPE (EmberApplication, ember_application, ADW_TYPE_APPLICATION)

static const struct
{
  const char *action;
  const char *keys[2];
} accelerators[] = {
  { "app.quit", { "<Control>q" } },
  { "app.help", { "F1" } },
  { "app.preferences", { "<Control>comma" } },
  { "win.open", { "<Control>o" } },
  { "win.close-tab", { "<Control>w" } },
  { "trace.back", { "<Alt>Left" } },
  { "trace.forward", { "<Alt>Right" } },
  { "trace.page::summary", { "<Alt>1" } },
  { "trace.page::flame", { "<Alt>2" } },
  { "trace.page::calls", { "<Alt>3" } },
  { "trace.page::events", { "<Alt>4" } },
  { "trace.focus-timeline", { "<Alt>0" } },
  { "trace.find", { "<Control>f" } },
  { "trace.details", { "F9" } },
  { "trace.type-filter", { "<Control>l" } },
  { "trace.choose-baseline", { "<Control>b" } },
  { "trace.page::heap", { "<Alt>5" } },
  { "trace.page::query", { "<Alt>6" } },
  { "trace.picture", { "<Control>e" } },
  { "trace.copy-picture", { "<Control><Shift>c" } },
  { "trace.export::ember", { "<Control><Shift>s" } },
  { "record.attach", { "<Control>r" } },
  { "record.again", { "<Control><Shift>r" } },
  { "record.stop", { "<Control>period" } },
};

static const GOptionEntry options[] = {
  { "baseline", 0, 0, G_OPTION_ARG_FILENAME, NULL, N_ ("Compare the files with this one"), N_ ("FILE") },
  { "example", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Open the example trace") },
  { "version", 0, 0, G_OPTION_ARG_NONE, NULL, N_ ("Print the version") },
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, NULL, NULL, N_ ("[FILE…]") },
  { NULL },
};

EmberApplication *
ember_application_new (void)
{
  return g_object_new (EMBER_TYPE_APPLICATION, "application-id", EMBER_APPLICATION_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN, NULL);
}

static EmberWindow *
present_window (GApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (application));

  if (window == NULL)
    window = g_object_new (EMBER_TYPE_WINDOW, "application", application, NULL);
  gtk_window_present (window);
  return EMBER_WINDOW (window);
}

static void
ember_application_activate (GApplication *application)
{
  present_window (application);
}

/* @hint is the URI of a baseline, or empty. */
static void
ember_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  EmberWindow *window = present_window (application);
  g_autoptr (GFile) baseline = hint[0] != '\0' ? g_file_new_for_uri (hint) : NULL;

  if (baseline == NULL)
    ember_window_open_all (window, files, n_files);
  for (int i = 0; baseline != NULL && i < n_files; i++)
    ember_window_open_with_baseline (window, files[i], baseline);
}

/* Returns: (transfer full): the URI of the baseline that the command line names, or an empty string. */
static char *
dup_baseline_hint (GVariantDict *values)
{
  g_autoptr (GFile) file = NULL;
  const char *path;

  if (!g_variant_dict_lookup (values, "baseline", "^&ay", &path))
    return g_strdup ("");
  file = g_file_new_for_commandline_arg (path);
  return g_file_get_uri (file);
}

static int
ember_application_handle_local_options (GApplication *application, GVariantDict *values)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *hint = dup_baseline_hint (values);
  g_autofree const char **paths = NULL;

  if (g_variant_dict_contains (values, "version"))
    {
      g_print ("emberline %s\n", EMBER_VERSION);
      return EXIT_SUCCESS;
    }
  if (g_variant_dict_contains (values, "example"))
    g_ptr_array_add (files, g_file_new_for_uri (EMBER_EXAMPLE_URI));
  g_variant_dict_lookup (values, G_OPTION_REMAINING, "^a&ay", &paths);
  for (guint i = 0; paths != NULL && paths[i] != NULL; i++)
    g_ptr_array_add (files, g_file_new_for_commandline_arg (paths[i]));
  if (files->len > 0 && g_application_register (application, NULL, NULL))
    g_application_open (application, (GFile **) files->pdata, (int) files->len, hint);
  return -1;
}

static void
on_quit (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  GtkWindow *window;

  while ((window = gtk_application_get_active_window (application)) != NULL)
    gtk_window_destroy (window);
}

static void
on_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         g_get_application_name (), "application-icon", EMBER_APPLICATION_ID, "version",
                         EMBER_VERSION, "comments", _ ("Find where the time goes in .NET programs"),
                         "license-type", GTK_LICENSE_GPL_3_0, NULL);
}

static void
on_help (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  ember_show_help (GTK_WIDGET (present_window (application)), "index");
}

static void
on_preferences (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  gtk_window_present (g_object_new (EMBER_TYPE_PREFERENCES, "transient-for", present_window (application),
                                    "destroy-with-parent", TRUE, NULL));
}

static void
apply_style (GSettings *settings)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (settings, "style")]);
}

static void
ember_application_startup (GApplication *application)
{
  static const GActionEntry entries[] = {
    { "quit", on_quit }, { "about", on_about }, { "help", on_help }, { "preferences", on_preferences }
  };

  G_APPLICATION_CLASS (ember_application_parent_class)->startup (application);
  gtk_window_set_default_icon_name (EMBER_APPLICATION_ID);
  g_signal_connect (ember_get_settings (), "changed::style", G_CALLBACK (apply_style), NULL);
  apply_style (ember_get_settings ());
  g_action_map_add_action_entries (G_ACTION_MAP (application), entries, G_N_ELEMENTS (entries), application);
  for (gsize i = 0; i < G_N_ELEMENTS (accelerators); i++)
    gtk_application_set_accels_for_action (GTK_APPLICATION (application), accelerators[i].action,
                                           accelerators[i].keys);
}

static void
ember_application_class_init (EmberApplicationClass *klass)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (klass);

  application_class->startup = ember_application_startup;
  application_class->activate = ember_application_activate;
  application_class->open = ember_application_open;
  application_class->handle_local_options = ember_application_handle_local_options;
}

static void
ember_application_init (EmberApplication *self)
{
  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_add_option_group (G_APPLICATION (self), ember_symbol_search_options_new ());
}
