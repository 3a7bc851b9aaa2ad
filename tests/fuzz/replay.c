/* Gives each file that is named to a fuzz target. */

#include "fuzz.h"

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *content = NULL;
      gsize size;

      g_file_get_contents (argv[i], &content, &size, &error);
      g_assert_no_error (error);
      g_printerr ("%s\n", argv[i]);
      LLVMFuzzerTestOneInput ((const guint8 *) content, size);
    }
  return 0;
}
