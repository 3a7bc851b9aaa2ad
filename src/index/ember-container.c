#include "ember-container.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-fields.h"
#include "ember-sqlite.h"
#include "ember-zstd.h"

#define APPLICATION_ID_OFFSET 68
#define ROW_LIMIT 256 /* of context, and of parts */
#define SMALL_PART_LIMIT (16 << 20)

typedef struct
{
  gint64 id;
  gint64 size;
  char *name;
} Part;

struct _EmberContainer
{
  sqlite3 *connection;
  GString *context;
  GHashTable *parts; /* by role */
};

static gboolean
is_damaged (GError **error)
{
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                       _ ("This .ember file is damaged or cut short"));
  return FALSE;
}

gboolean
ember_container_recognise (EmberReader head)
{
  const guint8 *start = ember_reader_take (&head, APPLICATION_ID_OFFSET);

  return start != NULL && memcmp (start, "SQLite format 3", 16) == 0 &&
         GUINT32_SWAP_LE_BE (ember_reader_u32 (&head)) == EMBER_CONTAINER_APPLICATION_ID;
}

static char *
dup_column (sqlite3_stmt *row, int column)
{
  const char *text = (const char *) sqlite3_column_text (row, column);

  return g_utf8_make_valid (text != NULL ? text : "", -1);
}

static void
load_context (EmberContainer *self, sqlite3_stmt *row)
{
  g_autofree char *key = dup_column (row, 0);
  g_autofree char *value = dup_column (row, 1);

  ember_fields_add_text (self->context, key, value);
}

static void
load_part (EmberContainer *self, sqlite3_stmt *row)
{
  Part *part = g_new (Part, 1);

  *part = (Part){ sqlite3_column_int64 (row, 1), sqlite3_column_int64 (row, 2), dup_column (row, 3) };
  g_hash_table_replace (self->parts, dup_column (row, 0), part);
}

static void
part_free (gpointer part)
{
  g_free (((Part *) part)->name);
  g_free (part);
}

static gboolean
load_rows (EmberContainer *self, const char *sql, void (*load) (EmberContainer *self, sqlite3_stmt *row))
{
  g_autoptr (sqlite3_stmt) statement = ember_sqlite_prepare (self->connection, sql);

  for (int i = 0; statement != NULL && i <= ROW_LIMIT; i++)
    {
      int status = sqlite3_step (statement);

      if (status != SQLITE_ROW)
        return status == SQLITE_DONE;
      load (self, statement);
    }
  return FALSE;
}

static gboolean
load (EmberContainer *self, GError **error)
{
  gint64 version = ember_sqlite_select_number (self->connection, "PRAGMA user_version");

  if (version > EMBER_CONTAINER_VERSION)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                   _ ("This .ember file has format version %d, and this Emberline reads up to version %d. "
                      "Update Emberline to open it."),
                   (int) version, EMBER_CONTAINER_VERSION);
      return FALSE;
    }
  return (version > 0 && load_rows (self, "SELECT key, value FROM context ORDER BY rowid", load_context) &&
          load_rows (self, "SELECT role, id, size, name FROM part", load_part)) ||
         is_damaged (error);
}

static EmberContainer *
open_path (const char *path, GError **error)
{
  g_autoptr (EmberContainer) self = g_new0 (EmberContainer, 1);
  g_autofree char *escaped = g_uri_escape_string (path, "/", FALSE);
  /* Immutable, so that no journal that lies beside the file is read or made. */
  g_autofree char *uri = g_strconcat ("file://", escaped, "?immutable=1", NULL);

  self->context = g_string_new (NULL);
  self->parts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, part_free);
  if (sqlite3_open_v2 (uri, &self->connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) != SQLITE_OK)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, sqlite3_errmsg (self->connection));
      return NULL;
    }
  ember_sqlite_distrust (self->connection, 2 * EMBER_CONTAINER_CHUNK_SIZE);
  return load (self, error) ? g_steal_pointer (&self) : NULL;
}

EmberContainer *
ember_container_open_source (EmberSource *source, GError **error)
{
  g_autoptr (EmberDraft) copy = ember_draft_new_scratch (error);

  return copy != NULL && ember_draft_append_source (copy, source, error)
             ? open_path (ember_draft_get_path (copy), error)
             : NULL;
}

/* Returns: whether SQLite can read @file where it lies. */
static gboolean
is_plain (GFile *file, GCancellable *cancellable)
{
  const char *path = g_file_peek_path (file);
  g_autoptr (GFileInputStream) stream = NULL;
  g_autoptr (GBytes) head = NULL;

  if (path == NULL || g_str_has_prefix (path, "/proc/") || !g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return FALSE;
  stream = g_file_read (file, cancellable, NULL);
  head = stream != NULL ? g_input_stream_read_bytes (G_INPUT_STREAM (stream),
                                                     2 * (gsize) APPLICATION_ID_OFFSET, cancellable, NULL)
                        : NULL;
  return head != NULL && ember_container_recognise (ember_reader_of_bytes (head));
}

EmberContainer *
ember_container_open (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberSource) source = NULL;

  if (is_plain (file, cancellable))
    return open_path (g_file_peek_path (file), error);

  source = ember_source_open (file, cancellable, error);
  if (source == NULL)
    return NULL;
  if (ember_container_recognise (ember_source_get_head (source)))
    return ember_container_open_source (source, error);
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNKNOWN_FORMAT, _ ("This is not an .ember file"));
  return NULL;
}

const char *
ember_container_get_context (const EmberContainer *self)
{
  return self->context->str;
}

const char *
ember_container_get_name (const EmberContainer *self, const char *role)
{
  const Part *part = g_hash_table_lookup (self->parts, role);

  return part != NULL ? part->name : NULL;
}

/* Returns: (transfer full) (nullable): the content of the next chunk, if it is the one due at @offset. */
static GBytes *
read_chunk (sqlite3_stmt *chunks, const Part *part, gint64 offset)
{
  gsize due = MIN (part->size - offset, EMBER_CONTAINER_CHUNK_SIZE);
  g_autoptr (GBytes) data = NULL;
  gconstpointer packed;

  if (sqlite3_step (chunks) != SQLITE_ROW ||
      sqlite3_column_int64 (chunks, 0) != offset / EMBER_CONTAINER_CHUNK_SIZE)
    return NULL;
  packed = sqlite3_column_blob (chunks, 1);
  data = ember_zstd_unpack (packed, sqlite3_column_bytes (chunks, 1), due);
  return data != NULL && g_bytes_get_size (data) == due ? g_steal_pointer (&data) : NULL;
}

/* Appends @part to @file, or else to @memory. */
static gboolean
unpack (EmberContainer *self,
        const Part *part,
        EmberDraft *file,
        GByteArray *memory,
        GCancellable *cancellable,
        GError **error)
{
  g_autoptr (sqlite3_stmt) chunks = ember_sqlite_prepare (
      self->connection, "SELECT position, data FROM chunk WHERE part = ? ORDER BY position");

  if (chunks == NULL || sqlite3_bind_int64 (chunks, 1, part->id) != SQLITE_OK)
    return is_damaged (error);
  for (gint64 offset = 0; offset < part->size; offset += EMBER_CONTAINER_CHUNK_SIZE)
    {
      g_autoptr (GBytes) data = read_chunk (chunks, part, offset);

      if (data == NULL)
        return is_damaged (error);
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      if (file == NULL)
        g_byte_array_append (memory, g_bytes_get_data (data, NULL), g_bytes_get_size (data));
      else if (!ember_draft_append (file, g_bytes_get_data (data, NULL), g_bytes_get_size (data), error))
        return FALSE;
    }
  return TRUE;
}

static const Part *
find_part (const EmberContainer *self, const char *role, gint64 size_limit, GError **error)
{
  const Part *part = g_hash_table_lookup (self->parts, role);

  if (part != NULL && part->size >= 0 && part->size <= size_limit)
    return part;
  is_damaged (error);
  return NULL;
}

EmberDraft *
ember_container_extract (EmberContainer *self, const char *role, GCancellable *cancellable, GError **error)
{
  const Part *part = find_part (self, role, G_GINT64_CONSTANT (1) << 40, error);
  g_autoptr (EmberDraft) file = part != NULL ? ember_draft_new_scratch (error) : NULL;

  if (file == NULL)
    return NULL;
  ember_draft_hide (file);
  if (!ember_draft_check_room (file, part->size, error))
    {
      g_prefix_error (error, _ ("It cannot be unpacked into %s: "), g_get_tmp_dir ());
      return NULL;
    }
  return unpack (self, part, file, NULL, cancellable, error) ? g_steal_pointer (&file) : NULL;
}

GBytes *
ember_container_read (EmberContainer *self, const char *role, GError **error)
{
  const Part *part = find_part (self, role, SMALL_PART_LIMIT, error);
  g_autoptr (GByteArray) content = g_byte_array_new ();

  if (part == NULL || !unpack (self, part, NULL, content, NULL, error))
    return NULL;
  return g_byte_array_free_to_bytes (g_steal_pointer (&content));
}

void
ember_container_free (EmberContainer *self)
{
  sqlite3_close (self->connection);
  g_string_free (self->context, TRUE);
  g_hash_table_unref (self->parts);
  g_free (self);
}
