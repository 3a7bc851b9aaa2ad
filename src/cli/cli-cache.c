#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-live.h"
#include "cli-table.h"
#include "ember-cache.h"

static void
print_use (EmberCacheUse use, CliOutput output)
{
  g_autofree char *folder = ember_cache_dup_folder ();
  g_autofree char *name = g_filename_display_name (folder);
  g_autofree char *size = g_format_size (use.bytes);
  g_autofree char *cap = g_format_size (EMBER_CACHE_CAP);
  g_autoptr (CliJson) json = NULL;

  if (output != CLI_JSON)
    {
      cli_print_line (ngettext ("%u index, %s of at most %s, in %s", "%u indexes, %s of at most %s, in %s",
                                use.n_indexes),
                      use.n_indexes, size, cap, name);
      return;
    }
  json = cli_json_begin ();
  cli_json_text (json, "folder", name);
  cli_json_integer (json, "indexes", use.n_indexes);
  cli_json_integer (json, "bytes", use.bytes);
  cli_json_integer (json, "cap_bytes", EMBER_CACHE_CAP);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  gboolean clears = FALSE;
  const GOptionEntry options[] = {
    { "clear", 0, 0, G_OPTION_ARG_NONE, &clears, N_ ("Remove every cached index") },
    { NULL },
  };
  g_autoptr (GOptionContext) context = cli_live_options_new (&cli_cache_command, options);
  EmberCacheUse use;

  if (!cli_live_parse (invocation, context, FALSE, argv, error))
    return FALSE;
  use = ember_cache_measure (clears);
  print_use (use, invocation->output);
  if (!clears || use.n_indexes == 0)
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("Some indexes could not be removed"));
  return FALSE;
}

const CliCommand cli_cache_command = { "cache", N_ ("Show or clear the cache of indexes"), run };
