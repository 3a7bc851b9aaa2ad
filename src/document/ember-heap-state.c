#include "ember-heap-state.h"

#include "ember-worker.h"

struct _EmberHeapState
{
  GObject parent_instance;
  EmberTrace *trace;
  EmberBaseline *baseline;
  GArray *series;
  int position;
  int base_position;

  EmberHeapSubject subject;
  gboolean has_chosen_focus;
  GArray *history; /* of EmberHeapFocus */
  EmberWorker *analyser;
  GError *error;
};

G_DEFINE_FINAL_TYPE (EmberHeapState, ember_heap_state, G_TYPE_OBJECT)

static guint changed_signal;

static EmberHeapSubject *
subject_copy (const EmberHeapSubject *subject)
{
  EmberHeapSubject copy = { ember_heap_side_copy (&subject->side), ember_heap_side_copy (&subject->base),
                            subject->focus };

  return g_memdup2 (&copy, sizeof copy);
}

EmberHeapSubject *
ember_heap_state_dup_subject (EmberHeapState *self)
{
  return subject_copy (&self->subject);
}

void
ember_heap_subject_free (EmberHeapSubject *self)
{
  ember_heap_side_clear (&self->side);
  ember_heap_side_clear (&self->base);
  g_free (self);
}

static gpointer
analyse (gpointer request, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberHeapSubject) subject = subject_copy (request);

  if (!ember_heap_side_analyse (&subject->side, cancellable, error) ||
      !ember_heap_side_analyse (&subject->base, cancellable, error))
    return NULL;
  return g_steal_pointer (&subject);
}

static void
on_analysed (gpointer owner, gpointer result, const GError *error)
{
  EmberHeapState *self = owner;
  g_autoptr (EmberHeapSubject) analysed = result;

  if (analysed == NULL)
    self->error = g_error_copy (error);
  else
    {
      self->subject.side.heap = g_steal_pointer (&analysed->side.heap);
      self->subject.base.heap = g_steal_pointer (&analysed->base.heap);
    }
  g_signal_emit (self, changed_signal, 0, EMBER_HEAP_SIDES_CHANGED);
}

static const EmberWork analysis = { analyse, on_analysed, (GDestroyNotify) ember_heap_subject_free,
                                    (GDestroyNotify) ember_heap_subject_free };

static EmberHeapSide
copy_side_at (EmberHeapState *self, int position)
{
  return position >= 0 && position < (int) self->series->len
             ? ember_heap_side_copy (&g_array_index (self->series, EmberHeapSide, position))
             : (EmberHeapSide){ 0 };
}

/* A type goes by its name from one snapshot to another. An object cannot be followed. */
static void
carry_focus (EmberHeapState *self, const EmberHeapSnapshot *from)
{
  const EmberHeapSnapshot *to = self->subject.side.snapshot;
  guint32 type = self->subject.focus.type;

  if (from == to)
    return;
  type = type != 0 && to != NULL
             ? ember_heap_snapshot_find_type (to, ember_heap_snapshot_type (from, type)->symbol.name)
             : 0;
  self->subject.focus = (EmberHeapFocus){ type, EMBER_NO_NODE };
  self->has_chosen_focus &= type != 0;
  g_array_set_size (self->history, 0);
}

void
ember_heap_state_choose (EmberHeapState *self, int position, int base_position)
{
  g_auto (EmberHeapSide) former = self->subject.side;

  self->position = position;
  self->base_position = base_position != position ? base_position : -1;
  ember_heap_side_clear (&self->subject.base);
  self->subject.side = copy_side_at (self, position);
  self->subject.base = copy_side_at (self, self->base_position);
  carry_focus (self, former.snapshot);

  g_clear_error (&self->error);
  ember_worker_cancel (self->analyser);
  if (self->subject.side.snapshot != NULL)
    ember_worker_submit (self->analyser, ember_heap_state_dup_subject (self));
  g_signal_emit (self, changed_signal, 0, EMBER_HEAP_SIDES_CHANGED | EMBER_HEAP_FOCUS_CHANGED);
}

void
ember_heap_state_go_to (EmberHeapState *self, int position)
{
  ember_heap_state_choose (self, position,
                           self->base_position >= 0 && self->base_position < position ? self->base_position
                           : position > 0                                             ? 0
                                                                                      : -1);
}

void
ember_heap_state_follow (EmberHeapState *self, EmberTrace *trace, EmberBaseline *baseline)
{
  int base_position = 0;

  if (trace == self->trace && baseline == self->baseline)
    return;
  g_clear_pointer (&self->trace, ember_trace_unref);
  g_clear_pointer (&self->baseline, ember_baseline_unref);
  g_array_unref (self->series);
  self->trace = ember_trace_ref (trace);
  self->baseline = baseline != NULL ? ember_baseline_ref (baseline) : NULL;
  self->series = ember_heap_series_new ();
  if (trace->index->heaps->len == 0)
    {
      ember_heap_state_choose (self, -1, -1);
      return;
    }

  for (guint i = 0; baseline != NULL && i < baseline->runs->len; i++)
    {
      if (baseline->runs->pdata[i] != trace)
        ember_heap_series_add (self->series, baseline->runs->pdata[i]);
      /* A file stands for its last snapshot, as it does on the command line. */
      if (i == 0)
        base_position = MAX ((int) self->series->len - 1, 0);
    }
  ember_heap_series_add (self->series, trace);
  ember_heap_state_choose (self, (int) self->series->len - 1, base_position);
}

GArray *
ember_heap_state_get_series (EmberHeapState *self)
{
  return self->series;
}

int
ember_heap_state_get_position (EmberHeapState *self)
{
  return self->position;
}

int
ember_heap_state_get_base_position (EmberHeapState *self)
{
  return self->base_position;
}

const EmberHeapSide *
ember_heap_state_get_side (EmberHeapState *self)
{
  return &self->subject.side;
}

const EmberHeapSide *
ember_heap_state_get_base (EmberHeapState *self)
{
  return &self->subject.base;
}

const GError *
ember_heap_state_get_error (EmberHeapState *self)
{
  return self->error;
}

EmberHeapFocus
ember_heap_state_get_focus (EmberHeapState *self)
{
  return self->subject.focus;
}

static gboolean
has_focus (EmberHeapState *self, EmberHeapFocus focus)
{
  return focus.type == self->subject.focus.type && focus.node == self->subject.focus.node;
}

static void
move_focus (EmberHeapState *self, EmberHeapFocus focus)
{
  if (has_focus (self, focus))
    return;
  self->subject.focus = focus;
  g_signal_emit (self, changed_signal, 0, EMBER_HEAP_FOCUS_CHANGED);
}

void
ember_heap_state_set_focus (EmberHeapState *self, EmberHeapFocus focus)
{
  self->has_chosen_focus = TRUE;
  move_focus (self, focus);
}

void
ember_heap_state_suggest (EmberHeapState *self, guint32 type)
{
  if (!self->has_chosen_focus)
    move_focus (self, (EmberHeapFocus){ type, EMBER_NO_NODE });
}

void
ember_heap_state_visit (EmberHeapState *self, EmberHeapFocus focus)
{
  if (!has_focus (self, focus))
    g_array_append_val (self->history, self->subject.focus);
  ember_heap_state_set_focus (self, focus);
}

gboolean
ember_heap_state_can_go_back (EmberHeapState *self)
{
  return self->history->len > 0;
}

void
ember_heap_state_go_back (EmberHeapState *self)
{
  self->subject.focus = g_array_index (self->history, EmberHeapFocus, self->history->len - 1);
  g_array_set_size (self->history, self->history->len - 1);
  g_signal_emit (self, changed_signal, 0, EMBER_HEAP_FOCUS_CHANGED);
}

static void
ember_heap_state_dispose (GObject *object)
{
  ember_worker_cancel (EMBER_HEAP_STATE (object)->analyser);
  G_OBJECT_CLASS (ember_heap_state_parent_class)->dispose (object);
}

static void
ember_heap_state_finalize (GObject *object)
{
  EmberHeapState *self = EMBER_HEAP_STATE (object);

  g_object_unref (self->analyser);
  ember_heap_side_clear (&self->subject.side);
  ember_heap_side_clear (&self->subject.base);
  g_array_unref (self->series);
  g_array_unref (self->history);
  g_clear_pointer (&self->baseline, ember_baseline_unref);
  g_clear_pointer (&self->trace, ember_trace_unref);
  g_clear_error (&self->error);
  G_OBJECT_CLASS (ember_heap_state_parent_class)->finalize (object);
}

static void
ember_heap_state_class_init (EmberHeapStateClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ember_heap_state_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_heap_state_finalize;
  changed_signal = g_signal_new ("changed", EMBER_TYPE_HEAP_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT);
}

/* The worker is not the document's, whose work dims the pages: the types are of use meanwhile. */
static void
ember_heap_state_init (EmberHeapState *self)
{
  self->series = ember_heap_series_new ();
  self->history = g_array_new (FALSE, FALSE, sizeof (EmberHeapFocus));
  self->subject.focus.node = EMBER_NO_NODE;
  self->analyser = ember_worker_new (&analysis, self);
}
