#pragma once

#include "cli-table.h"
#include "heap/ember-retention.h"

/* Prints how the types of the invocation's last snapshot differ from those of @baseline's. */
gboolean cli_print_heap_diff (CliInvocation *invocation, EmberTrace *baseline, GError **error);

/* Both print into @json, or without it for people or as CSV. @growing is nullable. */
void cli_print_heap_types (const CliInvocation *invocation,
                           const EmberHeapTable *table,
                           GHashTable *growing,
                           CliJson *json);
void cli_print_heap_paths (const CliInvocation *invocation, const EmberRetention *retention, CliJson *json);
