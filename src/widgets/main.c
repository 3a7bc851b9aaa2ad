
#include <locale.h>

#include "ember-application.h"
#include "ember-prefix.h"

int
main (int argc, char **argv)
{
  g_autoptr (EmberApplication) application = NULL;

  setlocale (LC_ALL, "");
  ember_bind_translations ();
  g_set_application_name ("Emberline");

  application = ember_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
