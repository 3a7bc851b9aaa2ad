#include "ember-baseline-order.h"

#include "ember-open.h"

#define PROGRESS_STEPS 1000

struct _EmberBaselineOrder
{
  GPtrArray *files;
  GPtrArray *runs;
  char *terms;
  EmberBasis basis;
  GFile *current_file;
  EmberTrace *current;
  int progress;
};

EmberBaselineOrder *
ember_baseline_order_new (const char *const *uris,
                          const char *terms,
                          EmberBasis basis,
                          GFile *current_file,
                          EmberTrace *current)
{
  EmberBaselineOrder order = { g_ptr_array_new_with_free_func (g_object_unref),
                               g_ptr_array_new_with_free_func ((GDestroyNotify) ember_trace_unref),
                               g_strdup (terms),
                               basis,
                               g_object_ref (current_file),
                               ember_trace_ref (current) };

  for (; *uris != NULL; uris++)
    g_ptr_array_add (order.files, g_file_new_for_uri (*uris));
  return g_atomic_rc_box_dup (sizeof order, &order);
}

EmberBaselineOrder *
ember_baseline_order_ref (EmberBaselineOrder *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
order_clear (gpointer data)
{
  EmberBaselineOrder *self = data;

  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->runs);
  g_free (self->terms);
  g_object_unref (self->current_file);
  ember_trace_unref (self->current);
}

void
ember_baseline_order_unref (EmberBaselineOrder *self)
{
  g_atomic_rc_box_release_full (self, order_clear);
}

double
ember_baseline_order_get_progress (EmberBaselineOrder *self)
{
  return (double) g_atomic_int_get (&self->progress) / PROGRESS_STEPS;
}

static void
note_progress (double fraction, gpointer order)
{
  EmberBaselineOrder *self = order;

  g_atomic_int_set (&self->progress,
                    (int) ((self->runs->len + fraction) / self->files->len * PROGRESS_STEPS));
}

gpointer
ember_baseline_order_run (gpointer order, GCancellable *cancellable, GError **error)
{
  EmberBaselineOrder *self = order;

  for (guint i = 0; i < self->files->len; i++)
    {
      GFile *file = g_ptr_array_index (self->files, i);
      EmberTrace *trace = g_file_equal (file, self->current_file)
                              ? ember_trace_ref (self->current)
                              : ember_trace_open (file, &(EmberOpenOptions){ FALSE, note_progress, self },
                                                  cancellable, error);

      if (trace == NULL)
        {
          g_autofree char *name = g_file_get_parse_name (file);

          g_prefix_error (error, "%s: ", name);
          return NULL;
        }
      g_ptr_array_add (self->runs, trace);
    }
  return ember_baseline_new (self->runs, self->files, self->terms, self->basis);
}
