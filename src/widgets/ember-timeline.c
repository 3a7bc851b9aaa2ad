#include "ember-timeline.h"

#include <math.h>

#include "ember-span-list.h"
#include "ember-timeline-layout.h"
#include "ember-timeline-probe.h"
#include "heap/ember-retention-words.h"
#include "review/ember-note-pins.h"

#define NARROWEST_VIEW (10 * EMBER_MICROSECOND)
#define DRAG_THRESHOLD 4
#define EDGE_REACH 5
/* A range narrower than this is zoomed to, unless the user is dragging it. */
#define SMALLEST_RANGE_PIXELS 24

struct _EmberTimeline
{
  EmberCanvas parent_instance;
  EmberDocument *document;
  EmberTimelineView view;
  EmberQuery query;
  EmberTrackKey track; /* the one that keys and the context menu act on */

  gboolean may_drag;
  gboolean is_dragging;
  gint64 anchor; /* the end of the range that stays put */
};

G_DEFINE_FINAL_TYPE (EmberTimeline, ember_timeline, EMBER_TYPE_CANVAS)

static EmberSelection *
selection_of (EmberTimeline *self)
{
  return ember_document_get_selection (self->document);
}

static EmberTrace *
trace_of (EmberTimeline *self)
{
  return self->view.lanes->trace;
}

static EmberAxis
axis_of (EmberTimeline *self)
{
  return ember_timeline_get_axis (ember_canvas_get_painter (self), ember_canvas_get_box (self), &self->view);
}

static void
set_viewport (EmberTimeline *self, double from, double length)
{
  double end = (double) ember_trace_clamp (trace_of (self), EMBER_WHOLE_RANGE).to;

  length = MIN (MAX (length, NARROWEST_VIEW), end);
  from = CLAMP (from, 0, end - length);
  self->view.viewport = (EmberRange){ (gint64) from, (gint64) from + (gint64) length };
  ember_canvas_invalidate (self);
}

/* Leaves room to each side, for what led up to the range and what followed. */
static void
fit (EmberTimeline *self, EmberRange range, double margin)
{
  double length = (double) (range.to - range.from);

  set_viewport (self, (double) range.from - length * margin, length * (1 + 2 * margin));
}

static void
choose_track (EmberTimeline *self, EmberTrackKey key)
{
  g_autofree char *label = ember_track_dup_label (self->view.lanes, key);
  gboolean is_thread = ember_track_kind (key) == EMBER_TRACK_THREAD;

  self->track = key;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "timeline.expand", ember_track_can_expand (key));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "timeline.choose-thread", is_thread);
  ember_canvas_announce (self, label);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
reveal_track (EmberTimeline *self)
{
  ember_canvas_scroll_to (self, ember_timeline_scroll_to_track (ember_canvas_get_painter (self),
                                                                ember_canvas_get_box (self), &self->view,
                                                                self->track));
}

static void
on_lanes_changed (EmberTimeline *self)
{
  ember_canvas_invalidate (self);
  self->view.lanes = ember_document_get_lanes (self->document);
}

void
ember_timeline_set_document (EmberTimeline *self, EmberDocument *document)
{
  self->document = g_object_ref (document);
  self->query = EMBER_QUERY_INIT;
  ember_timeline_view_init (&self->view, ember_document_get_lanes (document), &self->query);
  g_signal_connect_object (document, "lanes-changed", G_CALLBACK (on_lanes_changed), self, G_CONNECT_SWAPPED);
  choose_track (self, ember_track_key (EMBER_TRACK_ACTIVITY, 0));
  ember_canvas_invalidate (self);
}

EmberTimelineView *
ember_timeline_get_view (EmberTimeline *self)
{
  return &self->view;
}

static void
follow_range (EmberTimeline *self)
{
  EmberRange range = ember_trace_clamp (trace_of (self), self->query.range);
  EmberAxis axis = axis_of (self);

  if (range.from < axis.range.from || range.to > axis.range.to ||
      ember_axis_x (&axis, range.to) - ember_axis_x (&axis, range.from) < SMALLEST_RANGE_PIXELS)
    fit (self, range, 4);
}

void
ember_timeline_show_scope (EmberTimeline *self)
{
  g_auto (EmberQuery) previous = self->query;

  self->query = ember_query_copy (ember_selection_get_query (selection_of (self)));
  if (self->query.threads != previous.threads)
    ember_canvas_invalidate (self);
  if (!self->is_dragging &&
      (self->query.range.from != previous.range.from || self->query.range.to != previous.range.to))
    follow_range (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ember_timeline_show_focus (EmberTimeline *self)
{
  const EmberSpan *span = ember_selection_get_focus (selection_of (self))->span;
  EmberRange viewport = self->view.viewport;
  g_autofree char *description = NULL;

  ember_canvas_invalidate (self);
  if (span == NULL || span == self->view.span)
    return;

  choose_track (self, ember_track_key_of_span_kind (span->kind));
  reveal_track (self);
  if (span->start >= viewport.to || ember_span_end (span) < viewport.from)
    set_viewport (self, (double) span->start - (double) (viewport.to - viewport.from) / 3,
                  (double) (viewport.to - viewport.from));
  description = ember_span_describe (trace_of (self), span);
  ember_canvas_announce (self, description);
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  EmberTimeline *self = EMBER_TIMELINE (canvas);

  if (self->document == NULL)
    return 0;
  self->view.scroll = scroll;
  self->view.method = ember_document_get_report (self->document);
  self->view.span = ember_selection_get_focus (selection_of (self))->span;
  return ember_paint_timeline (painter, box, &self->view);
}

/* Returns: whether @x is at an edge of the range, and the time of the other edge in @other. */
static gboolean
is_at_edge (EmberTimeline *self, double x, gint64 *other)
{
  EmberRange range = ember_trace_clamp (trace_of (self), self->query.range);
  EmberAxis axis = axis_of (self);
  double to_start = fabs (x - ember_axis_x (&axis, range.from));
  double to_end = fabs (x - ember_axis_x (&axis, range.to));

  *other = to_start < to_end ? range.to : range.from;
  return !ember_range_is_whole (self->query.range) && MIN (to_start, to_end) <= EDGE_REACH;
}

static void
paint_overlay (EmberCanvas *canvas, EmberPainter *painter, EmberBox box)
{
  EmberTimeline *self = EMBER_TIMELINE (canvas);
  const GArray *hits = ember_canvas_get_list (canvas)->hits;
  EmberVertex pointer;

  if (self->document == NULL)
    return;
  ember_paint_timeline_range (painter, box, &self->view);
  ember_canvas_paint_notes (canvas, painter,
                            (EmberStage){ .trace = trace_of (self), .axis = axis_of (self) });
  if (ember_canvas_get_pointer (self, &pointer) && pointer.x >= axis_of (self).x && !self->is_dragging)
    ember_paint_fill (painter, (EmberBox){ floor (pointer.x), 0, 1, box.height },
                      ember_color_fade (painter->theme.text, 0.35));

  for (guint i = 0; i < hits->len && gtk_widget_has_visible_focus (GTK_WIDGET (self)); i++)
    if (g_array_index (hits, EmberHit, i).kind == EMBER_HIT_TRACK_LABEL &&
        g_array_index (hits, EmberHit, i).id == self->track)
      ember_paint_border (painter, g_array_index (hits, EmberHit, i).box, painter->theme.accent, 2);
}

static char *
describe (EmberCanvas *canvas, const EmberHit *hit, double x)
{
  EmberTimeline *self = EMBER_TIMELINE (canvas);
  const EmberLanes *lanes = self->view.lanes;
  EmberAxis axis = axis_of (self);

  if (self->is_dragging)
    return NULL;
  switch (hit->kind)
    {
    case EMBER_HIT_SPAN:
      return ember_span_describe (lanes->trace, hit->data);
    case EMBER_HIT_SNAPSHOT:
      return ember_heap_snapshot_describe (hit->data);
    case EMBER_HIT_NODE:
      return ember_symbol_dup_qualified_label (
          ember_symbol_table_get (lanes->tree->symbols, lanes->tree->symbol[hit->id]));
    case EMBER_HIT_TRACK:
      return ember_track_describe_at (lanes, hit->id, ember_axis_column (&axis, floor (x)));
    case EMBER_HIT_TRACK_LABEL:
      return ember_track_dup_label (lanes, hit->id);
    default:
      return NULL;
    }
}

/* With @is_adding it joins or leaves those already chosen. Choosing the only one again means all. */
static void
choose_thread (EmberTimeline *self, gboolean is_adding)
{
  g_auto (EmberQuery) query = ember_query_copy (&self->query);
  guint n_threads = trace_of (self)->index->threads->len;
  guint32 thread;
  gboolean was_chosen;

  if (ember_track_kind (self->track) != EMBER_TRACK_THREAD)
    return;
  thread = ember_track_get_thread_lane (self->view.lanes, self->track)->thread;
  was_chosen = query.threads != NULL && ember_query_has_thread (&query, thread);
  if (!is_adding)
    g_clear_pointer (&query.threads, g_bytes_unref);
  ember_query_choose_thread (&query, n_threads, thread, !is_adding || !was_chosen);
  if (ember_query_equal (&query, &self->query))
    g_clear_pointer (&query.threads, g_bytes_unref);
  ember_selection_set_query (selection_of (self), &query);
}

static void
toggle_track_in (EmberTimeline *self, GHashTable *set)
{
  ember_track_set_toggle (set, self->track);
  ember_canvas_invalidate (self);
}

static void
focus_on_node (EmberTimeline *self, guint32 node)
{
  g_autoptr (GArray) path = ember_call_tree_dup_path (self->view.lanes->tree, node);

  ember_selection_set_focus (selection_of (self),
                             &(EmberFocus){ self->view.lanes->tree->symbol[node], path });
}

static void
click (EmberCanvas *canvas, const EmberHit *hit, int n_presses, GdkModifierType modifiers)
{
  EmberTimeline *self = EMBER_TIMELINE (canvas);
  EmberAxis axis = axis_of (self);

  if (hit == NULL || hit->kind == EMBER_HIT_RULER)
    return;
  if (hit->kind == EMBER_HIT_SPAN && n_presses == 2)
    ember_selection_set_range (selection_of (self), ember_span_get_range (hit->data));
  else if (hit->kind == EMBER_HIT_SPAN)
    ember_selection_set_focus (selection_of (self), &(EmberFocus){ .span = hit->data });
  else if (hit->kind == EMBER_HIT_NODE && n_presses == 2)
    ember_selection_set_range (selection_of (self),
                               (EmberRange){ ember_axis_time (&axis, hit->box.x),
                                             ember_axis_time (&axis, hit->box.x + hit->box.width) });
  else if (hit->kind == EMBER_HIT_NODE)
    focus_on_node (self, hit->id);
  else if (hit->kind == EMBER_HIT_SNAPSHOT)
    gtk_widget_activate_action (GTK_WIDGET (self), "trace.show-snapshot", "u", hit->id);
  else
    choose_track (self, hit->id);

  if (hit->kind == EMBER_HIT_EXPANDER && n_presses > 0)
    toggle_track_in (self, self->view.expanded);
  else if (hit->kind == EMBER_HIT_TRACK_LABEL && n_presses > 0)
    choose_thread (self, (modifiers & GDK_CONTROL_MASK) != 0);
}

static void
move (EmberCanvas *canvas, double factor, double x, double distance)
{
  EmberTimeline *self = EMBER_TIMELINE (canvas);
  EmberAxis axis = axis_of (self);
  double old_length = (double) (axis.range.to - axis.range.from);
  double length = MAX (old_length / factor, NARROWEST_VIEW);

  set_viewport (self,
                (double) axis.range.from +
                    (MAX (x - axis.x, 0) * (old_length - length) + distance * length) / axis.width,
                length);
}

static void
step_track (EmberTimeline *self, int direction)
{
  g_autoptr (GArray) keys = ember_timeline_list_tracks (&self->view, FALSE);
  int position = 0;

  for (int i = 0; i < (int) keys->len; i++)
    if (g_array_index (keys, EmberTrackKey, i) == self->track)
      position = CLAMP (i + direction, 0, (int) keys->len - 1);
  if (keys->len == 0)
    return;
  choose_track (self, g_array_index (keys, EmberTrackKey, position));
  reveal_track (self);
}

static void
step_span (EmberTimeline *self, int direction)
{
  const EmberSpan *span = ember_selection_get_focus (selection_of (self))->span;
  EmberSpanKind kind;

  if (!ember_track_get_span_kind (self->track, &kind))
    return;
  span = ember_trace_step_span (trace_of (self), kind, span,
                                direction > 0 ? self->view.viewport.from : self->view.viewport.to, direction);
  if (span != NULL)
    ember_selection_set_focus (selection_of (self), &(EmberFocus){ .span = span });
}

/* Returns: the time of the focused event, or else @otherwise. */
static EmberRange
focused_range_or (EmberTimeline *self, EmberRange otherwise)
{
  const EmberSpan *span = ember_selection_get_focus (selection_of (self))->span;

  return span != NULL ? ember_span_get_range (span) : otherwise;
}

static gboolean
press_key (EmberCanvas *canvas, guint key, GdkModifierType modifiers)
{
  EmberTimeline *self = EMBER_TIMELINE (canvas);
  EmberRange whole = ember_trace_clamp (trace_of (self), EMBER_WHOLE_RANGE);

  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      step_track (self, key == GDK_KEY_Up ? -1 : 1);
      break;
    case GDK_KEY_comma:
    case GDK_KEY_Left:
      step_span (self, -1);
      break;
    case GDK_KEY_period:
    case GDK_KEY_Right:
      step_span (self, 1);
      break;
    case GDK_KEY_Return:
      ember_selection_set_range (selection_of (self), focused_range_or (self, self->view.viewport));
      break;
    case GDK_KEY_f:
      fit (self, focused_range_or (self, ember_trace_clamp (trace_of (self), self->query.range)), 0.1);
      break;
    case GDK_KEY_space:
      toggle_track_in (self, self->view.expanded);
      break;
    case GDK_KEY_p:
      toggle_track_in (self, self->view.pinned);
      break;
    case GDK_KEY_t:
      choose_thread (self, (modifiers & GDK_SHIFT_MASK) != 0);
      break;
    case GDK_KEY_Escape:
      if (self->view.viewport.to - self->view.viewport.from == whole.to)
        return GDK_EVENT_PROPAGATE;
      G_GNUC_FALLTHROUGH;
    case GDK_KEY_0:
      fit (self, whole, 0);
      break;
    default:
      return GDK_EVENT_PROPAGATE;
    }
  return GDK_EVENT_STOP;
}

/* The menu offers what the keys do. */
static const struct
{
  const char *name;
  guint key;
} actions[] = {
  { "timeline.use-as-range", GDK_KEY_Return },
  { "timeline.fit", GDK_KEY_f },
  { "timeline.reset-zoom", GDK_KEY_0 },
  { "timeline.expand", GDK_KEY_space },
  { "timeline.pin", GDK_KEY_p },
  { "timeline.choose-thread", GDK_KEY_t },
};

static void
on_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    if (g_str_equal (actions[i].name, name))
      press_key (EMBER_CANVAS (widget), actions[i].key, 0);
}

static void
on_motion (EmberTimeline *self, double x)
{
  gtk_widget_set_cursor_from_name (
      GTK_WIDGET (self), self->is_dragging || is_at_edge (self, x, &(gint64){ 0 }) ? "col-resize" : NULL);
}

static void
on_drag_begin (EmberTimeline *self, double x)
{
  EmberAxis axis = axis_of (self);

  self->may_drag = x >= axis.x - EDGE_REACH;
  if (!is_at_edge (self, x, &self->anchor))
    self->anchor = ember_axis_time (&axis, CLAMP (x, axis.x, axis.x + axis.width));
}

static void
on_drag_update (EmberTimeline *self, double dx, double dy, GtkGestureDrag *gesture)
{
  EmberAxis axis = axis_of (self);
  gint64 time;
  double x;

  if (!self->may_drag || (!self->is_dragging && fabs (dx) < DRAG_THRESHOLD))
    return;
  if (!self->is_dragging)
    {
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      ember_selection_begin_gesture (selection_of (self));
      self->is_dragging = TRUE;
    }

  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  time = ember_axis_time (&axis, CLAMP (x + dx, axis.x, axis.x + axis.width));
  if (time != self->anchor)
    ember_selection_set_range (selection_of (self),
                               (EmberRange){ MIN (time, self->anchor), MAX (time, self->anchor) });
}

static void
on_drag_end (EmberTimeline *self)
{
  self->is_dragging = FALSE;
  ember_selection_end_gesture (selection_of (self));
}

static void
ember_timeline_finalize (GObject *object)
{
  EmberTimeline *self = EMBER_TIMELINE (object);

  ember_timeline_view_clear (&self->view);
  ember_query_clear (&self->query);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (ember_timeline_parent_class)->finalize (object);
}

static void
ember_timeline_class_init (EmberTimelineClass *klass)
{
  EmberCanvasClass *canvas_class = EMBER_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_timeline_finalize;
  canvas_class->paint = paint;
  canvas_class->paint_overlay = paint_overlay;
  canvas_class->describe = describe;
  canvas_class->click = click;
  canvas_class->move = move;
  canvas_class->press_key = press_key;
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), actions[i].name, NULL, on_action);
}

static void
ember_timeline_init (EmberTimeline *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
}
