#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-live.h"
#include "cli-table.h"
#include "ember-process-list.h"

static const CliColumn columns[] = {
  { "pid", N_ ("PID"), TRUE },
  { "name", N_ ("Name") },
  { "runtime", N_ ("Runtime") },
  { "cpu_percent", N_ ("CPU"), TRUE },
  { "resident_bytes", N_ ("Memory"), TRUE },
  { "uptime_ms", NULL, TRUE },
  { NULL, N_ ("Uptime"), TRUE },
  { "container", N_ ("Container") },
  { "command", N_ ("Command") },
  { "version" },
  { "user" },
  { "socket" },
  { "obstacle" },
  { "remedy" },
  { NULL },
};

static void
add_row (CliTable *table, const EmberProcess *process, const char *remedy)
{
  g_autofree char *age = ember_process_format_age (process);
  g_autofree char *socket =
      process->socket_path != NULL ? g_filename_display_name (process->socket_path) : NULL;

  cli_table_id (table, process->pid);
  cli_table_text (table, process->name);
  cli_table_text (table, process->runtime);
  cli_table_measure (table, 100 * process->cpu, "%");
  cli_table_figure (table, TRUE, EMBER_UNIT_BYTES, process->resident_bytes);
  cli_table_count (table, process->age / G_TIME_SPAN_MILLISECOND);
  cli_table_text (table, age);
  cli_table_text (table, process->container);
  cli_table_text (table, process->command);
  cli_table_text (table, process->version);
  cli_table_text (table, process->user);
  cli_table_text (table, socket);
  cli_table_text (table, ember_obstacle_get_id (process->obstacle));
  cli_table_text (table, remedy);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  gboolean lists_all = FALSE;
  int limit = 0;
  const GOptionEntry options[] = {
    { "all", 'a', 0, G_OPTION_ARG_NONE, &lists_all,
      N_ ("Also list native processes, and those that cannot be attached") },
    { "limit", 0, 0, G_OPTION_ARG_INT, &limit, N_ ("Print at most N rows; 0 means all"), "N" },
    { NULL },
  };
  g_autoptr (GOptionContext) context = cli_live_options_new (&cli_ps_command, options);
  g_autoptr (GPtrArray) processes = NULL;
  g_autoptr (CliJson) json = NULL;
  g_autoptr (CliTable) table = NULL;
  int n_rows = 0;

  if (!cli_live_parse (invocation, context, TRUE, argv, error))
    return FALSE;
  if (limit < 0)
    return cli_refuse (error, _ ("--limit cannot be negative"));

  processes = ember_list_processes (EMBER_LIST_MEASURE | (lists_all ? EMBER_LIST_NATIVE : 0));
  json = invocation->output == CLI_JSON ? cli_json_begin () : NULL;
  table = cli_table_begin (invocation->output, columns, json, "processes");
  for (guint i = 0; i < processes->len && (limit == 0 || n_rows < limit); i++)
    {
      const EmberProcess *process = processes->pdata[i];
      g_autofree char *remedy = ember_process_dup_obstacle (process);

      if (lists_all || remedy == NULL)
        {
          add_row (table, process, remedy);
          n_rows++;
        }
      if (!ember_process_can_be_sampled (process) && invocation->output == CLI_FOR_PEOPLE)
        cli_warn ("%s (%d): %s", process->name, process->pid, remedy);
    }
  if (n_rows == 0 && invocation->output == CLI_FOR_PEOPLE)
    cli_warn ("%s", _ ("No .NET process of yours can be attached. --all lists the others too."));
  return TRUE;
}

const CliCommand cli_ps_command = { "ps", N_ ("List your processes that can be attached"), run };
