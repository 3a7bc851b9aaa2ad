#pragma once

#include <gio/gio.h>

/* Filters that the user has saved under a name. All of it blocks. */

/* Returns: (transfer full): each set's name and then its terms, or NULL with @error set. */
GStrv ember_filter_sets_list (GError **error);

/* Returns: (transfer full): the terms of that set, or NULL with @error set. */
char *ember_filter_set_load (const char *name, GError **error);

/* NULL @terms delete the set. */
gboolean ember_filter_set_save (const char *name, const char *terms, GError **error);
