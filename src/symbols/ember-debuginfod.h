#pragma once

#include <gio/gio.h>

/* Asks the servers in DEBUGINFOD_URLS, and nothing else in Emberline does. Blocks.
 * Returns: (transfer full) (nullable): the path of the file in debuginfod's own cache. */
char *ember_debuginfod_fetch (const char *build_id, gboolean is_debug_file, GCancellable *cancellable);

/* Returns: whether elfutils' client library is installed. */
gboolean ember_debuginfod_is_available (void);
