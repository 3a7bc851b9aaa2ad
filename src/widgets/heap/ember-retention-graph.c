#include "ember-retention-graph.h"

#include <math.h>

#include "heap/ember-retention-layout.h"
#include "heap/ember-retention-words.h"

#define LEAST_ZOOM 0.35
#define GREATEST_ZOOM 3.0
#define REVEAL_MARGIN 12

struct _EmberRetentionGraph
{
  EmberCanvas parent_instance;
  EmberRetention *retention;
  EmberRetentionView view;
  EmberVertex extent;
  EmberVertex drag_start;
  char *wanted_type;
};

G_DEFINE_FINAL_TYPE (EmberRetentionGraph, ember_retention_graph, EMBER_TYPE_CANVAS)

static const EmberHit *
hit_at (EmberRetentionGraph *self, guint position)
{
  const GArray *hits = ember_canvas_get_list (self)->hits;

  return position < hits->len ? &g_array_index (hits, EmberHit, position) : NULL;
}

/* A collection has two places with one id, of which its box comes first. */
static const EmberHit *
find_focus (EmberRetentionGraph *self)
{
  const EmberHit *hit;

  for (guint i = 0; (hit = hit_at (self, i)) != NULL && hit->id != self->view.focus; i++)
    continue;
  return hit;
}

static void
pan_to (EmberRetentionGraph *self, double x)
{
  self->view.offset.x = CLAMP (x, 0, MAX (self->extent.x - ember_canvas_get_box (self).width, 0));
  ember_canvas_invalidate (self);
}

static void
focus_on (EmberRetentionGraph *self, guint32 id)
{
  g_autofree char *description =
      id != 0 ? ember_retention_describe_place (self->retention, ember_place_from_id (id))
              : ember_retention_dup_sentence (self->retention);

  self->view.focus = id;
  ember_canvas_announce (self, description);
  ember_canvas_invalidate (self);
}

static void
reveal (EmberRetentionGraph *self, EmberHit hit)
{
  EmberBox box = ember_box_inset (hit.box, -REVEAL_MARGIN, -REVEAL_MARGIN);
  EmberVertex offset = self->view.offset;

  focus_on (self, hit.id);
  ember_canvas_reveal (self, MAX (offset.y + box.y, 0), offset.y + box.y + box.height);
  pan_to (self, offset.x + MIN (box.x, MAX (box.x + box.width - ember_canvas_get_box (self).width, 0)));
}

void
ember_retention_graph_show (EmberRetentionGraph *self, EmberRetention *retention)
{
  G_GNUC_UNUSED g_autoptr (EmberRetention) previous = self->retention;
  g_autofree char *wanted = retention != NULL ? g_steal_pointer (&self->wanted_type) : NULL;

  self->retention = retention != NULL ? ember_retention_ref (retention) : NULL;
  self->view = (EmberRetentionView){ retention, .expanded = self->view.expanded, .zoom = self->view.zoom };
  g_hash_table_remove_all (self->view.expanded);
  ember_canvas_invalidate (self);
  ember_canvas_scroll_to (self, 0);
  if (retention != NULL)
    focus_on (self, wanted != NULL ? ember_retention_find_place (retention, wanted) : 0);
}

const EmberHeapType *
ember_retention_graph_get_focus (EmberRetentionGraph *self)
{
  const EmberHit *hit = find_focus (self);

  return hit != NULL ? hit->data : NULL;
}

void
ember_retention_graph_focus_type (EmberRetentionGraph *self, const char *name)
{
  g_clear_pointer (&self->wanted_type, g_free);
  if (self->retention != NULL)
    focus_on (self, ember_retention_find_place (self->retention, name));
  else
    self->wanted_type = g_strdup (name);
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  EmberRetentionGraph *self = EMBER_RETENTION_GRAPH (canvas);

  self->view.offset.y = scroll;
  self->extent =
      self->retention != NULL ? ember_paint_retention (painter, box, &self->view) : (EmberVertex){ 0 };
  return self->extent.y;
}

static void
paint_overlay (EmberCanvas *canvas, EmberPainter *painter, EmberBox box)
{
  const EmberHit *hovered = ember_canvas_get_hovered (canvas);

  if (hovered != NULL)
    ember_paint_fill (painter, hovered->box, ember_color_fade (painter->theme.text, 0.1));
}

static char *
describe (EmberCanvas *canvas, const EmberHit *hit, double x)
{
  return ember_retention_describe_place (EMBER_RETENTION_GRAPH (canvas)->retention,
                                         ember_place_from_id (hit->id));
}

/* Returns: whether the place with the focus had anything to expand. */
static gboolean
toggle_focus (EmberRetentionGraph *self)
{
  EmberPlace place = ember_place_from_id (self->view.focus);
  gpointer key = GUINT_TO_POINTER (self->view.focus);

  if (self->view.focus == 0 || place.kind == EMBER_PLACE_STEP || place.kind == EMBER_PLACE_INSTANCES)
    return FALSE;
  ember_canvas_invalidate (self);
  if (place.kind == EMBER_PLACE_MORE)
    self->view.n_extra_rounds++;
  else if (!g_hash_table_remove (self->view.expanded, key))
    g_hash_table_add (self->view.expanded, key);
  return TRUE;
}

static void
activate_for_focus (EmberRetentionGraph *self, const char *action)
{
  const EmberHeapType *type = ember_retention_graph_get_focus (self);

  if (type != NULL && type->root == EMBER_ROOT_NONE)
    gtk_widget_activate_action (
        GTK_WIDGET (self), action, "u",
        (guint32) (type - ember_heap_snapshot_type (self->retention->side.snapshot, 0)));
}

static void
click (EmberCanvas *canvas, const EmberHit *hit, int n_presses, GdkModifierType modifiers)
{
  EmberRetentionGraph *self = EMBER_RETENTION_GRAPH (canvas);

  if (self->retention == NULL)
    return;
  if (n_presses == 2)
    {
      activate_for_focus (self, "heap.list-instances");
      return;
    }
  focus_on (self, hit != NULL ? hit->id : 0);
  if (n_presses > 0)
    toggle_focus (self);
}

static void
move (EmberCanvas *canvas, double factor, double x, double distance)
{
  EmberRetentionGraph *self = EMBER_RETENTION_GRAPH (canvas);
  EmberVertex pointer = { x, 0 };
  double y = ember_canvas_get_pointer (self, &pointer) ? pointer.y : 0;

  factor = CLAMP (self->view.zoom * factor, LEAST_ZOOM, GREATEST_ZOOM) / self->view.zoom;
  self->view.zoom *= factor;
  self->extent.x *= factor;
  ember_canvas_scroll_to (self, MAX ((self->view.offset.y + y) * factor - y, 0));
  pan_to (self, (self->view.offset.x + x) * factor - x + distance);
}

static void
on_drag_begin (EmberRetentionGraph *self)
{
  self->drag_start = self->view.offset;
}

static void
on_drag (EmberRetentionGraph *self, double dx, double dy, GtkGesture *gesture)
{
  if (!gtk_drag_check_threshold (GTK_WIDGET (self), 0, 0, (int) dx, (int) dy))
    return;
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  ember_canvas_scroll_to (self, MAX (self->drag_start.y - dy, 0));
  pan_to (self, self->drag_start.x - dx);
}

/* The nearest place that lies that way, where straying aside costs more than going on. */
static void
step (EmberRetentionGraph *self, EmberVertex direction)
{
  const EmberHit *from = find_focus (self);
  const EmberHit *best = from == NULL ? hit_at (self, 0) : NULL;
  double least = INFINITY;
  const EmberHit *hit;

  for (guint i = 0; from != NULL && (hit = hit_at (self, i)) != NULL; i++)
    {
      EmberVertex offset = { hit->box.x - from->box.x, hit->box.y - from->box.y };
      double ahead = offset.x * direction.x + offset.y * direction.y;
      double cost = ahead + 3 * fabs (offset.x * direction.y + offset.y * direction.x);

      if (hit->id != from->id && ahead > (direction.x != 0 ? from->box.width / 4 : 0) && cost < least)
        {
          best = hit;
          least = cost;
        }
    }
  if (best != NULL)
    reveal (self, *best);
}

static gboolean
press_key (EmberCanvas *canvas, guint key, GdkModifierType modifiers)
{
  EmberRetentionGraph *self = EMBER_RETENTION_GRAPH (canvas);

  switch (self->retention != NULL ? key : GDK_KEY_VoidSymbol)
    {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
      step (self, (EmberVertex){ 0, key == GDK_KEY_Up ? -1 : 1 });
      return GDK_EVENT_STOP;
    case GDK_KEY_Left:
    case GDK_KEY_Right:
      step (self, (EmberVertex){ key == GDK_KEY_Left ? -1 : 1, 0 });
      return GDK_EVENT_STOP;
    case GDK_KEY_space:
      return toggle_focus (self);
    case GDK_KEY_Return:
      if (ember_retention_graph_get_focus (self) != NULL)
        activate_for_focus (self, "heap.list-instances");
      else
        toggle_focus (self);
      return GDK_EVENT_STOP;
    case GDK_KEY_f:
      move (canvas, ember_canvas_get_box (self).height / MAX (self->extent.y, 1), 0, 0);
      return GDK_EVENT_STOP;
    case GDK_KEY_0:
      move (canvas, 1 / self->view.zoom, 0, 0);
      return GDK_EVENT_STOP;
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static void
on_key_action (GtkWidget *widget, const char *name, GVariant *key)
{
  press_key (EMBER_CANVAS (widget), gdk_keyval_from_name (g_variant_get_string (key, NULL)), 0);
}

static void
on_explain (GtkWidget *widget, const char *name, GVariant *parameter)
{
  activate_for_focus (EMBER_RETENTION_GRAPH (widget), "heap.explain");
}

static void
on_copy (GtkWidget *widget, const char *name, GVariant *parameter)
{
  const EmberHeapType *type = ember_retention_graph_get_focus (EMBER_RETENTION_GRAPH (widget));

  if (type != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), type->symbol.name);
}

static void
ember_retention_graph_finalize (GObject *object)
{
  EmberRetentionGraph *self = EMBER_RETENTION_GRAPH (object);

  g_clear_pointer (&self->retention, ember_retention_unref);
  g_hash_table_unref (self->view.expanded);
  g_free (self->wanted_type);
  G_OBJECT_CLASS (ember_retention_graph_parent_class)->finalize (object);
}

static void
ember_retention_graph_class_init (EmberRetentionGraphClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberCanvasClass *canvas_class = EMBER_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_retention_graph_finalize;
  canvas_class->paint = paint;
  canvas_class->paint_overlay = paint_overlay;
  canvas_class->describe = describe;
  canvas_class->click = click;
  canvas_class->move = move;
  canvas_class->press_key = press_key;
  gtk_widget_class_install_action (widget_class, "retention.key", "s", on_key_action);
  gtk_widget_class_install_action (widget_class, "retention.explain", NULL, on_explain);
  gtk_widget_class_install_action (widget_class, "retention.copy", NULL, on_copy);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "retention.copy", NULL);
}

static void
ember_retention_graph_init (EmberRetentionGraph *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  self->view = (EmberRetentionView){ .expanded = g_hash_table_new (NULL, NULL), .zoom = 1 };
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (on_drag_begin), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
}
