#include "ember-index-writer.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-chunk-store.h"
#include "ember-error.h"
#include "ember-id-map.h"
#include "ember-schema.h"
#include "heap/ember-heap-store.h"

/* A thread with 8 MB of stack overflows it at about a quarter of a million frames. */
#define DEPTH_LIMIT 500000

typedef struct
{
  guint64 address;
  guint32 function;
} Frame;

typedef struct
{
  guint32 parent;
  guint32 frame;
} Stack;

typedef struct
{
  const char *name;
  EmberUnit unit;
  gboolean has_samples;
  EmberChunk samples;
} Metric;

struct _EmberIndexWriter
{
  EmberDatabase *database;
  EmberFacts facts;
  GStringChunk *texts;
  GHashTable *string_ids;
  GHashTable *counter_ids;
  EmberIdMap thread_ids;
  EmberIdMap stack_ids;
  guint32 n_functions;
  guint32 n_object_types;

  /* Indexed by id, so the first element of each is unused. */
  GArray *threads;
  GArray *frames;
  GArray *stacks;
  GArray *metrics;
  GArray *event_types;

  EmberChunkStore *store;
  EmberChunk spans;
  EmberChunk events;
  EmberChunk payloads;
};

static GArray *
table_new (guint element_size)
{
  return g_array_set_size (g_array_new (FALSE, TRUE, element_size), 1);
}

static guint32
table_append (GArray *table, gconstpointer element)
{
  return g_array_append_vals (table, element, 1)->len - 1;
}

static void
metric_clear (gpointer metric)
{
  ember_chunk_clear (&((Metric *) metric)->samples);
}

EmberIndexWriter *
ember_index_writer_new (EmberDatabase *database)
{
  EmberIndexWriter *self = g_new0 (EmberIndexWriter, 1);

  self->database = database;
  self->store = ember_chunk_store_new (database);
  self->texts = g_string_chunk_new (1 << 16);
  self->string_ids = g_hash_table_new (g_str_hash, g_str_equal);
  self->counter_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->threads = table_new (sizeof (EmberThread));
  self->frames = table_new (sizeof (Frame));
  self->stacks = table_new (sizeof (Stack));
  self->metrics = table_new (sizeof (Metric));
  self->event_types = table_new (sizeof (EmberEventType));
  g_array_set_clear_func (self->metrics, metric_clear);

  ember_database_execute (database, "BEGIN");
  ember_database_execute (database, ember_schema_tables);
  ember_database_execute (database, ember_heap_tables);
  return self;
}

EmberDatabase *
ember_index_writer_get_database (EmberIndexWriter *self)
{
  return self->database;
}

EmberFacts *
ember_index_writer_get_facts (EmberIndexWriter *self)
{
  return &self->facts;
}

const char *
ember_index_writer_keep (EmberIndexWriter *self, const char *text)
{
  return g_string_chunk_insert (self->texts, text);
}

guint32
ember_index_writer_intern_string (EmberIndexWriter *self, const char *text)
{
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (self->string_ids, text));

  if (id == 0 && text[0] != '\0')
    {
      id = g_hash_table_size (self->string_ids) + 1;
      g_hash_table_insert (self->string_ids, g_string_chunk_insert (self->texts, text),
                           GUINT_TO_POINTER (id));
      ember_database_run (self->database, "INSERT INTO string VALUES (?, CAST (? AS BLOB))", "us", id, text);
    }
  return id;
}

guint32
ember_index_writer_intern_thread (EmberIndexWriter *self, gint64 system_id)
{
  guint32 *id = ember_id_map_slot (&self->thread_ids, system_id);

  if (*id == 0)
    *id = table_append (self->threads, &(EmberThread){ .system_id = system_id });
  return *id;
}

guint32
ember_index_writer_add_thread (EmberIndexWriter *self, gint64 system_id)
{
  return table_append (self->threads, &(EmberThread){ .system_id = system_id });
}

void
ember_index_writer_name_thread (EmberIndexWriter *self, guint32 thread, const char *name, gboolean is_main)
{
  EmberThread *row = &g_array_index (self->threads, EmberThread, thread);

  row->name = ember_index_writer_keep (self, name);
  row->is_main = is_main;
}

guint32
ember_index_writer_add_frame (EmberIndexWriter *self, guint64 address)
{
  return table_append (self->frames, &(Frame){ .address = address });
}

guint32
ember_index_writer_add_function (EmberIndexWriter *self, const EmberFunction *function)
{
  ember_database_run (self->database, "INSERT INTO function VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      "usssssssuu", ++self->n_functions, function->name, function->signature,
                      function->module, function->name_space, function->type, function->label,
                      function->short_label, function->owner, function->role);
  return self->n_functions;
}

void
ember_index_writer_name_frame (EmberIndexWriter *self, guint32 frame, guint32 function)
{
  g_array_index (self->frames, Frame, frame).function = function;
}

guint32
ember_index_writer_intern_stack (EmberIndexWriter *self, guint32 parent, guint32 frame)
{
  guint32 *id = ember_id_map_slot (&self->stack_ids, ember_id_pair (parent, frame));

  if (*id == 0)
    *id = table_append (self->stacks, &(Stack){ parent, frame });
  return *id;
}

guint32
ember_index_writer_split_stack (const EmberIndexWriter *self, guint32 stack, guint32 *parent)
{
  const Stack *row = &g_array_index (self->stacks, Stack, stack);

  *parent = row->parent;
  return row->frame;
}

guint32
ember_index_writer_add_object_type (EmberIndexWriter *self, const EmberObjectType *type)
{
  ember_database_run (self->database, "INSERT INTO object_type VALUES (?, ?, ?, ?)", "ussu",
                      ++self->n_object_types, type->name, type->label, type->trait);
  return self->n_object_types;
}

guint32
ember_index_writer_add_metric (EmberIndexWriter *self, const char *name, EmberUnit unit)
{
  return table_append (self->metrics,
                       &(Metric){ .name = ember_index_writer_keep (self, name), .unit = unit });
}

void
ember_index_writer_add_sample (EmberIndexWriter *self, guint32 metric, const EmberSample *sample)
{
  Metric *row = &g_array_index (self->metrics, Metric, metric);

  row->has_samples = TRUE;
  ember_chunk_add_sample (&row->samples, sample);
  if (ember_chunk_is_full (&row->samples))
    ember_chunk_store_add_samples (self->store, metric, &row->samples);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const EmberSample *) a)->time;
  gint64 second = ((const EmberSample *) b)->time;

  return (first > second) - (first < second);
}

void
ember_samples_sort (GArray *samples)
{
  g_array_sort (samples, compare_times);
}

void
ember_index_writer_add_span (EmberIndexWriter *self, const EmberSpan *span)
{
  ember_index_writer_mark_recorded (self, span->kind);
  if (span->flags & EMBER_SPAN_GUESSED)
    self->facts.flaws[EMBER_FLAW_GUESSED_SPANS]++;
  ember_chunk_add_span (&self->spans, span);
  if (ember_chunk_is_full (&self->spans))
    ember_chunk_store_add_spans (self->store, &self->spans);
}

void
ember_index_writer_mark_recorded (EmberIndexWriter *self, EmberSpanKind kind)
{
  self->facts.recorded_spans |= 1 << kind;
}

guint32
ember_index_writer_intern_counter (EmberIndexWriter *self, const EmberCounter *counter)
{
  g_autofree char *key = g_strconcat (counter->source, "/", counter->name, NULL);
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (self->counter_ids, key));

  if (id == 0)
    {
      id = g_hash_table_size (self->counter_ids) + 1;
      g_hash_table_insert (self->counter_ids, g_steal_pointer (&key), GUINT_TO_POINTER (id));
      ember_database_run (self->database, "INSERT INTO counter VALUES (?, ?, ?, ?, ?, ?)", "ussssu", id,
                          counter->name, counter->label, counter->unit, counter->source, counter->kind);
    }
  return id;
}

void
ember_index_writer_add_point (EmberIndexWriter *self, guint32 counter, gint64 time, double value)
{
  if (isfinite (value))
    ember_database_run (self->database, "INSERT INTO counter_point VALUES (?, ?, ?)", "uxd", counter, time,
                        value);
}

guint32
ember_index_writer_add_event_type (EmberIndexWriter *self,
                                   const char *provider,
                                   const char *name,
                                   const char *layout)
{
  EmberEventType type = {
    .provider = ember_index_writer_keep (self, provider),
    .name = ember_index_writer_keep (self, name),
    .layout = ember_index_writer_keep (self, layout),
  };

  return table_append (self->event_types, &type);
}

void
ember_index_writer_add_event (EmberIndexWriter *self, const EmberEvent *event)
{
  g_array_index (self->event_types, EmberEventType, event->type).count++;
  ember_chunk_add_event (&self->events, &self->payloads, event);
  if (ember_chunk_is_full (&self->events) || ember_chunk_is_full (&self->payloads))
    ember_chunk_store_add_events (self->store, &self->events, &self->payloads);
}

static void
store_metrics (EmberIndexWriter *self)
{
  for (guint32 id = 1; id < self->metrics->len; id++)
    {
      Metric *metric = &g_array_index (self->metrics, Metric, id);

      if (!metric->has_samples)
        continue;
      ember_chunk_store_add_samples (self->store, id, &metric->samples);
      ember_database_run (self->database,
                          "INSERT INTO metric SELECT ?1, ?2, ?3 WHERE ?2 NOT IN (SELECT name FROM metric)",
                          "usu", id, metric->name, metric->unit);
    }
}

static void
store_stacks (EmberIndexWriter *self)
{
  for (guint32 id = 1; id < self->frames->len; id++)
    {
      const Frame *frame = &g_array_index (self->frames, Frame, id);

      ember_database_run (self->database, "INSERT INTO frame VALUES (?, ?, ?)", "uux", id, frame->function,
                          (gint64) frame->address);
    }
  for (guint32 id = 1; id < self->stacks->len; id++)
    {
      const Stack *stack = &g_array_index (self->stacks, Stack, id);

      ember_database_run (self->database, "INSERT INTO stack VALUES (?, ?, ?)", "uuu", id, stack->parent,
                          stack->frame);
    }
}

static void
store_threads (EmberIndexWriter *self)
{
  for (guint32 id = 1; id < self->threads->len; id++)
    {
      const EmberThread *thread = &g_array_index (self->threads, EmberThread, id);

      ember_database_run (self->database, "INSERT INTO thread VALUES (?, ?, ?, ?)", "uxsu", id,
                          thread->system_id, thread->name, thread->is_main);
    }
}

static void
store_event_types (EmberIndexWriter *self)
{
  for (guint32 id = 1; id < self->event_types->len; id++)
    {
      const EmberEventType *type = &g_array_index (self->event_types, EmberEventType, id);

      ember_database_run (self->database, "INSERT INTO event_type VALUES (?, ?, ?, ?, ?)", "usssx", id,
                          type->provider, type->name, type->layout, type->count);
    }
}

static void
store_facts (EmberIndexWriter *self)
{
  static const char sql[] = "INSERT INTO fact VALUES (?, ?)";

  for (const EmberFactColumn *column = ember_fact_columns; column->key != NULL; column++)
    {
      if (column->is_text)
        ember_database_run (self->database, sql, "ss", column->key,
                            G_STRUCT_MEMBER (const char *, &self->facts, column->offset));
      else
        ember_database_run (self->database, sql, "sx", column->key,
                            G_STRUCT_MEMBER (gint64, &self->facts, column->offset));
    }
}

gboolean
ember_index_writer_check (const EmberIndexWriter *self, GError **error)
{
  return ember_database_check (self->database, error);
}

static gboolean
check_depth (const EmberIndexWriter *self, GError **error)
{
  g_autofree guint32 *depths = g_new0 (guint32, self->stacks->len);

  for (guint32 id = 1; id < self->stacks->len; id++)
    {
      depths[id] = depths[g_array_index (self->stacks, Stack, id).parent] + 1;
      if (depths[id] > DEPTH_LIMIT)
        {
          g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                               _ ("A stack is more than 500,000 frames deep"));
          return FALSE;
        }
    }
  return TRUE;
}

gboolean
ember_index_writer_finish (EmberIndexWriter *self, GError **error)
{
  if (!check_depth (self, error))
    return FALSE;
  if (self->events.count > 0)
    ember_chunk_store_add_events (self->store, &self->events, &self->payloads);
  ember_chunk_store_add_spans (self->store, &self->spans);
  store_metrics (self);
  store_stacks (self);
  store_threads (self);
  store_event_types (self);
  store_facts (self);
  g_clear_pointer (&self->store, ember_chunk_store_free);
  ember_database_execute (self->database,
                          "PRAGMA user_version = " G_STRINGIFY (EMBER_SCHEMA_VERSION) "; COMMIT");
  return ember_database_check (self->database, error);
}

void
ember_index_writer_free (EmberIndexWriter *self)
{
  g_clear_pointer (&self->store, ember_chunk_store_free);
  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->string_ids);
  g_hash_table_unref (self->counter_ids);
  ember_id_map_clear (&self->thread_ids);
  ember_id_map_clear (&self->stack_ids);
  g_array_unref (self->threads);
  g_array_unref (self->frames);
  g_array_unref (self->stacks);
  g_array_unref (self->metrics);
  g_array_unref (self->event_types);
  ember_chunk_clear (&self->spans);
  ember_chunk_clear (&self->events);
  ember_chunk_clear (&self->payloads);
  g_free (self);
}
