#include "ember-prefix.h"

#include <glib/gi18n.h>

char *
ember_locate (const char *installed, const char *built)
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
  g_autofree char *folder = ember_locate ("../share/locale", "../../po");

  bindtextdomain (GETTEXT_PACKAGE, folder);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}
