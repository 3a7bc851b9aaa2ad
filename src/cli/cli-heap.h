#pragma once

#include "cli-table.h"
#include "heap/ember-retention.h"

/* What the commands that read heap snapshots share. */

gboolean cli_require_snapshot (const EmberTrace *trace, const char *name, GError **error);

/* Prints the totals and what is wrong with them. Returns: (transfer full) (nullable): the open JSON. */
CliJson *
cli_begin_heap (const CliInvocation *invocation, const EmberHeapSide *side, const EmberHeapSide *base);

/* Both print into @json, or without it for people or as CSV. @growing is nullable. */
void cli_print_heap_types (const CliInvocation *invocation,
                           const EmberHeapTable *types,
                           GHashTable *growing,
                           CliJson *json);
void cli_print_heap_paths (const CliInvocation *invocation, const EmberRetention *retention, CliJson *json);

/* Fills the cells of its name, label and module. */
void cli_name_heap_row (CliTable *table, const EmberHeapRow *row);
