#pragma once

#include "ember-model.h"

/* What we know of the methods and types in .NET's own libraries. Names are "Type.Method". */

EmberRole dotnet_role_of_method (const char *name);

/* Returns: (nullable): what to call a thread that has this method on its stack. */
const char *dotnet_thread_name_of_method (const char *name);

/* Returns: whether the method is where a program begins. */
gboolean dotnet_is_entry_point (const char *name);

EmberTrait dotnet_trait_of_type (const char *name);
