#include "ember-heap-series.h"

EmberHeapSide
ember_heap_side_new (EmberTrace *trace, int position)
{
  int length = trace != NULL ? (int) trace->index->heaps->len : 0;

  if (position < -length || position >= length)
    return (EmberHeapSide){ 0 };
  return (EmberHeapSide){ ember_trace_ref (trace),
                          g_ptr_array_index (trace->index->heaps, (position + length) % length) };
}

EmberHeapSide
ember_heap_side_copy (const EmberHeapSide *self)
{
  return (EmberHeapSide){ self->trace != NULL ? ember_trace_ref (self->trace) : NULL, self->snapshot,
                          self->heap != NULL ? ember_heap_ref (self->heap) : NULL };
}

void
ember_heap_side_clear (EmberHeapSide *self)
{
  g_clear_pointer (&self->heap, ember_heap_unref);
  g_clear_pointer (&self->trace, ember_trace_unref);
  self->snapshot = NULL;
}

gboolean
ember_heap_side_analyse (EmberHeapSide *self, GCancellable *cancellable, GError **error)
{
  if (self->snapshot != NULL && self->heap == NULL)
    self->heap = ember_heap_cache_get (self->trace->heaps, self->snapshot, cancellable, error);
  return self->snapshot == NULL || self->heap != NULL;
}

GArray *
ember_heap_series_new (void)
{
  GArray *series = g_array_new (FALSE, FALSE, sizeof (EmberHeapSide));

  g_array_set_clear_func (series, (GDestroyNotify) ember_heap_side_clear);
  return series;
}

void
ember_heap_series_add (GArray *series, EmberTrace *trace)
{
  for (guint i = 0; i < trace->index->heaps->len; i++)
    {
      EmberHeapSide side = ember_heap_side_new (trace, (int) i);

      g_array_append_val (series, side);
    }
}

GHashTable *
ember_heap_series_find_growing (const GArray *series)
{
  GHashTable *growing = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < series->len; i++)
    {
      const EmberHeapSnapshot *snapshot = g_array_index (series, EmberHeapSide, i).snapshot;
      g_autoptr (GHashTable) before = growing;

      growing = g_hash_table_new (g_str_hash, g_str_equal);
      for (guint32 id = 1; id < snapshot->types->len; id++)
        {
          const EmberHeapType *type = ember_heap_snapshot_type (snapshot, id);
          const EmberHeapType *earlier = g_hash_table_lookup (before, type->symbol.name);

          /* What the first snapshot lacks has risen from nothing in the second. */
          if (type->count > 0 && (earlier != NULL ? type->bytes > earlier->bytes : i <= 1))
            g_hash_table_insert (growing, (gpointer) type->symbol.name, (gpointer) type);
        }
    }
  return growing;
}

guint32
ember_heap_snapshot_find_type (const EmberHeapSnapshot *snapshot, const char *name)
{
  guint32 best = 0;

  for (guint32 id = 1; id < snapshot->types->len; id++)
    {
      const EmberHeapType *type = ember_heap_snapshot_type (snapshot, id);

      if (type->count > 0 && g_str_equal (type->symbol.name, name))
        return id;
      if (g_str_equal (type->symbol.label, name) &&
          type->bytes > ember_heap_snapshot_type (snapshot, best)->bytes)
        best = id;
    }
  return best;
}

guint32
ember_heap_type_find_allocated (const EmberHeapType *type, const EmberTrace *trace)
{
  for (guint32 id = 1;
       ember_trace_find_metric (trace, "alloc") != NULL && id < trace->index->object_types->len; id++)
    if (g_str_equal (ember_index_object_type (trace->index, id)->name, type->symbol.signature))
      return id;
  return 0;
}

gboolean
ember_trace_is_about_heap (const EmberTrace *trace)
{
  return trace->index->heaps->len > 0 && trace->thread_samples == NULL;
}
