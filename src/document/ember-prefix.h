#pragma once

#include <glib.h>

/* What is installed with a program is found from where the program is, so that any prefix will do. */

/* Both are relative to the program's folder: the first once it is installed, the second in a build.
 * Returns: (transfer full) */
char *ember_locate (const char *installed, const char *built);

void ember_bind_translations (void);
