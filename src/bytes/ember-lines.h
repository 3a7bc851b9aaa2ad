#pragma once

#include "ember-source.h"

/* Reads text a line at a time. A line ends at LF, CRLF or CR. For one thread. */
typedef struct _EmberLines EmberLines;

/* @source must outlive the reader. */
EmberLines *ember_lines_new (EmberSource *source);
void ember_lines_free (EmberLines *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberLines, ember_lines_free)

/* Returns: (transfer none): the next line without its ending, which the caller may alter until the
 * next call; or NULL at the end, and after a failure. It need not be valid UTF-8. */
char *ember_lines_next (EmberLines *self);

/* Returns: the number of the latest line, from 1. */
guint64 ember_lines_get_number (const EmberLines *self);
/* Returns: whether the file ended within the latest line. */
gboolean ember_lines_lacks_ending (const EmberLines *self);
/* Returns: how many bytes the lines so far take up. */
guint64 ember_lines_get_offset (const EmberLines *self);

/* Fails if reading did. A zero byte is EMBER_ERROR_DAMAGED, and a line over 16 MiB is EMBER_ERROR_LIMIT. */
gboolean ember_lines_check (const EmberLines *self, GError **error);
