#include <errno.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>

#include "cli-commands.h"
#include "cli-table.h"
#include "ember-error.h"
#include "ember-prefix.h"

enum
{
  EXIT_GATE = 1,
  EXIT_USAGE = 2,
  EXIT_BAD_INPUT = 3
};

static void
print_usage (void (*print) (const char *format, ...))
{
  print ("%s\n\n", _ ("Usage: emberline-cli COMMAND [FILE…] [OPTION…]"));
  for (gsize i = 0; cli_commands[i] != NULL; i++)
    print ("  %-10s %s\n", cli_commands[i]->name, _ (cli_commands[i]->summary));
  print ("\n%s\n", _ ("“emberline-cli COMMAND --help-all” lists a command’s options."));
}

static int
report (const GError *error)
{
  g_autofree char *message = cli_make_printable (error->message);

  g_printerr ("emberline-cli: %s\n", message);
  return error->domain == G_OPTION_ERROR || g_error_matches (error, EMBER_ERROR, EMBER_ERROR_USAGE)
             ? EXIT_USAGE
             : EXIT_BAD_INPUT;
}

static int
run_command (const CliCommand *command, char **argv)
{
  g_auto (CliInvocation) invocation = { 0 };
  g_auto (GStrv) arguments = g_strdupv (argv);
  g_autofree char *program = g_strconcat ("emberline-cli ", command->name, NULL);
  g_autoptr (GError) error = NULL;

  g_set_prgname (program);
  if (command->run (&invocation, &arguments, &error) && (fflush (stdout) != 0 || ferror (stdout)))
    g_set_error (&error, G_FILE_ERROR, G_FILE_ERROR_IO, _ ("The output could not be written: %s"),
                 g_strerror (errno));
  return error != NULL ? report (error) : invocation.has_failed_gate ? EXIT_GATE : EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  const char *name = argc > 1 ? argv[1] : "";

  /* Containers and pipelines mostly set no locale, and read UTF-8 all the same. */
  setlocale (LC_ALL, "");
  if (g_str_equal (setlocale (LC_CTYPE, NULL), "C"))
    setlocale (LC_CTYPE, "C.UTF-8");
  ember_bind_translations ();

  for (gsize i = 0; cli_commands[i] != NULL; i++)
    if (g_str_equal (cli_commands[i]->name, name))
      return run_command (cli_commands[i], argv + 1);

  if (g_str_equal (name, "--version"))
    {
      g_print ("emberline-cli %s\n", EMBER_VERSION);
      return EXIT_SUCCESS;
    }
  if (g_strv_contains ((const char *[]){ "--help", "-h", "help", NULL }, name))
    {
      print_usage (g_print);
      return EXIT_SUCCESS;
    }
  if (argc > 1)
    g_printerr (_ ("emberline-cli: There is no command “%s”\n\n"), name);
  print_usage (g_printerr);
  return EXIT_USAGE;
}
