#pragma once

#include <glib.h>
#include <time.h>

/* What the sampler reads a hundred times a second, without allocating for each thread. A process
 * can end at any moment, so a missing file is never an error. */

/* Returns: nanoseconds. */
guint64 sampler_read_clock (clockid_t clock);

/* Fills @text with as much of the file as fits, less a final newline, or with an empty string.
 * Returns: whether there was anything. */
G_GNUC_PRINTF (3, 4)
gboolean sampler_read_text (char *text, gsize size, const char *path_format, ...);

/* Returns: (transfer full): the ids of the threads of @pid, as GPid. */
GArray *sampler_list_threads (GPid pid);
