#include "ember-import.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-importers.h"
#include "ember-json.h"
#include "ember-unreadable.h"

static const EmberImporter *
refuse (GError **error, EmberError code, const char *message)
{
  g_set_error_literal (error, EMBER_ERROR, code, message);
  return NULL;
}

static const EmberImporter *
find_importer (EmberSource *source, GError **error)
{
  EmberReader head = ember_source_get_head (source);
  const char *explanation;

  if (head.remaining == 0)
    return refuse (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("The file is empty"));
  for (gsize i = 0; ember_importers[i] != NULL; i++)
    if (ember_importers[i]->recognise (head))
      return ember_importers[i];

  explanation = ember_explain_unreadable (source);
  if (explanation != NULL)
    return refuse (error, EMBER_ERROR_UNSUPPORTED, explanation);
  /* Chrome puts metadata of any length before its events. */
  if (ember_json_head_get_kind (head) == EMBER_JSON_OBJECT)
    return &chrome_importer;
  return refuse (error, EMBER_ERROR_UNKNOWN_FORMAT,
                 _ ("This is not a trace. Emberline opens .nettrace, .gcdump, .ember, perf.data, speedscope, "
                    "Chrome trace, "
                    "pprof, collapsed stack, V8 and dotnet-counters files."));
}

gboolean
ember_import (EmberSource *source, EmberDatabase *database, GError **error)
{
  const EmberImporter *importer = find_importer (source, error);
  g_autoptr (EmberIndexWriter) writer = NULL;

  if (importer == NULL)
    return FALSE;
  writer = ember_index_writer_new (database);
  ember_index_writer_get_facts (writer)->format = importer->id;
  return importer->import (source, writer, error) && ember_index_writer_finish (writer, error);
}
