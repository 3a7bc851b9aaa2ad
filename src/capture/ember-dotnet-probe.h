#pragma once

#include "ember-process.h"

/* What /proc tells of the .NET runtime in a process. */

/* It works on the processes of other users too. */
gboolean ember_probe_is_dotnet (int pid);

/* Fills in the name, program, runtime, version, socket and obstacle of a .NET process that is the
 * user's own. @arguments are its command line. */
void ember_probe_dotnet (EmberProcess *process, GStrv arguments);

/* Returns: (transfer none) (nullable): the assembly that the host "dotnet" runs, given @arguments. */
const char *ember_find_entry_assembly (GStrv arguments);

/* Returns: (transfer full): the name of the application at @path, without a folder or ".dll". */
char *ember_name_application (const char *path);
