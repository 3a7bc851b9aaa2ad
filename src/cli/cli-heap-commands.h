#pragma once

#include "cli-invocation.h"

/* What `top` and `diff` make of heap snapshots. @grouping is that of cli_choose_grouping(). */

/* Returns: whether the invocation asks about a heap and not a profile. @baseline is nullable. */
gboolean cli_is_about_heap (const CliInvocation *invocation, const EmberTrace *baseline);

/* Lists types as hot spots: their own size is exclusive, and what they retain inclusive. */
gboolean
cli_print_heap_top (const CliInvocation *invocation, gboolean by_retained, int grouping, GError **error);

/* Compares the last snapshots of both traces. The gate fails where the heap, or what an own type retains,
 * has grown by more than @largest_rise of the baseline's heap. That is negative for no gate. */
gboolean cli_print_heap_diff (CliInvocation *invocation,
                              EmberTrace *baseline,
                              int grouping,
                              double largest_rise,
                              GError **error);
