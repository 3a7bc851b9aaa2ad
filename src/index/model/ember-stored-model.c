#include "model/ember-stored-model.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-chunk.h"
#include "ember-error.h"
#include "ember-event-cursor.h"
#include "ember-fields.h"
#include "ember-native-code.h"
#include "ember-schema.h"
#include "ember-sqlite.h"
#include "model/ember-table-copy.h"

#define LENGTH_LIMIT (64 << 20)
#define SMALLEST_SAMPLE 5 /* bytes in a chunk */
#define SUM_LIMIT (G_MAXINT64 / 4)

GBytes *
ember_model_store (const EmberIndex *index, GError **error)
{
  sqlite3_int64 size;
  guint8 *data = sqlite3_serialize (ember_database_get_connection (index->database), "main", &size, 0);

  if (data != NULL)
    return g_bytes_new_with_free_func (data, size, sqlite3_free, data);
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_INDEX, _ ("Its index is too large to be stored"));
  return NULL;
}

static gboolean
is_damaged (GError **error)
{
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                       _ ("The data in this .ember file is damaged"));
  return FALSE;
}

/* Keeps the plain values, and only those that are what they claim to be. */
static char *
repack_fields (const char *fields)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (fields);
  GString *packed = g_string_new (NULL);

  while (ember_field_iter_next (&field))
    if (g_utf8_validate (field.key, -1, NULL) && g_utf8_validate (field.value, -1, NULL))
      {
        gboolean is_literal = (field.kind == EMBER_FIELD_NUMBER &&
                               g_regex_match_simple ("^-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?\\z",
                                                     field.value, 0, 0)) ||
                              (field.kind == EMBER_FIELD_BOOLEAN &&
                               (g_str_equal (field.value, "true") || g_str_equal (field.value, "false")));

        ember_fields_add (packed, is_literal ? field.kind : EMBER_FIELD_TEXT, field.key, field.value);
      }
  return g_string_free (packed, FALSE);
}

static char *
make_valid (const EmberTextCell *cell, gpointer user_data)
{
  if (g_str_equal (cell->table, "string") && !g_utf8_validate (cell->text, -1, NULL))
    return repack_fields (cell->text);
  return g_utf8_make_valid (cell->text, -1);
}

/* The loader makes room for as many samples as the rows say. */
static gboolean
check_sample_count (sqlite3_stmt *row, gpointer user_data)
{
  gconstpointer packed = sqlite3_column_blob (row, 1);
  g_autoptr (GBytes) data = ember_chunk_unpack (packed, sqlite3_column_bytes (row, 1));

  return data != NULL && (guint64) sqlite3_column_int64 (row, 0) <= g_bytes_get_size (data) / SMALLEST_SAMPLE;
}

static gboolean
is_time (gint64 time)
{
  return time >= -EMBER_TIME_LIMIT && time <= EMBER_TIME_LIMIT;
}

static gboolean
check_series (const EmberSeries *series)
{
  gint64 room = SUM_LIMIT;

  for (gsize i = 0; i < series->length; room -= ember_series_weight (series, i++))
    if (!is_time (series->time[i]) || (i > 0 && series->time[i] < series->time[i - 1]) ||
        ember_series_weight (series, i) < 0 || ember_series_weight (series, i) > room ||
        (series->unit == EMBER_UNIT_TIME && !is_time (ember_series_weight (series, i))))
      return FALSE;
  return TRUE;
}

static gboolean
check_spans (const EmberIndex *index, const GArray *spans, const guint8 *is_text)
{
  gint64 room = SUM_LIMIT;

  for (guint i = 0; i < spans->len; i++)
    {
      const EmberSpan *span = &g_array_index (spans, EmberSpan, i);

      if (!is_time (span->start) || span->duration < 0 || span->duration > MIN (room, EMBER_TIME_LIMIT) ||
          !is_text[span->name] || !is_text[span->group])
        return FALSE;
      room -= span->duration;
    }
  return TRUE;
}

static gboolean
check_points (const GArray *points)
{
  const EmberPoint *point = (const EmberPoint *) points->data;

  for (guint i = 0; i < points->len; i++)
    if (!is_time (point[i].time) || !isfinite (point[i].value) ||
        (i > 0 && point[i].time < point[i - 1].time))
      return FALSE;
  return TRUE;
}

/* The loader checks ids. Values it takes on trust, since importers bound them. */
static gboolean
check_values (const EmberIndex *index)
{
  g_autofree guint8 *is_text = g_malloc (index->strings->len);
  gboolean is_sound = is_time (index->facts.duration) && is_time (index->facts.end) && index->facts.end >= 0;

  for (guint32 id = 0; id < index->strings->len; id++)
    is_text[id] = g_utf8_validate (ember_index_string (index, id), -1, NULL);
  for (guint i = 0; i < index->series->len; i++)
    is_sound = is_sound && check_series (g_ptr_array_index (index->series, i));
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    is_sound = is_sound && check_spans (index, index->spans[kind], is_text);
  for (guint32 id = 1; id < index->counters->len; id++)
    is_sound = is_sound && check_points (ember_index_counter (index, id)->points);
  for (guint32 id = 1; id < index->event_types->len; id++)
    is_sound = is_sound && (guint64) ember_index_event_type (index, id)->count <= G_MAXUINT32;
  return is_sound;
}

static gboolean
check_event (const EmberEvent *event, gpointer is_sound)
{
  return *(gboolean *) is_sound = is_time (event->time);
}

static EmberIndex *
load_checked (sqlite3 *stored, GCancellable *cancellable, GError **error)
{
  /* What the file says of other files on this machine is none of its business. */
  static const char *const skipped[] = { "outside_file", NULL };
  g_autoptr (EmberDatabase) database = ember_index_database_new ();
  g_autoptr (EmberIndex) index = NULL;
  gboolean has_sound_events = TRUE;

  if (!ember_tables_copy (stored, database, &(EmberTableCopy){ skipped, make_valid }, cancellable, error))
    return NULL;
  ember_database_each_row (database, "SELECT count, data FROM sample_chunk", check_sample_count, NULL);
  index = ember_index_load (g_steal_pointer (&database), NULL);
  if (index != NULL && check_values (index) &&
      ember_index_each_event (index, G_MININT64, G_MAXINT64, check_event, &has_sound_events, NULL, NULL) &&
      has_sound_events)
    return g_steal_pointer (&index);
  is_damaged (error);
  return NULL;
}

static void
copy_facts (const EmberFacts *facts, EmberIndexWriter *writer)
{
  EmberFacts *copy = ember_index_writer_get_facts (writer);
  const char *format = copy->format;

  *copy = *facts;
  for (const EmberFactColumn *column = ember_fact_columns; column->key != NULL; column++)
    if (column->is_text)
      G_STRUCT_MEMBER (const char *, copy, column->offset) =
          ember_index_writer_keep (writer, G_STRUCT_MEMBER (const char *, facts, column->offset));
  copy->format = format;
}

gboolean
ember_model_import (GBytes *model, EmberIndexWriter *writer, GCancellable *cancellable, GError **error)
{
  static const char *const skipped[] = { "fact", NULL };
  sqlite3_int64 size = (sqlite3_int64) g_bytes_get_size (model);
  EmberDatabase *database = ember_index_writer_get_database (writer);
  g_autoptr (sqlite3) stored = NULL;
  g_autoptr (EmberIndex) index = NULL;
  gint64 version;

  if (sqlite3_open (":memory:", &stored) != SQLITE_OK ||
      sqlite3_deserialize (stored, "main", (guint8 *) g_bytes_get_data (model, NULL), size, size,
                           SQLITE_DESERIALIZE_READONLY) != SQLITE_OK)
    return is_damaged (error);
  ember_sqlite_distrust (stored, LENGTH_LIMIT);
  version = ember_sqlite_select_number (stored, "PRAGMA user_version");
  if (version < 1 || ember_sqlite_select_number (stored, "SELECT count (*) FROM fact") < 1)
    return is_damaged (error);
  if (version > EMBER_SCHEMA_VERSION)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                           _ ("A newer Emberline made this redacted bundle. Update Emberline to open it."));
      return FALSE;
    }

  index = load_checked (stored, cancellable, error);
  if (index == NULL)
    return FALSE;
  copy_facts (&index->facts, writer);
  ember_native_code_create_tables (database);
  return ember_tables_copy (ember_database_get_connection (index->database), database,
                            &(EmberTableCopy){ skipped }, cancellable, error);
}
