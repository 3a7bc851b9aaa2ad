#include "ember-import.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-importers.h"

static const EmberImporter *
find_importer (EmberReader head, GError **error)
{
  for (gsize i = 0; ember_importers[i] != NULL; i++)
    if (ember_importers[i]->recognise (head))
      return ember_importers[i];

  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                       head.remaining == 0 ? _ ("The file is empty")
                                           : _ ("This is not a trace. Emberline opens .nettrace files, as "
                                                "“dotnet-trace collect” writes them."));
  return NULL;
}

gboolean
ember_import (EmberSource *source, EmberDatabase *database, GError **error)
{
  const EmberImporter *importer = find_importer (ember_source_get_head (source), error);
  g_autoptr (EmberIndexWriter) writer = NULL;

  if (importer == NULL)
    return FALSE;
  writer = ember_index_writer_new (database);
  ember_index_writer_get_facts (writer)->format = importer->id;
  return importer->import (source, writer, error) && ember_index_writer_finish (writer, error);
}
