#include "sql/views-context.h"

const EmberSqlView *const ember_views[] = {
  &views_samples,    &views_stacks,       &views_frames,          &views_methods,
  &views_threads,    &views_spans,        &views_counters,        &views_events,
  &views_heap_types, &views_heap_objects, &views_heap_references, NULL,
};

EmberSqlValue
views_keep_text (ViewsContext *self, char *text)
{
  g_free (self->text);
  self->text = text;
  return ember_sql_text (text);
}

static void
context_free (gpointer data)
{
  ViewsContext *self = data;
  GArray *arrays[] = { self->methods,      self->first_frames, self->path,
                       self->first_points, self->events,       self->heaps,
                       self->heap_types,   self->heap_objects, self->heap_references };

  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_clear_pointer (&arrays[i], g_array_unref);
  g_clear_pointer (&self->spans, g_ptr_array_unref);
  g_clear_pointer (&self->payloads, g_ptr_array_unref);
  g_free (self->text);
  ember_query_clear (&self->query);
  ember_trace_unref (self->trace);
  g_free (self);
}

EmberStatement *
ember_trace_prepare_sql (EmberTrace *trace,
                         const EmberQuery *query,
                         const char *sql,
                         GCancellable *cancellable,
                         GError **error)
{
  ViewsContext *context = g_new (ViewsContext, 1);

  *context = (ViewsContext){ ember_trace_ref (trace), trace->index, ember_query_copy (query),
                             ember_trace_get_tree (trace, (EmberShape){ .is_raw = query->shape.is_raw }),
                             cancellable };
  context->query.metric = ember_trace_get_metric_name (trace, query);
  return ember_statement_new (sql, ember_views, context, context_free, cancellable, error);
}
