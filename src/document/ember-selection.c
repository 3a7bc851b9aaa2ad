#include "ember-selection.h"

#include "ember-outline.h"

typedef struct
{
  EmberQuery query;
  EmberZoom zoom;
  EmberBaseline *baseline;
} Scope;

typedef enum
{
  NO_GESTURE,
  GESTURE_BEGUN,
  GESTURE_RECORDED
} Gesture;

struct _EmberSelection
{
  GObject parent_instance;
  GArray *history; /* of Scope */
  guint position;
  Gesture gesture;
  EmberFocus focus;
};

enum
{
  SCOPE_CHANGED,
  FOCUS_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (EmberSelection, ember_selection, G_TYPE_OBJECT)

static GArray *
path_ref (GArray *path)
{
  return path != NULL ? g_array_ref (path) : NULL;
}

static void
scope_clear (gpointer data)
{
  Scope *scope = data;

  ember_query_clear (&scope->query);
  g_clear_pointer (&scope->zoom.path, g_array_unref);
  ember_baseline_unref (scope->baseline);
}

static void
focus_clear (EmberFocus *focus)
{
  g_clear_pointer (&focus->path, g_array_unref);
  g_clear_pointer (&focus->event.fields, g_free);
}

static Scope *
current (EmberSelection *self)
{
  return &g_array_index (self->history, Scope, self->position);
}

static void
record (EmberSelection *self, const EmberQuery *query, const EmberZoom *zoom, EmberBaseline *baseline)
{
  Scope scope = { ember_query_copy (query),
                  { zoom->is_inverted, path_ref (zoom->path) },
                  ember_baseline_ref (baseline) };

  self->position += self->gesture != GESTURE_RECORDED;
  if (self->gesture == GESTURE_BEGUN)
    self->gesture = GESTURE_RECORDED;
  g_array_set_size (self->history, self->position);
  g_array_append_val (self->history, scope);
  g_signal_emit (self, signals[SCOPE_CHANGED], 0);
}

EmberSelection *
ember_selection_new (void)
{
  return g_object_new (EMBER_TYPE_SELECTION, NULL);
}

const EmberQuery *
ember_selection_get_query (EmberSelection *self)
{
  return &current (self)->query;
}

/* A path means nothing among other frames. */
static gboolean
has_same_frames (const EmberQuery *a, const EmberQuery *b)
{
  g_autofree char *first = ember_filter_dup_text (a->filter, TRUE);
  g_autofree char *second = ember_filter_dup_text (b->filter, TRUE);

  return ember_shape_equal (a->shape, b->shape) && g_str_equal (first, second);
}

void
ember_selection_set_query (EmberSelection *self, const EmberQuery *query)
{
  EmberZoom zoom = current (self)->zoom;

  if (!has_same_frames (query, &current (self)->query))
    zoom.path = NULL;
  if (!ember_query_equal (query, &current (self)->query))
    record (self, query, &zoom, current (self)->baseline);
}

EmberBaseline *
ember_selection_get_baseline (EmberSelection *self)
{
  return current (self)->baseline;
}

void
ember_selection_set_baseline (EmberSelection *self, EmberBaseline *baseline)
{
  if (baseline != current (self)->baseline)
    record (self, &current (self)->query, &current (self)->zoom, baseline);
}

void
ember_selection_set_range (EmberSelection *self, EmberRange range)
{
  EmberQuery query = current (self)->query;

  query.range = range;
  ember_selection_set_query (self, &query);
}

const EmberZoom *
ember_selection_get_zoom (EmberSelection *self)
{
  return &current (self)->zoom;
}

void
ember_selection_set_zoom (EmberSelection *self, const EmberZoom *zoom)
{
  const Scope *scope = current (self);

  if (zoom->is_inverted != scope->zoom.is_inverted || !ember_path_equal (zoom->path, scope->zoom.path))
    record (self, &scope->query, zoom, scope->baseline);
}

const EmberFocus *
ember_selection_get_focus (EmberSelection *self)
{
  return &self->focus;
}

void
ember_selection_set_focus (EmberSelection *self, const EmberFocus *focus)
{
  EmberFocus copy = *focus;

  copy.path = path_ref (focus->path);
  copy.event.fields = g_strdup (focus->event.fields);
  focus_clear (&self->focus);
  self->focus = copy;
  g_signal_emit (self, signals[FOCUS_CHANGED], 0);
}

void
ember_selection_begin_gesture (EmberSelection *self)
{
  self->gesture = GESTURE_BEGUN;
}

void
ember_selection_end_gesture (EmberSelection *self)
{
  self->gesture = NO_GESTURE;
}

void
ember_selection_cancel_gesture (EmberSelection *self)
{
  gboolean has_changed = self->gesture == GESTURE_RECORDED;

  self->gesture = NO_GESTURE;
  if (!has_changed)
    return;
  g_array_set_size (self->history, self->position--);
  g_signal_emit (self, signals[SCOPE_CHANGED], 0);
}

gboolean
ember_selection_can_step (EmberSelection *self, int direction)
{
  return direction < 0 ? self->position > 0 : self->position + 1 < self->history->len;
}

void
ember_selection_step (EmberSelection *self, int direction)
{
  if (!ember_selection_can_step (self, direction))
    return;
  self->position += direction;
  self->gesture = NO_GESTURE;
  g_signal_emit (self, signals[SCOPE_CHANGED], 0);
}

static void
ember_selection_finalize (GObject *object)
{
  EmberSelection *self = EMBER_SELECTION (object);

  g_array_unref (self->history);
  focus_clear (&self->focus);
  G_OBJECT_CLASS (ember_selection_parent_class)->finalize (object);
}

static void
ember_selection_class_init (EmberSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_selection_finalize;
  signals[SCOPE_CHANGED] = g_signal_new ("scope-changed", EMBER_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                         NULL, NULL, G_TYPE_NONE, 0);
  signals[FOCUS_CHANGED] = g_signal_new ("focus-changed", EMBER_TYPE_SELECTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                         NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_selection_init (EmberSelection *self)
{
  self->history = g_array_new (FALSE, TRUE, sizeof (Scope));
  g_array_set_clear_func (self->history, scope_clear);
  g_array_append_vals (self->history, &(Scope){ EMBER_QUERY_INIT }, 1);
}
