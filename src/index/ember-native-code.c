#include "ember-native-code.h"

#include <sqlite3.h>

typedef struct
{
  EmberNativeCode *code;
  guint n_stacks;
  guint n_strings;
  gboolean has_tables;
} Loader;

void
ember_native_code_create_tables (EmberDatabase *database)
{
  ember_database_execute (database,
                          "CREATE TABLE IF NOT EXISTS native_module (name, path, build_id, file, state);"
                          "CREATE TABLE IF NOT EXISTS frame_line (frame INTEGER PRIMARY KEY, file, line);"
                          "CREATE TABLE IF NOT EXISTS outside_file (path, stamp);");
}

void
ember_native_code_store_module (EmberDatabase *database, const EmberModule *module)
{
  ember_database_run (database, "INSERT INTO native_module VALUES (?, ?, ?, ?, ?)", "ssssu", module->name,
                      module->path, module->build_id, module->file, module->state);
}

void
ember_native_code_store_line (EmberDatabase *database, guint32 frame, EmberSourceLine line)
{
  ember_database_run (database, "INSERT INTO frame_line VALUES (?, ?, ?)", "uuu", frame, line.file,
                      line.line);
}

void
ember_native_code_store_outside_file (EmberDatabase *database, const EmberOutsideFile *file)
{
  ember_database_run (database, "INSERT INTO outside_file VALUES (?, ?)", "ss", file->path, file->stamp);
}

static const char *
column_text (Loader *loader, sqlite3_stmt *row, int column)
{
  const char *text = (const char *) sqlite3_column_text (row, column);

  return text != NULL ? g_string_chunk_insert (loader->code->texts, text) : "";
}

static gboolean
note_tables (sqlite3_stmt *row, gpointer loader)
{
  ((Loader *) loader)->has_tables = TRUE;
  return TRUE;
}

static gboolean
load_module (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberModule module = { column_text (loader, row, 0), column_text (loader, row, 1),
                         column_text (loader, row, 2), column_text (loader, row, 3),
                         sqlite3_column_int (row, 4) };

  g_array_append_val (loader->code->modules, module);
  return module.state < EMBER_N_MODULE_STATES;
}

static gboolean
load_outside_file (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberOutsideFile file = { column_text (loader, row, 0), column_text (loader, row, 1) };

  g_array_append_val (loader->code->outside_files, file);
  return TRUE;
}

static gboolean
load_line (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  guint32 stack = sqlite3_column_int (row, 0);
  EmberSourceLine line = { sqlite3_column_int (row, 1), sqlite3_column_int (row, 2) };

  if (stack >= loader->n_stacks || line.file >= loader->n_strings)
    return FALSE;
  g_array_set_size (loader->code->lines, loader->n_stacks);
  g_array_index (loader->code->lines, EmberSourceLine, stack) = line;
  return TRUE;
}

EmberNativeCode *
ember_native_code_load (EmberDatabase *database, guint n_stacks, guint n_strings)
{
  EmberNativeCode *self = g_new0 (EmberNativeCode, 1);
  Loader loader = { self, n_stacks, n_strings };

  self->texts = g_string_chunk_new (1 << 12);
  self->modules = g_array_new (FALSE, FALSE, sizeof (EmberModule));
  self->outside_files = g_array_new (FALSE, FALSE, sizeof (EmberOutsideFile));
  self->lines = g_array_new (FALSE, TRUE, sizeof (EmberSourceLine));
  ember_database_each_row (database, "SELECT 1 FROM sqlite_master WHERE name = 'native_module'", note_tables,
                           &loader);
  if (loader.has_tables)
    {
      ember_database_each_row (database, "SELECT * FROM native_module", load_module, &loader);
      ember_database_each_row (database, "SELECT * FROM outside_file", load_outside_file, &loader);
      ember_database_each_row (database, "SELECT id, file, line FROM stack JOIN frame_line USING (frame)",
                               load_line, &loader);
    }
  return self;
}

void
ember_native_code_free (EmberNativeCode *self)
{
  g_array_unref (self->modules);
  g_array_unref (self->outside_files);
  g_array_unref (self->lines);
  g_string_chunk_free (self->texts);
  g_free (self);
}
