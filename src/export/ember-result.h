#pragma once

#include <stdio.h>

#include "sql/ember-views.h"

/* The rows of a statement as a file, written as they come. All of it blocks. */
typedef enum
{
  EMBER_RESULT_CSV,
  EMBER_RESULT_JSON, /* {"columns": […], "rows": [[…], …]} */
} EmberResultFormat;

/* Writes at most @limit rows, and nothing at all if the first one fails. */
gboolean ember_result_write (EmberStatement *statement,
                             EmberResultFormat format,
                             guint64 limit,
                             FILE *stream,
                             GError **error);

/* Replaces @destination once the new file is whole. */
gboolean
ember_result_save (EmberStatement *statement, EmberResultFormat format, GFile *destination, GError **error);
