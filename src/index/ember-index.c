#include "ember-index.h"

#include <sqlite3.h>

#include "ember-chunk.h"
#include "ember-schema.h"
#include "heap/ember-heap-store.h"

#define SAMPLE_LIMIT G_MAXINT32

typedef struct
{
  EmberIndex *index;
  GHashTable *series_by_id;
  GHashTable *capacity_by_id;
  GArray *span_chunk_ids;
} Loader;

static const char *
column_text (Loader *loader, sqlite3_stmt *row, int column)
{
  const char *text = (const char *) sqlite3_column_text (row, column);

  return text != NULL ? g_string_chunk_insert (loader->index->texts, text) : "";
}

static guint32
column_id (sqlite3_stmt *row, int column)
{
  return (guint32) sqlite3_column_int64 (row, column);
}

static GBytes *
column_chunk (sqlite3_stmt *row, int column)
{
  gconstpointer packed = sqlite3_column_blob (row, column);

  return ember_chunk_unpack (packed, sqlite3_column_bytes (row, column));
}

/* Ids are positions, so the rows must come without gaps. */
static gboolean
append_row (GArray *table, sqlite3_stmt *row, gconstpointer element)
{
  return column_id (row, 0) == g_array_append_vals (table, element, 1)->len - 1;
}

static gboolean
check_version (sqlite3_stmt *row, gpointer loader)
{
  return sqlite3_column_int (row, 0) == EMBER_SCHEMA_VERSION;
}

static gboolean
load_fact (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  const char *key = column_text (loader, row, 0);

  for (const EmberFactColumn *column = ember_fact_columns; column->key != NULL; column++)
    {
      if (!g_str_equal (column->key, key))
        continue;
      if (column->is_text)
        G_STRUCT_MEMBER (const char *, &loader->index->facts, column->offset) = column_text (loader, row, 1);
      else
        G_STRUCT_MEMBER (gint64, &loader->index->facts, column->offset) = sqlite3_column_int64 (row, 1);
    }
  return TRUE;
}

static gboolean
load_string (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;

  g_ptr_array_add (loader->index->strings, (gpointer) column_text (loader, row, 1));
  return column_id (row, 0) == loader->index->strings->len - 1;
}

static gboolean
load_function (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberFunction function = {
    .name = column_text (loader, row, 1),
    .signature = column_text (loader, row, 2),
    .module = column_text (loader, row, 3),
    .name_space = column_text (loader, row, 4),
    .type = column_text (loader, row, 5),
    .label = column_text (loader, row, 6),
    .short_label = column_text (loader, row, 7),
    .owner = column_id (row, 8),
    .role = column_id (row, 9),
  };

  return function.owner < EMBER_N_OWNERS && function.role < EMBER_N_ROLES &&
         append_row (loader->index->functions, row, &function);
}

static gboolean
load_stack (sqlite3_stmt *row, gpointer user_data)
{
  EmberIndex *index = ((Loader *) user_data)->index;
  EmberStackNode node = { column_id (row, 1), column_id (row, 2) };

  return node.parent < index->stacks->len && node.function > 0 && node.function < index->functions->len &&
         append_row (index->stacks, row, &node);
}

static gboolean
load_thread (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberThread thread = { sqlite3_column_int64 (row, 1), column_text (loader, row, 2),
                         column_id (row, 3) != 0 };

  return append_row (loader->index->threads, row, &thread);
}

static gboolean
load_object_type (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberObjectType type = { column_text (loader, row, 1), column_text (loader, row, 2), column_id (row, 3) };

  return type.trait < EMBER_N_TRAITS && append_row (loader->index->object_types, row, &type);
}

static gboolean
load_event_type (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberEventType type = {
    .provider = column_text (loader, row, 1),
    .name = column_text (loader, row, 2),
    .layout = column_text (loader, row, 3),
    .count = sqlite3_column_int64 (row, 4),
  };

  return append_row (loader->index->event_types, row, &type);
}

static gboolean
load_counter (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  EmberCounter counter = {
    .name = column_text (loader, row, 1),
    .label = column_text (loader, row, 2),
    .unit = column_text (loader, row, 3),
    .source = column_text (loader, row, 4),
    .kind = column_id (row, 5),
    .points = g_array_new (FALSE, FALSE, sizeof (EmberPoint)),
  };

  return append_row (loader->index->counters, row, &counter) && counter.kind < EMBER_N_COUNTER_KINDS;
}

static gboolean
load_point (sqlite3_stmt *row, gpointer user_data)
{
  EmberIndex *index = ((Loader *) user_data)->index;
  guint32 counter = column_id (row, 0);
  EmberPoint point = { sqlite3_column_int64 (row, 1), sqlite3_column_double (row, 2) };

  if (counter == 0 || counter >= index->counters->len)
    return FALSE;
  g_array_append_val (ember_index_counter (index, counter)->points, point);
  return TRUE;
}

static gboolean
load_metric (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  gpointer id = GUINT_TO_POINTER (column_id (row, 0));
  guint32 unit = column_id (row, 2);
  guint32 count = column_id (row, 3);
  EmberSeries *series;

  if (unit >= EMBER_N_UNITS || count == 0 || count > SAMPLE_LIMIT)
    return FALSE;
  series = ember_series_new (column_text (loader, row, 1), unit, count);
  g_ptr_array_add (loader->index->series, series);
  g_hash_table_insert (loader->series_by_id, id, series);
  g_hash_table_insert (loader->capacity_by_id, id, GUINT_TO_POINTER (count));
  return TRUE;
}

static gboolean
load_samples (sqlite3_stmt *row, gpointer user_data)
{
  Loader *loader = user_data;
  const EmberIndex *index = loader->index;
  gpointer id = GUINT_TO_POINTER (column_id (row, 0));
  EmberSeries *series = g_hash_table_lookup (loader->series_by_id, id);
  gsize capacity = GPOINTER_TO_UINT (g_hash_table_lookup (loader->capacity_by_id, id));
  g_autoptr (GBytes) data = column_chunk (row, 1);
  EmberSample sample = { 0 };

  if (series == NULL || data == NULL)
    return FALSE;
  for (EmberReader chunk = ember_reader_of_bytes (data); chunk.remaining > 0;)
    {
      if (!ember_chunk_read_sample (&chunk, &sample) || series->length == capacity || sample.weight < 0 ||
          sample.weight > G_MAXINT64 - series->sum || sample.stack >= index->stacks->len ||
          sample.thread >= index->threads->len || sample.object_type >= index->object_types->len)
        return FALSE;
      ember_series_append (series, &sample);
    }
  return TRUE;
}

static gboolean
load_span_chunk_id (sqlite3_stmt *row, gpointer user_data)
{
  gint64 id = sqlite3_column_int64 (row, 0);

  g_array_append_val (((Loader *) user_data)->span_chunk_ids, id);
  return TRUE;
}

static gboolean
add_spans (const EmberIndex *index, GBytes *packed)
{
  g_autoptr (GBytes) data = ember_chunk_unpack (g_bytes_get_data (packed, NULL), g_bytes_get_size (packed));
  EmberSpan span = { 0 };

  if (data == NULL)
    return FALSE;
  for (EmberReader chunk = ember_reader_of_bytes (data); chunk.remaining > 0;)
    {
      if (!ember_chunk_read_span (&chunk, &span) || span.kind >= EMBER_N_SPAN_KINDS ||
          span.stack >= index->stacks->len || span.thread >= index->threads->len ||
          MAX (span.name, MAX (span.group, span.fields)) >= index->strings->len)
        return FALSE;
      g_array_append_val (index->spans[span.kind], span);
    }
  return TRUE;
}

/* On a thread of its own, while the samples load. Returns: NULL if they are damaged. */
static gpointer
unpack_spans (gpointer user_data)
{
  Loader *loader = user_data;

  for (guint i = 0; i < loader->span_chunk_ids->len; i++)
    {
      g_autoptr (GBytes) packed =
          ember_database_get_blob (loader->index->database, "SELECT data FROM span_chunk WHERE id = ?",
                                   g_array_index (loader->span_chunk_ids, gint64, i));

      if (packed == NULL || !add_spans (loader->index, packed))
        return NULL;
    }
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    ember_spans_sort (loader->index->spans[kind]);
  return loader;
}

static gboolean
load_event_chunk_end (sqlite3_stmt *row, gpointer user_data)
{
  gint64 time = sqlite3_column_int64 (row, 0);

  g_array_append_val (((Loader *) user_data)->index->event_chunk_ends, time);
  return TRUE;
}

/* In an order that lets each row be checked against the tables that it refers to. */
static const struct
{
  EmberRowFunc load;
  const char *sql;
} steps[] = {
  { check_version, "PRAGMA user_version" },
  { load_fact, "SELECT * FROM fact" },
  { load_string, "SELECT * FROM string ORDER BY id" },
  { load_function, "SELECT * FROM function ORDER BY id" },
  { load_stack, "SELECT s.id, parent, function FROM stack s JOIN frame f ON f.id = frame ORDER BY s.id" },
  { load_thread, "SELECT * FROM thread ORDER BY id" },
  { load_object_type, "SELECT * FROM object_type ORDER BY id" },
  { load_event_type, "SELECT * FROM event_type ORDER BY id" },
  { load_counter, "SELECT * FROM counter ORDER BY id" },
  { load_point, "SELECT * FROM counter_point ORDER BY rowid" },
  { load_metric, "SELECT *, (SELECT sum (count) FROM sample_chunk WHERE metric = m.id) FROM metric m" },
  { load_span_chunk_id, "SELECT id FROM span_chunk ORDER BY id" },
  { load_event_chunk_end, "SELECT last_time FROM event_chunk ORDER BY id" },
};

static GArray *
table_new (gconstpointer blank, guint element_size)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, element_size), blank, 1);
}

static void
counter_clear (gpointer counter)
{
  g_clear_pointer (&((EmberCounter *) counter)->points, g_array_unref);
}

static EmberIndex *
index_new (EmberDatabase *database)
{
  EmberIndex *self = g_new0 (EmberIndex, 1);

  self->database = database;
  self->facts = (EmberFacts){ "", "", "", "", "", "", "", "" };
  self->texts = g_string_chunk_new (1 << 16);
  self->strings = g_ptr_array_new ();
  g_ptr_array_add (self->strings, "");
  self->functions =
      table_new (&(EmberFunction){ "", "", "", "", "", "", "", EMBER_OWNER_NATIVE }, sizeof (EmberFunction));
  self->stacks = table_new (&(EmberStackNode){ 0 }, sizeof (EmberStackNode));
  self->threads = table_new (&(EmberThread){ .name = "" }, sizeof (EmberThread));
  self->object_types = table_new (&(EmberObjectType){ "", "" }, sizeof (EmberObjectType));
  self->event_types = table_new (&(EmberEventType){ "", "", "" }, sizeof (EmberEventType));
  self->counters = table_new (&(EmberCounter){ "", "", "", "" }, sizeof (EmberCounter));
  g_array_set_clear_func (self->counters, counter_clear);
  self->series = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_series_free);
  self->event_chunk_ends = g_array_new (FALSE, FALSE, sizeof (gint64));
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    self->spans[kind] = g_array_new (FALSE, FALSE, sizeof (EmberSpan));
  return self;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const EmberSpan *first = a;
  const EmberSpan *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

void
ember_spans_sort (GArray *spans)
{
  const EmberSpan *span = (const EmberSpan *) spans->data;

  /* The numerous kinds are instants, which come sorted, and sorting would copy them all. */
  for (guint i = 1; i < spans->len; i++)
    if (span[i].start < span[i - 1].start)
      {
        g_array_sort (spans, compare_starts);
        return;
      }
}

EmberIndex *
ember_index_load (EmberDatabase *database, GError **error)
{
  g_autoptr (EmberIndex) self = index_new (database);
  g_autoptr (GHashTable) series_by_id = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) capacity_by_id = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) span_chunk_ids = g_array_new (FALSE, FALSE, sizeof (gint64));
  Loader loader = { self, series_by_id, capacity_by_id, span_chunk_ids };
  GThread *span_thread;

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    ember_database_each_row (database, steps[i].sql, steps[i].load, &loader);
  span_thread = g_thread_new ("spans", unpack_spans, &loader);
  ember_database_each_row (
      database, "SELECT metric, data FROM sample_chunk WHERE metric IN (SELECT id FROM metric) ORDER BY id",
      load_samples, &loader);
  if (g_thread_join (span_thread) == NULL)
    ember_database_mark_damaged (database);
  self->native = ember_native_code_load (database, self->stacks->len, self->strings->len);
  self->heaps = ember_heap_snapshots_load (database, self->texts);
  return ember_database_check (database, error) ? g_steal_pointer (&self) : NULL;
}

void
ember_index_free (EmberIndex *self)
{
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    g_array_unref (self->spans[kind]);
  g_clear_pointer (&self->native, ember_native_code_free);
  g_ptr_array_unref (self->strings);
  g_array_unref (self->functions);
  g_array_unref (self->stacks);
  g_array_unref (self->threads);
  g_array_unref (self->object_types);
  g_array_unref (self->event_types);
  g_array_unref (self->counters);
  g_ptr_array_unref (self->series);
  g_ptr_array_unref (self->heaps);
  g_array_unref (self->event_chunk_ends);
  g_string_chunk_free (self->texts);
  ember_database_close (self->database);
  g_free (self);
}
