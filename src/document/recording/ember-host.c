#include "recording/ember-host.h"

#include <glib/gi18n.h>

#define SANDBOX_INFO "/.flatpak-info"
#define HOST_SERVICE "org.freedesktop.Flatpak"
#define LIBRARIES "/lib/x86_64-linux-gnu"

/* Returns: (transfer none) (nullable) */
static GKeyFile *
get_sandbox (void)
{
  static GKeyFile *info;

  if (g_once_init_enter (&info))
    {
      GKeyFile *loaded = g_key_file_new ();

      g_key_file_load_from_file (loaded, SANDBOX_INFO, G_KEY_FILE_NONE, NULL);
      g_once_init_leave (&info, loaded);
    }
  return g_key_file_has_group (info, "Instance") ? info : NULL;
}

gboolean
ember_is_sandboxed (void)
{
  return get_sandbox () != NULL;
}

/* The host need not have our libraries, so the runtime's own loader starts the program where it lies. */
static GStrv
dup_program (void)
{
  g_autofree char *app = g_key_file_get_string (get_sandbox (), "Instance", "app-path", NULL);
  g_autofree char *runtime = g_key_file_get_string (get_sandbox (), "Instance", "runtime-path", NULL);
  char *words[] = { g_strconcat (runtime, LIBRARIES "/ld-linux-x86-64.so.2", NULL),
                    g_strdup ("--library-path"), g_strconcat (app, "/lib:", runtime, LIBRARIES, NULL),
                    g_strconcat (app, "/bin/emberline-cli", NULL), NULL };

  return g_memdup2 (words, sizeof words);
}

char *
ember_host_dup_obstacle (void)
{
  g_autofree char *policy = NULL;

  if (!ember_is_sandboxed ())
    return NULL;
  policy = g_key_file_get_string (get_sandbox (), "Session Bus Policy", HOST_SERVICE, NULL);
  if (g_strcmp0 (policy, "talk") == 0)
    return NULL;
  /* Translators: %s is a command. */
  return g_strdup_printf (
      _ ("The sandbox hides your processes. This command lets Emberline start its recorder outside it, and "
         "with that any other program. Run it, and restart Emberline:\n\n%s"),
      "flatpak override --user --talk-name=" HOST_SERVICE " " EMBER_APPLICATION_ID);
}

GSubprocess *
ember_host_spawn (const char *const *arguments, const char *folder, GSubprocessFlags flags, GError **error)
{
  static const char *const inherited[] = { EMBER_PROCESS_TREE_VARIABLE, "LANGUAGE", "LANG", "LC_ALL" };
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *place = g_strconcat ("--directory=", folder != NULL ? folder : g_get_home_dir (), NULL);
  g_auto (GStrv) program = dup_program ();
  g_auto (GStrv) command = NULL;

  g_strv_builder_add_many (builder, "flatpak-spawn", "--host", "--watch-bus", place, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (inherited); i++)
    if (g_getenv (inherited[i]) != NULL)
      {
        g_autofree char *setting = g_strconcat ("--env=", inherited[i], "=", g_getenv (inherited[i]), NULL);

        g_strv_builder_add (builder, setting);
      }
  g_strv_builder_addv (builder, (const char **) program);
  g_strv_builder_addv (builder, (const char **) arguments);
  command = g_strv_builder_end (builder);
  return g_subprocess_newv ((const char *const *) command, flags, error);
}
