#pragma once

#include "ember-index-writer.h"
#include "ember-source.h"

typedef struct
{
  const char *id;
  const char *name;    /* to be translated */
  const char *pattern; /* for file choosers only: content picks the importer */
  gboolean (*recognise) (EmberReader head);
  gboolean (*import) (EmberSource *source, EmberIndexWriter *writer, GError **error);
} EmberImporter;

/* Reads all of @source into @database, which is empty. A file that is cut short or damaged part
 * of the way through succeeds, with a flaw among its facts. Blocks; call from any thread. */
gboolean ember_import (EmberSource *source, EmberDatabase *database, GError **error);
