#include <glib/gi18n.h>

#include "ember-container.h"
#include "ember-context.h"
#include "ember-error.h"
#include "ember-fields.h"
#include "ember-importers.h"
#include "model/ember-stored-model.h"
#include "native/native-recording.h"

static gboolean
import_part (EmberContainer *container,
             const char *role,
             EmberSource *outer,
             EmberIndexWriter *writer,
             GError **error)
{
  g_autoptr (EmberDraft) part =
      ember_container_extract (container, role, ember_source_get_cancellable (outer), error);
  g_autoptr (EmberSource) source =
      part != NULL ? ember_source_open_part (outer, ember_draft_get_file (part), error) : NULL;

  if (source == NULL)
    return FALSE;
  for (gsize i = 0; ember_importers[i] != NULL; i++)
    if (ember_importers[i] != &container_importer &&
        ember_importers[i]->recognise (ember_source_get_head (source)))
      return ember_importers[i]->import (source, writer, error);

  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                       _ ("The capture in this .ember file is in no format that this Emberline reads"));
  return FALSE;
}

static gboolean
import_model (EmberContainer *container, GCancellable *cancellable, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (EmberDraft) part = ember_container_extract (container, EMBER_PART_MODEL, cancellable, error);
  g_autoptr (GMappedFile) mapping =
      part != NULL ? g_mapped_file_new (ember_draft_get_path (part), FALSE, error) : NULL;
  g_autoptr (GBytes) model = mapping != NULL ? g_mapped_file_get_bytes (mapping) : NULL;

  return model != NULL && ember_model_import (model, writer, cancellable, error);
}

static gboolean
import_captures (EmberContainer *container, EmberSource *outer, EmberIndexWriter *writer, GError **error)
{
  if (ember_container_get_name (container, EMBER_PART_MODEL) != NULL)
    return import_model (container, ember_source_get_cancellable (outer), writer, error);
  if (ember_container_get_name (container, EMBER_PART_SAMPLES) != NULL ||
      ember_container_get_name (container, EMBER_PART_PROC) != NULL)
    return native_recording_import (container, outer, writer, error);
  if (ember_container_get_name (container, EMBER_PART_CAPTURE) != NULL)
    return import_part (container, EMBER_PART_CAPTURE, outer, writer, error);

  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED, _ ("This .ember file holds no capture"));
  return FALSE;
}

static void
fill_in (EmberIndexWriter *writer, const char **fact, const char *context, const char *key)
{
  g_autofree char *value = ember_fields_lookup (context, key);

  if (value != NULL && (*fact == NULL || **fact == '\0'))
    *fact = ember_index_writer_keep (writer, value);
}

static gboolean
container_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (EmberContainer) container = ember_container_open_source (source, error);
  EmberFacts *facts = ember_index_writer_get_facts (writer);
  const char *context;

  if (container == NULL || !import_captures (container, source, writer, error))
    return FALSE;

  context = facts->context = ember_index_writer_keep (writer, ember_container_get_context (container));
  fill_in (writer, &facts->process_name, context, EMBER_CONTEXT_PROCESS);
  fill_in (writer, &facts->command_line, context, EMBER_CONTEXT_COMMAND);
  fill_in (writer, &facts->runtime, context, EMBER_CONTEXT_RUNTIME);
  return TRUE;
}

const EmberImporter container_importer = { "ember", N_ ("Emberline recording or bundle"), "*.ember",
                                           ember_container_recognise, container_import };
