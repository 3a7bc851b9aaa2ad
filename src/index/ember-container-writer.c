#include "ember-container-writer.h"

#include <glib/gi18n.h>

#include "ember-database.h"
#include "ember-draft.h"
#include "ember-zstd.h"

struct _EmberContainerWriter
{
  EmberDraft *draft;
  EmberDatabase *database;
  guint32 n_parts;
};

#define IDENTITY "PRAGMA application_id = " G_STRINGIFY (EMBER_CONTAINER_APPLICATION_ID) ";"
#define VERSION "PRAGMA user_version = " G_STRINGIFY (EMBER_CONTAINER_VERSION) ";"

static const char schema[] =
    "PRAGMA page_size = 4096; BEGIN;" IDENTITY VERSION
    "CREATE TABLE context (key TEXT NOT NULL UNIQUE, value TEXT NOT NULL);"
    "CREATE TABLE part (id INTEGER PRIMARY KEY, role TEXT NOT NULL UNIQUE, name TEXT NOT NULL,"
    " size INTEGER NOT NULL);"
    "CREATE TABLE chunk (part INTEGER NOT NULL, position INTEGER NOT NULL, data BLOB NOT NULL,"
    " UNIQUE (part, position));";

static gboolean
check (const EmberContainerWriter *self, GError **error)
{
  if (ember_database_check (self->database, NULL))
    return TRUE;
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
                       _ ("The file could not be written. The disk may be full."));
  return FALSE;
}

EmberContainerWriter *
ember_container_writer_new (GFile *destination, GError **error)
{
  EmberDraft *draft = ember_draft_new (destination, error);
  EmberContainerWriter *self;

  if (draft == NULL)
    return NULL;
  self = g_new0 (EmberContainerWriter, 1);
  self->draft = draft;
  self->database = ember_database_create (ember_draft_get_path (draft));
  ember_database_execute (self->database, schema);
  return self;
}

void
ember_container_writer_set_context (EmberContainerWriter *self, const char *key, const char *value)
{
  g_autofree char *text = g_utf8_make_valid (value != NULL ? value : "", -1);

  if (text[0] != '\0')
    ember_database_run (self->database, "INSERT OR REPLACE INTO context VALUES (?, ?)", "ss", key, text);
}

static gboolean
add_stream (EmberContainerWriter *self,
            const char *role,
            const char *name,
            GInputStream *stream,
            GCancellable *cancellable,
            GError **error)
{
  g_autofree guint8 *buffer = g_malloc (EMBER_CONTAINER_CHUNK_SIZE);
  g_autofree char *valid_name = g_utf8_make_valid (name, -1);
  guint32 part = ++self->n_parts;
  gint64 size = 0;

  for (guint32 position = 0; check (self, NULL); position++)
    {
      g_autoptr (GBytes) packed = NULL;
      gsize n_read;

      if (!g_input_stream_read_all (stream, buffer, EMBER_CONTAINER_CHUNK_SIZE, &n_read, cancellable, error))
        return FALSE;
      if (n_read == 0)
        break;
      packed = ember_zstd_pack (buffer, n_read);
      ember_database_run (self->database, "INSERT INTO chunk VALUES (?, ?, ?)", "uub", part, position,
                          packed);
      size += (gint64) n_read;
    }
  ember_database_run (self->database, "INSERT INTO part VALUES (?, ?, ?, ?)", "ussx", part, role, valid_name,
                      size);
  return check (self, error);
}

gboolean
ember_container_writer_add_file (EmberContainerWriter *self,
                                 const char *role,
                                 const char *name,
                                 GFile *file,
                                 GCancellable *cancellable,
                                 GError **error)
{
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);

  return stream != NULL && add_stream (self, role, name, G_INPUT_STREAM (stream), cancellable, error);
}

gboolean
ember_container_writer_add_bytes (EmberContainerWriter *self,
                                  const char *role,
                                  const char *name,
                                  GBytes *bytes,
                                  GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);

  return add_stream (self, role, name, stream, NULL, error);
}

gboolean
ember_container_writer_finish (EmberContainerWriter *self, gboolean replaces, GError **error)
{
  ember_database_execute (self->database, "COMMIT");
  return check (self, error) && ember_draft_commit (self->draft, replaces, error);
}

void
ember_container_writer_free (EmberContainerWriter *self)
{
  ember_database_close (self->database);
  ember_draft_free (self->draft);
  g_free (self);
}
