#include <glib/gi18n.h>
#include <locale.h>

#include "ember-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (EmberApplication) application = NULL;

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, EMBER_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_application_name ("Emberline");

  application = ember_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
