#pragma once

#include "cli-invocation.h"

extern const CliCommand cli_cache_command;
extern const CliCommand cli_counters_command;
extern const CliCommand cli_diff_command;
extern const CliCommand cli_events_command;
extern const CliCommand cli_export_command;
extern const CliCommand cli_findings_command;
extern const CliCommand cli_heap_command;
extern const CliCommand cli_info_command;
extern const CliCommand cli_lines_command;
extern const CliCommand cli_monitor_command;
extern const CliCommand cli_ps_command;
extern const CliCommand cli_record_command;
extern const CliCommand cli_render_command;
extern const CliCommand cli_report_command;
extern const CliCommand cli_snapshot_command;
extern const CliCommand cli_sql_command;
extern const CliCommand cli_symbols_command;
extern const CliCommand cli_top_command;
extern const CliCommand cli_tree_command;

/* NULL ends the list. */
extern const CliCommand *const cli_commands[];
