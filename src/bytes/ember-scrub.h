#pragma once

#include <glib.h>

/* Cuts each path and URL in @text down to its file name, and hides a name that is someone's home
 * folder or not a file's. Relative paths stay, since Go and Java name their packages so.
 * Returns: (transfer full) */
char *ember_scrub_paths (const char *text);
