#include "ember-note.h"

#include <glib/gi18n.h>

#include "ember-error.h"

#define FORMAT_VERSION 1
#define SIZE_LIMIT (8 << 20)

EmberNote *
ember_note_new (const char *id, const char *text, GVariant *viewpoint)
{
  EmberNote *self = g_atomic_rc_box_new0 (EmberNote);
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  self->id = id != NULL ? g_strdup (id) : g_uuid_string_random ();
  self->text = g_utf8_substring (valid, 0, MIN (g_utf8_strlen (valid, -1), EMBER_NOTE_LENGTH_LIMIT));
  self->viewpoint = g_variant_ref_sink (viewpoint);
  return self;
}

EmberNote *
ember_note_ref (EmberNote *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
note_clear (gpointer data)
{
  EmberNote *self = data;

  g_free (self->id);
  g_free (self->text);
  g_variant_unref (self->viewpoint);
}

void
ember_note_unref (EmberNote *self)
{
  g_atomic_rc_box_release_full (self, note_clear);
}

GPtrArray *
ember_notes_copy (const GPtrArray *notes)
{
  GPtrArray *copy = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_note_unref);

  for (guint i = 0; notes != NULL && i < notes->len; i++)
    g_ptr_array_add (copy, ember_note_ref (g_ptr_array_index (notes, i)));
  return copy;
}

int
ember_notes_find (const GPtrArray *notes, const char *id)
{
  for (guint i = 0; i < notes->len; i++)
    if (g_str_equal (((const EmberNote *) g_ptr_array_index (notes, i))->id, id))
      return (int) i;
  return -1;
}

void
ember_notes_put (GPtrArray *notes, EmberNote *note, guint position)
{
  int old_position = ember_notes_find (notes, note->id);

  ember_note_ref (note);
  if (old_position >= 0)
    g_ptr_array_remove_index (notes, old_position);
  g_ptr_array_insert (notes, old_position >= 0 ? old_position : (int) MIN (position, notes->len), note);
}

void
ember_notes_remove (GPtrArray *notes, const char *id)
{
  int position = ember_notes_find (notes, id);

  if (position >= 0)
    g_ptr_array_remove_index (notes, position);
}

GBytes *
ember_dictionary_encode (GVariant *dictionary)
{
  GString *text = g_variant_print_string (dictionary, NULL, TRUE);

  return g_string_free_to_bytes (g_string_append_c (text, '\n'));
}

static gpointer
is_damaged (GError **error)
{
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                       _ ("The notes or the selection in it are damaged"));
  return NULL;
}

GVariant *
ember_dictionary_decode (GBytes *bytes, GError **error)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);
  g_autofree char *terminated = size > 0 && size <= SIZE_LIMIT && g_utf8_validate_len (text, size, NULL)
                                    ? g_strndup (text, size)
                                    : NULL;
  GVariant *dictionary =
      terminated != NULL ? g_variant_parse (G_VARIANT_TYPE_VARDICT, terminated, NULL, NULL, NULL) : NULL;

  return dictionary != NULL ? dictionary : is_damaged (error);
}

GBytes *
ember_notes_encode (const GPtrArray *notes)
{
  g_auto (GVariantBuilder) list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  g_autoptr (GVariant) file = NULL;

  for (guint i = 0; i < notes->len; i++)
    {
      const EmberNote *note = g_ptr_array_index (notes, i);

      g_variant_builder_add_parsed (&list, "{'id': <%s>, 'text': <%s>, 'viewpoint': %v}", note->id,
                                    note->text, note->viewpoint);
    }
  file = g_variant_ref_sink (
      g_variant_new_parsed ("{'version': <%i>, 'notes': %v}", FORMAT_VERSION, g_variant_builder_end (&list)));
  return ember_dictionary_encode (file);
}

static gboolean
decode_note (GPtrArray *notes, GVariant *entry)
{
  g_autoptr (GVariant) viewpoint = g_variant_lookup_value (entry, "viewpoint", G_VARIANT_TYPE_VARDICT);
  const char *id;
  const char *text;

  if (viewpoint == NULL || !g_variant_lookup (entry, "id", "&s", &id) ||
      !g_variant_lookup (entry, "text", "&s", &text) || ember_notes_find (notes, id) >= 0)
    return FALSE;
  g_ptr_array_add (notes, ember_note_new (id, text, viewpoint));
  return TRUE;
}

GPtrArray *
ember_notes_decode (GBytes *bytes, GError **error)
{
  g_autoptr (GVariant) file = ember_dictionary_decode (bytes, error);
  g_autoptr (GVariant) list = NULL;
  g_autoptr (GPtrArray) notes = ember_notes_copy (NULL);
  gint32 version = 0;

  if (file == NULL)
    return NULL;
  g_variant_lookup (file, "version", "i", &version);
  if (version > FORMAT_VERSION)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                           _ ("A newer Emberline wrote these notes. Update Emberline to read them."));
      return NULL;
    }

  /* Two windows may each have added their last note, so the limit is loose here. */
  list = g_variant_lookup_value (file, "notes", G_VARIANT_TYPE ("aa{sv}"));
  if (version < 1 || list == NULL || g_variant_n_children (list) > 10 * (gsize) EMBER_NOTE_LIMIT)
    return is_damaged (error);
  for (gsize i = 0; i < g_variant_n_children (list); i++)
    {
      g_autoptr (GVariant) entry = g_variant_get_child_value (list, i);

      if (!decode_note (notes, entry))
        return is_damaged (error);
    }
  return g_steal_pointer (&notes);
}
