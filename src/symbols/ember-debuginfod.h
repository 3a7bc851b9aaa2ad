#pragma once

#include <gio/gio.h>

/* Asks the servers in DEBUGINFOD_URLS, and nothing else in Emberline does. Blocks.
 * Returns: (transfer full) (nullable): the path of the file in debuginfod's own cache. */
char *ember_debuginfod_fetch (const char *build_id, gboolean is_debug_file, GCancellable *cancellable);

/* Returns: (nullable): why nothing can be fetched, in words. */
const char *ember_debuginfod_find_obstacle (void);
