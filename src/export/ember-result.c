#include "ember-result.h"

#include <errno.h>
#include <math.h>

#include "ember-draft.h"
#include "profiles/profiles-json.h"

typedef struct
{
  EmberStatement *statement;
  GString *output;
  ProfilesJson *json; /* NULL for CSV */
} Writer;

static void
ember_csv_append (GString *output, const char *text, gboolean is_number)
{
  gboolean is_formula = !is_number && text[0] != '\0' && strchr ("=+-@\t\r", text[0]) != NULL;
  const char *quote = strpbrk (text, ",\"\r\n") != NULL ? "\"" : "";
  g_autoptr (GString) cell = g_string_new (text);

  g_string_replace (cell, "\"", "\"\"", 0);
  g_string_append_printf (output, "%s%s%s%s", quote, is_formula ? "'" : "", cell->str, quote);
}

static void
add_cell (Writer *self, guint column, EmberSqlValue value)
{
  if (self->json == NULL)
    ember_csv_append (column > 0 ? g_string_append_c (self->output, ',') : self->output,
                      value.text != NULL ? value.text : "", value.type != EMBER_SQL_TEXT);
  else if (value.type == EMBER_SQL_TEXT)
    profiles_json_text (self->json, NULL, value.text);
  else
    profiles_json_raw (self->json, NULL, value.text != NULL && isfinite (value.real) ? value.text : "null");
}

static EmberSqlValue
get_title (EmberStatement *statement, guint column)
{
  return (EmberSqlValue){ EMBER_SQL_TEXT, .text = ember_statement_get_name (statement, column) };
}

static void
add_row (Writer *self, const char *key, EmberSqlValue (*get) (EmberStatement *statement, guint column))
{
  if (self->json != NULL)
    profiles_json_open_array (self->json, key);
  for (guint i = 0; i < ember_statement_count_columns (self->statement); i++)
    add_cell (self, i, get (self->statement, i));
  if (self->json != NULL)
    yajl_gen_array_close (self->json);
  else
    g_string_append_c (self->output, '\n');
}

static gboolean
report_errno (GError **error)
{
  int cause = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (cause), g_strerror (cause));
  return FALSE;
}

static gboolean
drain (GString *output, FILE *stream, GError **error)
{
  gboolean is_written = fputs (output->str, stream) >= 0;

  g_string_truncate (output, 0);
  return is_written || report_errno (error);
}

gboolean
ember_result_write (EmberStatement *statement,
                    EmberResultFormat format,
                    guint64 limit,
                    FILE *stream,
                    GError **error)
{
  g_autoptr (GString) output = g_string_new (NULL);
  g_autoptr (ProfilesJson) json = format == EMBER_RESULT_JSON ? profiles_json_new (output) : NULL;
  Writer self = { statement, output, json };

  if (json != NULL)
    profiles_json_open_object (json, NULL);
  add_row (&self, "columns", get_title);
  if (json != NULL)
    profiles_json_open_array (json, "rows");
  for (; limit > 0 && ember_statement_step (statement); limit--)
    {
      add_row (&self, NULL, ember_statement_get);
      if (!drain (output, stream, error))
        return FALSE;
    }
  if (json != NULL)
    {
      yajl_gen_array_close (json);
      yajl_gen_map_close (json);
      g_string_append_c (output, '\n');
    }
  return ember_statement_check (statement, error) && drain (output, stream, error);
}

gboolean
ember_result_save (EmberStatement *statement, EmberResultFormat format, GFile *destination, GError **error)
{
  g_autoptr (EmberDraft) draft = ember_draft_new (destination, error);
  FILE *stream;
  gboolean is_written;

  if (draft == NULL)
    return FALSE;
  stream = fopen (ember_draft_get_path (draft), "we");
  if (stream == NULL)
    return report_errno (error);
  is_written = ember_result_write (statement, format, G_MAXUINT64, stream, error);
  if (fclose (stream) != 0 && is_written)
    return report_errno (error);
  return is_written && ember_draft_commit (draft, TRUE, error);
}
