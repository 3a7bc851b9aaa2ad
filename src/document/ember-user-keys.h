#pragma once

#include <gio/gio.h>

/* Small key files in $XDG_DATA_HOME/emberline, which are kept for ever. Both functions block. */

/* Returns: (transfer full): the keys of @file_name, none if it does not exist; or NULL with @error set. */
GKeyFile *ember_user_keys_load (const char *file_name, GError **error);

/* Changes the file in one step, and never replaces one that it cannot read. A NULL @value removes @group. */
gboolean ember_user_keys_store (const char *file_name,
                                const char *group,
                                const char *key,
                                const char *value,
                                GError **error);

/* Returns: (transfer full): a group's name that stands for any @name; g_uri_unescape_string() undoes it. */
char *ember_user_keys_dup_group (const char *name);
