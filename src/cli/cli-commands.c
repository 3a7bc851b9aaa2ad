#include "cli-commands.h"

const CliCommand *const cli_commands[] = {
  &cli_info_command,   &cli_findings_command, &cli_top_command,    &cli_tree_command,
  &cli_events_command, &cli_counters_command, &cli_lines_command,  &cli_symbols_command,
  &cli_heap_command,   &cli_diff_command,     &cli_render_command, &cli_report_command,
  &cli_export_command, &cli_sql_command,      &cli_ps_command,     &cli_monitor_command,
  &cli_record_command, &cli_snapshot_command, &cli_cache_command,  NULL,
};
