#include "ember-viewpoint.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-query-terms.h"
#include "ember-vocabulary.h"

static const char *const frame_choices[EMBER_N_FRAME_CHOICES] = { "all", "mine", "folded" };

static void
store_text (GVariantDict *stored, const char *key, const char *text)
{
  if (text != NULL && text[0] != '\0')
    g_variant_dict_insert (stored, key, "s", text);
}

static void
store_flag (GVariantDict *stored, const char *key, gboolean is_set)
{
  if (is_set)
    g_variant_dict_insert (stored, key, "b", TRUE);
}

static const EmberSymbol *
get_symbol (const EmberSymbolTable *symbols, guint32 id)
{
  return ember_symbol_table_get (symbols, id < symbols->symbols->len ? id : 0);
}

static void
store_path (GVariantDict *stored, const char *key, const GArray *path, const EmberSymbolTable *symbols)
{
  g_auto (GVariantBuilder) names = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  if (path == NULL || path->len == 0)
    return;
  for (guint i = 0; i < path->len; i++)
    g_variant_builder_add (&names, "s", get_symbol (symbols, g_array_index (path, guint32, i))->name);
  g_variant_dict_insert_value (stored, key, g_variant_builder_end (&names));
}

static void
store_query (GVariantDict *stored, const EmberQuery *query, const EmberIndex *index)
{
  g_autofree char *filter = ember_filter_dup_text (query->filter, FALSE);
  g_auto (GVariantBuilder) threads = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(xs)"));

  store_text (stored, "filter", filter);
  store_text (stored, "object-type", ember_index_object_type (index, query->object_type)->name);
  store_text (stored, "frames", frame_choices[query->shape.frames]);
  store_flag (stored, "raw", query->shape.is_raw);
  store_flag (stored, "collapse-recursion", query->shape.collapses_recursion);
  if (!ember_range_is_whole (query->range))
    g_variant_dict_insert (stored, "range", "(xx)", query->range.from, query->range.to);
  if (query->threads == NULL)
    return;
  for (guint32 id = 1; id < index->threads->len; id++)
    if (ember_query_has_thread (query, id))
      g_variant_builder_add (&threads, "(xs)", ember_index_thread (index, id)->system_id,
                             ember_index_thread (index, id)->name);
  g_variant_dict_insert_value (stored, "threads", g_variant_builder_end (&threads));
}

GVariant *
ember_viewpoint_store (const EmberViewpoint *self, const EmberTrace *trace, const EmberSymbolTable *symbols)
{
  g_auto (GVariantDict) stored = G_VARIANT_DICT_INIT (NULL);
  const EmberSpan *span = self->span;

  store_text (&stored, "metric", ember_trace_get_metric_name (trace, &self->query));
  store_query (&stored, &self->query, trace->index);
  store_text (&stored, "page", self->page);
  store_flag (&stored, "inverted", self->is_inverted);
  store_path (&stored, "zoom", self->zoom, symbols);
  store_text (&stored, "method", get_symbol (symbols, self->symbol)->name);
  store_text (&stored, "method-label", get_symbol (symbols, self->symbol)->label);
  store_path (&stored, "path", self->path, symbols);
  store_text (&stored, "heap-type", self->heap_type);
  store_text (&stored, "heap-node", self->heap_node);
  if (span != NULL)
    g_variant_dict_insert (&stored, "span", "(sxxx)", ember_span_kinds[span->kind].id, span->start,
                           span->duration, ember_index_thread (trace->index, span->thread)->system_id);
  if (self->event.type != NULL)
    g_variant_dict_insert (&stored, "event", "(sxx)", self->event.type->name, self->event.time,
                           ember_index_thread (trace->index, self->event.thread)->system_id);
  return g_variant_dict_end (&stored);
}

/* Returns: (transfer none) (nullable) */
static const char *
look_up_text (GVariant *stored, const char *key)
{
  const char *text = NULL;

  g_variant_lookup (stored, key, "&s", &text);
  return text;
}

static gboolean
look_up_flag (GVariant *stored, const char *key)
{
  gboolean is_set = FALSE;

  g_variant_lookup (stored, key, "b", &is_set);
  return is_set;
}

static EmberRange
look_up_range (GVariant *stored)
{
  EmberRange range = EMBER_WHOLE_RANGE;

  g_variant_lookup (stored, "range", "(xx)", &range.from, &range.to);
  range.from = CLAMP (range.from, EMBER_OPEN_START, EMBER_OPEN_END);
  range.to = CLAMP (range.to, range.from, EMBER_OPEN_END);
  return range;
}

/* Only threads without an id go by their names, which a later release may choose differently. */
static void
restore_threads (EmberQuery *query, GVariant *stored, const EmberIndex *index)
{
  g_autoptr (GVariantIter) threads = NULL;
  gint64 system_id;
  const char *name;

  if (!g_variant_lookup (stored, "threads", "a(xs)", &threads))
    return;
  while (g_variant_iter_next (threads, "(x&s)", &system_id, &name))
    for (guint32 id = 1; id < index->threads->len; id++)
      if (ember_index_thread (index, id)->system_id == system_id &&
          (system_id != 0 || g_str_equal (ember_index_thread (index, id)->name, name)))
        ember_query_choose_thread (query, index->threads->len, id, TRUE);
}

static void
restore_query (EmberQuery *query, GVariant *stored, const EmberTrace *trace)
{
  const char *metric = look_up_text (stored, "metric");
  const char *filter = look_up_text (stored, "filter");
  const char *object_type = look_up_text (stored, "object-type");

  if (metric != NULL && ember_trace_find_metric (trace, metric) != NULL &&
      !g_str_equal (metric, ember_trace_get_metric_name (trace, query)))
    query->metric = g_intern_string (metric);
  if (!trace->index->facts.is_untimed)
    query->range = look_up_range (stored);
  restore_threads (query, stored, trace->index);
  for (guint32 id = 1; object_type != NULL && id < trace->index->object_types->len; id++)
    if (g_str_equal (ember_index_object_type (trace->index, id)->name, object_type))
      query->object_type = id;
  for (guint i = 0; i < EMBER_N_FRAME_CHOICES; i++)
    if (g_strcmp0 (look_up_text (stored, "frames"), frame_choices[i]) == 0)
      query->shape.frames = i;
  query->shape.is_raw = look_up_flag (stored, "raw");
  query->shape.collapses_recursion = look_up_flag (stored, "collapse-recursion");
  if (filter != NULL)
    ember_query_add_terms (query, trace, filter, NULL);
}

/* Returns: (transfer full) (nullable) */
static GArray *
restore_path (GVariant *stored, const char *key, GHashTable *symbol_ids)
{
  g_autofree const char **names = NULL;
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (!g_variant_lookup (stored, key, "^a&s", &names))
    return NULL;
  for (const char **name = names; *name != NULL; name++)
    {
      guint32 symbol = GPOINTER_TO_UINT (g_hash_table_lookup (symbol_ids, *name));

      if (symbol == 0)
        return NULL;
      g_array_append_val (path, symbol);
    }
  return g_steal_pointer (&path);
}

static void
restore_methods (EmberViewpoint *self, GVariant *stored, EmberTrace *trace)
{
  const char *method = look_up_text (stored, "method");
  const EmberSymbolTable *symbols = ember_trace_get_tree (trace, self->query.shape)->symbols;
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 id = symbols->symbols->len - 1; id > 0; id--)
    g_hash_table_insert (ids, (gpointer) get_symbol (symbols, id)->name, GUINT_TO_POINTER (id));
  self->zoom = restore_path (stored, "zoom", ids);
  self->symbol = method != NULL ? GPOINTER_TO_UINT (g_hash_table_lookup (ids, method)) : 0;
  self->path = self->symbol != 0 ? restore_path (stored, "path", ids) : NULL;
}

const EmberSpan *
ember_viewpoint_find_span (GVariant *stored, const EmberTrace *trace)
{
  const EmberSpan *found = NULL;
  const char *kind_id;
  gint64 start;
  gint64 duration;
  gint64 thread;

  if (!g_variant_lookup (stored, "span", "(&sxxx)", &kind_id, &start, &duration, &thread))
    return NULL;
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    {
      const GArray *all = trace->spans[kind];
      const EmberSpan *spans = (const EmberSpan *) all->data;

      if (!g_str_equal (ember_span_kinds[kind].id, kind_id))
        continue;
      for (gsize i = ember_find_time (spans, all->len, sizeof *spans, start);
           i < all->len && spans[i].start == start; i++)
        if (ember_index_thread (trace->index, spans[i].thread)->system_id == thread &&
            (found == NULL || (found->duration != duration && spans[i].duration == duration)))
          found = &spans[i];
    }
  return found;
}

typedef struct
{
  const EmberIndex *index;
  const char *name;
  gint64 thread;
  EmberRawEvent *found;
} EventSearch;

static gboolean
take_if_wanted (EmberRawEvent *event, gpointer user_data)
{
  EventSearch *search = user_data;

  if (!g_str_equal (event->type->name, search->name) ||
      ember_index_thread (search->index, event->thread)->system_id != search->thread)
    return TRUE;
  *search->found = *event;
  event->fields = NULL;
  return FALSE;
}

static void
restore_event (EmberViewpoint *self, GVariant *stored, const EmberTrace *trace)
{
  EventSearch search = { trace->index, .found = &self->event };
  gint64 time;

  if (g_variant_lookup (stored, "event", "(&sxx)", &search.name, &time, &search.thread) &&
      time < EMBER_OPEN_END)
    ember_raw_events_each (trace, &(EmberQuery){ .range = { time, time + 1 } }, (EmberEventSearch){ 0 },
                           take_if_wanted, &search, NULL, NULL);
}

EmberViewpoint *
ember_viewpoint_restore (GVariant *stored, EmberTrace *trace)
{
  EmberViewpoint *self = g_new0 (EmberViewpoint, 1);

  self->query = EMBER_QUERY_INIT;
  restore_query (&self->query, stored, trace);
  self->page = g_strdup (look_up_text (stored, "page"));
  self->is_inverted = look_up_flag (stored, "inverted");
  restore_methods (self, stored, trace);
  self->span = self->symbol == 0 ? ember_viewpoint_find_span (stored, trace) : NULL;
  if (self->symbol == 0 && self->span == NULL)
    restore_event (self, stored, trace);
  self->heap_type = g_strdup (look_up_text (stored, "heap-type"));
  self->heap_node = g_strdup (look_up_text (stored, "heap-node"));
  return self;
}

void
ember_viewpoint_free (EmberViewpoint *self)
{
  ember_query_clear (&self->query);
  g_clear_pointer (&self->zoom, g_array_unref);
  g_clear_pointer (&self->path, g_array_unref);
  g_free (self->event.fields);
  g_free (self->page);
  g_free (self->heap_type);
  g_free (self->heap_node);
  g_free (self);
}

static char *
describe_occurrence (const char *name, gint64 time)
{
  g_autofree char *when = ember_format_time (CLAMP (time, 0, EMBER_TIME_LIMIT), EMBER_MILLISECOND);

  /* Translators: an event, and a time such as "1.204 s". */
  return g_strdup_printf (_ ("%s at %s"), name, when);
}

char *
ember_viewpoint_dup_subject (GVariant *stored, const EmberTrace *trace)
{
  static const char *const named_by[] = { "heap-node", "heap-type", "method-label", "method" };
  const EmberSpan *span = ember_viewpoint_find_span (stored, trace);
  const char *name;
  gint64 time;

  for (gsize i = 0; i < G_N_ELEMENTS (named_by); i++)
    if ((name = look_up_text (stored, named_by[i])) != NULL)
      return g_strdup (name);
  if (span != NULL)
    return describe_occurrence (ember_trace_get_string (trace, span->name), span->start);
  if (g_variant_lookup (stored, "event", "(&sxx)", &name, &time, NULL))
    return describe_occurrence (name, time);
  if (!ember_range_is_whole (look_up_range (stored)))
    return ember_format_range (ember_trace_clamp (trace, look_up_range (stored)));
  return g_strdup (_ ("The whole trace"));
}
