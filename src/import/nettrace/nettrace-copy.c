#include "nettrace-copy.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "nettrace-framing.h"
#include "nettrace-rows.h"
#include "nettrace-scrambler.h"

/* The file is read twice over, in step: once to be understood, and once for its bytes. */
typedef struct
{
  EmberSource *parsed;
  EmberSource *raw;
  NettraceHeader header;
  GHashTable *metadata; /* by id */
  NettraceScrambler *scrambler;
  GByteArray *bytes; /* of the block at hand, with its framing */
} Copier;

static void
metadata_free (gpointer metadata)
{
  nettrace_metadata_clear (metadata);
  g_free (metadata);
}

static gboolean
treat_row (Copier *self, NettraceBlockKind kind, const NettraceRow *row)
{
  NettraceMetadata *metadata;
  gboolean is_sound;

  if (kind == NETTRACE_BLOCK_EVENTS)
    {
      metadata = g_hash_table_lookup (self->metadata, GUINT_TO_POINTER (row->metadata_id));
      if (metadata != NULL)
        nettrace_scrambler_apply (self->scrambler, metadata, (guint8 *) row->payload, row->payload_size);
      return metadata != NULL;
    }
  metadata = g_new0 (NettraceMetadata, 1);
  is_sound = nettrace_metadata_read (metadata, ember_reader (row->payload, row->payload_size), &self->header);
  g_hash_table_insert (self->metadata, GUINT_TO_POINTER (metadata->metadata_id), metadata);
  return is_sound;
}

/* Returns: whether all of the block was understood. One byte follows its content. */
static gboolean
treat_block (Copier *self, NettraceBlockKind kind, gsize size)
{
  EmberReader content = ember_reader (self->bytes->data + self->bytes->len - 1 - size, size);
  NettraceRow row;

  if (kind != NETTRACE_BLOCK_EVENTS && kind != NETTRACE_BLOCK_METADATA)
    {
      if (kind != NETTRACE_BLOCK_STACKS && kind != NETTRACE_BLOCK_SEQUENCE_POINT)
        memset ((guint8 *) content.position, 0, size);
      return TRUE;
    }
  for (nettrace_rows_begin (&content, self->header.version, &row); nettrace_rows_next (&content, &row);)
    if (!treat_row (self, kind, &row))
      return FALSE;
  return !content.failed;
}

static gboolean
catch_up (Copier *self, GError **error)
{
  g_byte_array_set_size (self->bytes,
                         ember_source_get_offset (self->parsed) - ember_source_get_offset (self->raw));
  return ember_source_read (self->raw, self->bytes->data, self->bytes->len, error);
}

static gboolean
copy_blocks (Copier *self, EmberDraft *draft, GError **error)
{
  NettraceBlockKind kind = NETTRACE_BLOCK_UNKNOWN;

  if (!nettrace_read_header (self->parsed, &self->header, error) || !catch_up (self, error) ||
      !ember_draft_append (draft, self->bytes->data, self->bytes->len, error))
    return FALSE;
  while (kind != NETTRACE_BLOCK_END)
    {
      g_autoptr (GBytes) block = NULL;
      g_autoptr (GError) cause = NULL;

      if (!nettrace_read_block (self->parsed, &self->header, &kind, &block, &cause))
        {
          if (ember_error_is_flaw (cause))
            break;
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      if (!catch_up (self, error))
        return FALSE;
      if (block != NULL && !treat_block (self, kind, g_bytes_get_size (block)))
        break;
      if (!ember_draft_append (draft, self->bytes->data, self->bytes->len, error))
        return FALSE;
    }
  return TRUE;
}

/* From version 6 on, a zero stands where the length of the serializer's name was. */
static gboolean
can_be_redacted (EmberSource *source, GError **error)
{
  if (!ember_head_has_magic (ember_source_get_head (source), strlen (NETTRACE_MAGIC), "\0\0\0\0", 4))
    return TRUE;
  g_set_error_literal (
      error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
      _ ("A .nettrace of version 6 or later cannot be redacted as such. Save it as a redacted .ember file."));
  return FALSE;
}

gboolean
nettrace_copy (GFile *file, gboolean redacts, EmberDraft *draft, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberSource) raw = ember_source_open (file, cancellable, error);
  g_autoptr (EmberSource) parsed = NULL;
  g_autoptr (GHashTable) metadata = g_hash_table_new_full (NULL, NULL, NULL, metadata_free);
  g_autoptr (NettraceScrambler) scrambler = nettrace_scrambler_new ();
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  if (raw == NULL)
    return FALSE;
  if (!ember_head_has_magic (ember_source_get_head (raw), 0, NETTRACE_MAGIC, strlen (NETTRACE_MAGIC)))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT,
                           _ ("Only what was recorded as a .nettrace can be exported as one"));
      return FALSE;
    }
  if (!redacts)
    return ember_draft_append_source (draft, raw, error);
  parsed = can_be_redacted (raw, error) ? ember_source_open (file, cancellable, error) : NULL;
  return parsed != NULL &&
         copy_blocks (&(Copier){ parsed, raw, { 0 }, metadata, scrambler, bytes }, draft, error);
}
