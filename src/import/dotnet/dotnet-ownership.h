#pragma once

#include "ember-model.h"

/* Returns: (transfer full): "Shop.Web" for "/srv/Shop.Web.dll", on any system. */
char *dotnet_module_name (const char *path);

/* Returns: (transfer full): the name of the program that @command_line runs, not of its host.
 * @command_line must not be empty. */
char *dotnet_program_name (const char *command_line);

gboolean dotnet_is_framework_module (const char *module);

/* @method is "Type.Method". @module and @entry_module are empty where they are not known. */
EmberOwner dotnet_owner_of_method (const char *method, const char *module, const char *entry_module);
