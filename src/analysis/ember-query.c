#include "ember-query.h"

#include <string.h>

#include "ember-filter.h"

gboolean
ember_shape_equal (EmberShape a, EmberShape b)
{
  return a.grouping == b.grouping && a.frames == b.frames && !a.is_raw == !b.is_raw &&
         !a.collapses_recursion == !b.collapses_recursion;
}

EmberQuery
ember_query_copy (const EmberQuery *self)
{
  if (self->threads != NULL)
    g_bytes_ref (self->threads);
  ember_filter_ref (self->filter);
  return *self;
}

void
ember_query_clear (EmberQuery *self)
{
  g_clear_pointer (&self->threads, g_bytes_unref);
  g_clear_pointer (&self->filter, ember_filter_unref);
}

gboolean
ember_query_equal (const EmberQuery *a, const EmberQuery *b)
{
  gboolean same_threads = a->threads != NULL && b->threads != NULL ? g_bytes_equal (a->threads, b->threads)
                                                                   : a->threads == b->threads;

  return same_threads && g_strcmp0 (a->metric, b->metric) == 0 && a->range.from == b->range.from &&
         a->range.to == b->range.to && a->object_type == b->object_type &&
         ember_shape_equal (a->shape, b->shape) && ember_filter_equal (a->filter, b->filter);
}

void
ember_query_choose_thread (EmberQuery *self, guint n_threads, guint32 thread, gboolean is_chosen)
{
  g_autofree guint8 *mask = self->threads != NULL ? g_memdup2 (ember_query_get_thread_mask (self), n_threads)
                                                  : g_malloc0 (n_threads);

  mask[thread] = is_chosen != FALSE;
  g_clear_pointer (&self->threads, g_bytes_unref);
  if (memchr (mask, 1, n_threads) != NULL)
    self->threads = g_bytes_new_take (g_steal_pointer (&mask), n_threads);
}

const guint8 *
ember_query_get_thread_mask (const EmberQuery *self)
{
  return self->threads != NULL ? g_bytes_get_data (self->threads, NULL) : NULL;
}

gboolean
ember_query_has_thread (const EmberQuery *self, guint32 thread)
{
  return self->threads == NULL || ember_query_get_thread_mask (self)[thread];
}

gboolean
ember_query_selects (const EmberQuery *self, guint32 thread, guint32 stack)
{
  return ember_query_has_thread (self, thread) && ember_filter_keeps_stack (self->filter, stack);
}
