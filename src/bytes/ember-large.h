#pragma once

#include <glib.h>

/* Like g_malloc_n() and g_malloc0_n(), for arrays of many megabytes that are used at once. With ordinary
 * pages, faulting those in and finding them again costs more than the work. */
gpointer ember_large_alloc (gsize length, gsize element_size);
gpointer ember_large_alloc0 (gsize length, gsize element_size);

#define ember_large_new(type, length) ((type *) ember_large_alloc (length, sizeof (type)))
#define ember_large_new0(type, length) ((type *) ember_large_alloc0 (length, sizeof (type)))
