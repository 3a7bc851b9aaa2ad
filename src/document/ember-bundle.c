#include "ember-bundle.h"

#include <glib/gi18n.h>

#include "ember-container-writer.h"
#include "ember-container.h"
#include "ember-context.h"
#include "ember-error.h"
#include "ember-fields.h"
#include "ember-fingerprint.h"
#include "ember-open.h"
#include "ember-redact.h"
#include "ember-scrub.h"
#include "model/ember-stored-model.h"
#include "nettrace/nettrace-copy.h"

typedef struct
{
  EmberContainerWriter *writer;
  gboolean is_redacted;
  GCancellable *cancellable;
} Saving;

static gboolean
add_model (const Saving *self, const EmberTrace *trace, GError **error)
{
  g_autoptr (GBytes) model = ember_model_store (trace->index, error);

  return model != NULL &&
         ember_container_writer_add_bytes (self->writer, EMBER_PART_MODEL, "index", model, error);
}

static gboolean
copy_parts (const Saving *self, EmberContainer *source, GError **error)
{
  static const char *const roles[] = { EMBER_PART_CAPTURE, EMBER_PART_SAMPLES, EMBER_PART_SYMBOLS,
                                       EMBER_PART_PROC, EMBER_PART_MODEL };

  for (gsize i = 0; i < G_N_ELEMENTS (roles); i++)
    {
      const char *name = ember_container_get_name (source, roles[i]);
      g_autoptr (EmberDraft) part =
          name != NULL ? ember_container_extract (source, roles[i], self->cancellable, error) : NULL;

      if (name != NULL && (part == NULL || !ember_container_writer_add_file (self->writer, roles[i], name,
                                                                             ember_draft_get_file (part),
                                                                             self->cancellable, error)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_captures (const Saving *self, GFile *file, const EmberTrace *trace, GError **error)
{
  g_autoptr (EmberDraft) run = self->is_redacted ? NULL : ember_bundle_extract_run (file, self->cancellable);
  GFile *content = run != NULL ? ember_draft_get_file (run) : file;
  g_autofree char *name = g_file_get_basename (file);
  g_autoptr (EmberContainer) source = NULL;

  if (self->is_redacted || !ember_index_was_made_of (trace->index, content, self->cancellable))
    return add_model (self, trace, error);
  source = ember_container_open (content, self->cancellable, NULL);
  if (source != NULL)
    return copy_parts (self, source, error);

  /* Names that were found in this machine's binaries would be missing on another. */
  return ember_container_writer_add_file (self->writer, EMBER_PART_CAPTURE, name, content, self->cancellable,
                                          error) &&
         (trace->index->native->outside_files->len == 0 || add_model (self, trace, error));
}

static gboolean
add_trace (const Saving *self, GFile *file, const EmberTrace *trace, GError **error)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (trace->index->facts.context);

  while (ember_field_iter_next (&field))
    ember_container_writer_set_context (self->writer, field.key, field.value);
  if (self->is_redacted)
    ember_container_writer_set_context (self->writer, EMBER_CONTEXT_REDACTED,
                                        "paths, URLs, SQL, messages, command line, host, payloads");
  return add_captures (self, file, trace, error);
}

static gboolean
add_notes (const Saving *self, const GPtrArray *notes, GError **error)
{
  g_autoptr (GPtrArray) copies = ember_notes_copy (NULL);
  g_autoptr (GBytes) bytes = NULL;

  for (guint i = 0; i < notes->len; i++)
    {
      const EmberNote *note = g_ptr_array_index (notes, i);
      g_autofree char *text = self->is_redacted ? ember_scrub_paths (note->text) : g_strdup (note->text);

      g_ptr_array_add (copies, ember_note_new (note->id, text, note->viewpoint));
    }
  bytes = ember_notes_encode (copies);
  return notes->len == 0 ||
         ember_container_writer_add_bytes (self->writer, EMBER_PART_NOTES, "notes", bytes, error);
}

static gboolean
add_dictionary (const Saving *self, const char *role, GVariant *dictionary, GError **error)
{
  g_autoptr (GBytes) bytes = dictionary != NULL ? ember_dictionary_encode (dictionary) : NULL;

  return bytes == NULL || ember_container_writer_add_bytes (self->writer, role, role, bytes, error);
}

static gboolean
add_run (const Saving *self, const char *name, GFile *file, const EmberTrace *trace, GError **error)
{
  g_autoptr (EmberDraft) inner = ember_draft_new_scratch (error);
  g_autoptr (EmberContainerWriter) writer =
      inner != NULL ? ember_container_writer_new (ember_draft_get_file (inner), error) : NULL;
  g_autofree char *role = g_strconcat (EMBER_PART_RUN_PREFIX, name, NULL);

  return writer != NULL &&
         add_trace (&(Saving){ writer, self->is_redacted, self->cancellable }, file, trace, error) &&
         ember_container_writer_finish (writer, TRUE, error) &&
         ember_container_writer_add_file (self->writer, role, name, ember_draft_get_file (inner),
                                          self->cancellable, error);
}

static char *
name_run (GFile *file, GPtrArray *taken)
{
  g_autofree char *base_name = g_file_get_basename (file);
  char *name = g_filename_display_name (base_name);

  while (g_ptr_array_find_with_equal_func (taken, name, g_str_equal, NULL))
    {
      g_autofree char *previous = name;

      name = g_strdup_printf ("%u-%s", taken->len + 1, previous);
    }
  return name;
}

static gboolean
add_baseline (const Saving *self, const EmberReview *review, GError **error)
{
  const EmberBaseline *baseline = review->baseline;
  const EmberBasis *basis = &baseline->basis;
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (GVariant) comparison = NULL;

  for (guint i = 0; i < baseline->runs->len; i++)
    {
      EmberTrace *run = g_ptr_array_index (baseline->runs, i);
      GFile *file = g_ptr_array_index (baseline->files, i);

      g_ptr_array_add (names, run == review->trace ? g_strdup ("") : name_run (file, names));
      if (run != review->trace && !add_run (self, g_ptr_array_index (names, i), file, run, error))
        return FALSE;
    }
  comparison = g_variant_ref_sink (g_variant_new_parsed (
      "{'runs': <%^as>, 'terms': <%s>, 'per': <%s>, 'operations': <(%d, %d)>}", names->pdata, baseline->terms,
      basis->per != EMBER_PER_DEFAULT ? ember_per_get_name (basis->per) : "",
      basis->operations[EMBER_BASELINE], basis->operations[EMBER_CURRENT]));
  return add_dictionary (self, EMBER_PART_COMPARISON, comparison, error);
}

/* A bundle may be saved over itself, since it then holds all that it did. */
static gboolean
check_destination (GFile *source, GFile *destination, gboolean keeps_all, GError **error)
{
  g_autoptr (GFileInfo) first = g_file_query_info (source, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);
  g_autoptr (GFileInfo) second = g_file_query_info (destination, G_FILE_ATTRIBUTE_ID_FILE, 0, NULL, NULL);
  g_autoptr (EmberContainer) container = NULL;

  if (first == NULL || second == NULL ||
      g_strcmp0 (g_file_info_get_attribute_string (first, G_FILE_ATTRIBUTE_ID_FILE),
                 g_file_info_get_attribute_string (second, G_FILE_ATTRIBUTE_ID_FILE)) != 0 ||
      (keeps_all && (container = ember_container_open (source, NULL, NULL)) != NULL))
    return TRUE;
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                       _ ("This is the trace itself, which would be lost. Choose another name."));
  return FALSE;
}

gboolean
ember_bundle_save (const EmberReview *review,
                   gboolean redacts,
                   GFile *destination,
                   GCancellable *cancellable,
                   GError **error)
{
  g_autoptr (EmberContainerWriter) writer = check_destination (review->file, destination, !redacts, error)
                                                ? ember_container_writer_new (destination, error)
                                                : NULL;
  g_autoptr (EmberReview) redacted =
      writer != NULL && redacts ? ember_review_redact (review, EMBER_REDACT_KEEP_EVENTS, cancellable, error)
                                : NULL;
  Saving self = { writer, redacts, cancellable };

  if (writer == NULL || (redacts && redacted == NULL))
    return FALSE;
  if (redacts)
    review = redacted;
  return add_trace (&self, review->file, review->trace, error) && add_notes (&self, review->notes, error) &&
         add_dictionary (&self, EMBER_PART_SELECTION, review->viewpoint, error) &&
         (review->baseline == NULL || add_baseline (&self, review, error)) &&
         !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         ember_container_writer_finish (writer, TRUE, error);
}

static gboolean
copy_nettrace (GFile *file, gboolean redacts, EmberDraft *draft, GCancellable *cancellable, GError **error)
{
  gboolean is_regular = g_file_query_file_type (file, 0, cancellable) == G_FILE_TYPE_REGULAR;
  g_autoptr (EmberContainer) container = is_regular ? ember_container_open (file, cancellable, NULL) : NULL;
  g_autoptr (EmberDraft) capture = NULL;

  if (is_regular && container == NULL)
    return nettrace_copy (file, redacts, draft, cancellable, error);
  if (container == NULL || ember_container_get_name (container, EMBER_PART_CAPTURE) == NULL)
    {
      g_set_error_literal (
          error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
          is_regular ? _ ("The trace holds no original .nettrace. A redacted bundle never does.")
                     : _ ("A .nettrace is copied from the trace’s file, which is gone or was a pipe"));
      return FALSE;
    }
  capture = ember_container_extract (container, EMBER_PART_CAPTURE, cancellable, error);
  return capture != NULL &&
         nettrace_copy (ember_draft_get_file (capture), redacts, draft, cancellable, error);
}

gboolean
ember_nettrace_save (GFile *file,
                     gboolean redacts,
                     GFile *destination,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (EmberDraft) draft =
      check_destination (file, destination, FALSE, error) ? ember_draft_new (destination, error) : NULL;

  return draft != NULL && copy_nettrace (file, redacts, draft, cancellable, error) &&
         ember_draft_commit (draft, TRUE, error);
}
