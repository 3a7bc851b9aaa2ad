#include "ember-attachments.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-container.h"
#include "ember-error.h"
#include "ember-fingerprint.h"
#include "ember-note-store.h"

#define RUN_LIMIT 64

/* The first failure is the one that is told. */
static GError **
error_slot (EmberAttachments *self)
{
  return self->error == NULL ? &self->error : NULL;
}

/* Returns: (transfer full) (nullable) */
static GBytes *
read_part (EmberAttachments *self, EmberContainer *container, const char *role)
{
  return container != NULL && ember_container_get_name (container, role) != NULL
             ? ember_container_read (container, role, error_slot (self))
             : NULL;
}

static GVariant *
read_dictionary (EmberAttachments *self, EmberContainer *container, const char *role)
{
  g_autoptr (GBytes) bytes = read_part (self, container, role);

  return bytes != NULL ? ember_dictionary_decode (bytes, error_slot (self)) : NULL;
}

EmberAttachments *
ember_attachments_load (GFile *file, GCancellable *cancellable)
{
  EmberAttachments *self = g_new0 (EmberAttachments, 1);
  g_autoptr (EmberContainer) container = NULL;
  g_autoptr (GBytes) notes = NULL;

  self->fingerprint = ember_file_dup_fingerprint (file, cancellable);
  container = self->fingerprint != NULL ? ember_container_open (file, cancellable, NULL) : NULL;
  notes = read_part (self, container, EMBER_PART_NOTES);
  self->bundled_notes = notes != NULL ? ember_notes_decode (notes, error_slot (self)) : NULL;
  self->viewpoint = read_dictionary (self, container, EMBER_PART_SELECTION);
  self->comparison = read_dictionary (self, container, EMBER_PART_COMPARISON);
  if (self->fingerprint != NULL)
    self->notes = ember_note_store_load (self->fingerprint, self->bundled_notes, error_slot (self));
  if (self->notes == NULL)
    self->notes = ember_notes_copy (self->bundled_notes);
  return self;
}

void
ember_attachments_free (EmberAttachments *self)
{
  g_clear_pointer (&self->bundled_notes, g_ptr_array_unref);
  g_clear_pointer (&self->viewpoint, g_variant_unref);
  g_clear_pointer (&self->comparison, g_variant_unref);
  g_clear_error (&self->error);
  g_ptr_array_unref (self->notes);
  g_free (self->fingerprint);
  g_free (self);
}

static EmberBasis
read_basis (GVariant *comparison)
{
  EmberBasis basis = { 0 };
  const char *per = "";
  double *counts = basis.operations;

  g_variant_lookup (comparison, "per", "&s", &per);
  g_variant_lookup (comparison, "operations", "(dd)", &counts[EMBER_BASELINE], &counts[EMBER_CURRENT]);
  for (EmberPer choice = EMBER_PER_NONE; choice <= EMBER_PER_OPERATION; choice++)
    if (g_str_equal (per, ember_per_get_name (choice)))
      basis.per = choice;
  if (basis.per == EMBER_PER_OPERATION &&
      !(counts[0] > 0 && counts[1] > 0 && isfinite (counts[0] + counts[1])))
    basis = (EmberBasis){ 0 };
  return basis;
}

/* A name must not lead out of the bundle, to a file of the reader's. */
static gboolean
are_run_names (const char *const *names)
{
  guint count = 0;

  for (; names[count] != NULL; count++)
    if (strchr (names[count], '/') != NULL || g_str_equal (names[count], ".") ||
        g_str_equal (names[count], ".."))
      return FALSE;
  return count > 0 && count <= RUN_LIMIT;
}

EmberBaseline *
ember_attachments_open_baseline (const EmberAttachments *self,
                                 GFile *file,
                                 EmberTrace *trace,
                                 const EmberOpenOptions *options,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_trace_unref);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree const char **names = NULL;
  const char *terms = "";

  if (!g_variant_lookup (self->comparison, "runs", "^a&s", &names) || !are_run_names (names))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                           _ ("The baseline in this .ember file is damaged"));
      return NULL;
    }
  for (guint i = 0; names[i] != NULL; i++)
    {
      GFile *member = names[i][0] != '\0' ? g_file_get_child (file, names[i]) : g_object_ref (file);
      EmberTrace *run = names[i][0] != '\0' ? ember_trace_open (member, options, cancellable, error)
                                            : ember_trace_ref (trace);

      g_ptr_array_add (files, member);
      if (run == NULL)
        {
          g_prefix_error (error, _ ("The baseline in this .ember file cannot be opened: "));
          return NULL;
        }
      g_ptr_array_add (runs, run);
    }
  g_variant_lookup (self->comparison, "terms", "&s", &terms);
  return ember_baseline_new (runs, files, terms, read_basis (self->comparison));
}
