#include "ember-flame-graph.h"

#include <glib/gi18n.h>

#include "compare/ember-change-words.h"
#include "ember-flame-layout.h"
#include "ember-format.h"
#include "ember-vocabulary.h"
#include "review/ember-note-pins.h"

#define NARROWEST_VIEW 1e-6
#define ROWS_OF_CONTEXT 3

struct _EmberFlameGraph
{
  EmberCanvas parent_instance;
  EmberSelection *selection;
  EmberFlameView view;
  GArray *zoom_path; /* the one that `from` and `to` are about */
  GArray *cursor;    /* where the focus was chosen; bottom up, the selection has no such path */
};

G_DEFINE_FINAL_TYPE (EmberFlameGraph, ember_flame_graph, EMBER_TYPE_CANVAS)

static EmberProfile *
profile_of (EmberFlameGraph *self)
{
  return ember_outline_get_profile (self->view.outline);
}

static char *
describe_change (const EmberProfile *profile, const char *name, EmberCost cost, EmberCost other)
{
  EmberChange change = ember_profile_judge (profile, cost, other);
  g_autofree char *text = ember_change_describe (profile->unit, profile->scales.per, &change);

  /* Translators: such as "Inclusive: 2 ms → 3 ms (+1 ms, +50%). Within noise." */
  return g_strdup_printf (_ ("%s: %s. %s"), name, text, ember_change_get_caveat (&change));
}

static char *
describe_cost (const EmberProfile *profile, const char *name, EmberCost cost, EmberCost other)
{
  gint64 weight = cost.weight;
  g_autofree char *value = ember_format_value (profile->unit, weight);
  g_autofree char *share = ember_format_share (ember_profile_share (profile, weight));

  if (ember_profile_is_compared (profile))
    return describe_change (profile, name, cost, other);
  /* Translators: such as "Inclusive: 2.1 s, 62% of the selection". */
  return g_strdup_printf (_ ("%s: %s, %s of the selection"), name, value, share);
}

static char *
describe_branch (EmberFlameGraph *self, const EmberBranch *branch)
{
  const EmberProfile *profile = profile_of (self);
  const EmberSymbol *symbol = ember_profile_symbol (profile, branch->symbol);
  g_autofree char *inclusive = describe_cost (profile, _ ("Inclusive"), branch->total, branch->other_total);
  g_autofree char *exclusive = describe_cost (profile, _ ("Exclusive"), branch->self, branch->other_self);
  g_autofree char *origin = ember_symbol_dup_origin (symbol);

  if (branch->depth == 0)
    return ember_profile_dup_root_label (profile);
  return g_strjoin ("\n", symbol->label, origin, inclusive, exclusive, NULL);
}

static void
locate_focus (EmberFlameGraph *self)
{
  const EmberFocus *focus = ember_selection_get_focus (self->selection);
  EmberOutline *outline = self->view.outline;
  const EmberBranch *at_cursor =
      ember_outline_is_inverted (outline) ? ember_outline_find (outline, self->cursor) : NULL;
  g_autofree char *description = NULL;

  self->view.focus_symbol = focus->symbol;
  self->view.focus = NULL;
  if (focus->symbol != 0)
    self->view.focus = at_cursor != NULL && at_cursor->symbol == focus->symbol
                           ? at_cursor
                           : ember_outline_locate (outline, focus->symbol, focus->path);

  description =
      describe_branch (self, self->view.focus != NULL ? self->view.focus : ember_outline_get_root (outline));
  ember_canvas_announce (self, description);
  ember_canvas_invalidate (self);
}

static void
reveal_row (EmberFlameGraph *self, guint depth)
{
  double row_height = ember_canvas_get_painter (self)->row_height;

  ember_canvas_reveal (self, MAX ((double) depth - 1, 0) * row_height,
                       (depth + ROWS_OF_CONTEXT) * row_height);
}

/* In a web service the user's code lies beneath a screenful of framework frames. */
static void
reveal_hot_path (EmberFlameGraph *self)
{
  EmberOutline *outline = self->view.outline;
  const EmberBranch *branch = ember_outline_follow_change (outline, ember_outline_get_root (outline));

  while (branch->depth > 0 &&
         (ember_outline_is_inverted (outline) ||
          ember_profile_symbol (profile_of (self), branch->symbol)->owner != EMBER_OWNER_MINE))
    branch = branch->parent;
  reveal_row (self, branch->depth);
}

static gboolean
is_other_graph (const EmberOutline *shown, const EmberProfile *profile, gboolean is_inverted)
{
  return shown == NULL || !ember_profiles_are_alike (ember_outline_get_profile (shown), profile) ||
         ember_outline_is_inverted (shown) != is_inverted;
}

void
ember_flame_graph_show (EmberFlameGraph *self, EmberProfile *profile, EmberSelection *selection)
{
  const EmberZoom *zoom = ember_selection_get_zoom (selection);
  gboolean is_new = is_other_graph (self->view.outline, profile, zoom->is_inverted);
  gboolean has_zoomed = !ember_path_equal (zoom->path, self->zoom_path);

  g_set_object (&self->selection, selection);
  if (is_new || profile != profile_of (self))
    {
      g_clear_pointer (&self->view.outline, ember_outline_free);
      self->view.outline = ember_outline_new (profile, zoom->is_inverted);
    }
  if (is_new || has_zoomed)
    {
      self->view.from = 0;
      self->view.to = 1;
      g_clear_pointer (&self->zoom_path, g_array_unref);
      self->zoom_path = zoom->path != NULL ? g_array_ref (zoom->path) : NULL;
    }
  self->view.zoom = ember_outline_find (self->view.outline, zoom->path);
  locate_focus (self);

  if (has_zoomed && self->view.zoom != NULL && self->view.zoom->depth > 0)
    reveal_row (self, self->view.zoom->depth);
  else if (is_new)
    reveal_hot_path (self);
}

static gboolean
is_related (const EmberBranch *a, const EmberBranch *b)
{
  while (a->depth > b->depth)
    a = a->parent;
  while (b->depth > a->depth)
    b = b->parent;
  return a == b;
}

static void
zoom_to (EmberFlameGraph *self, const EmberBranch *branch)
{
  g_autoptr (GArray) path = branch != NULL ? ember_branch_dup_path (branch) : NULL;

  self->view.from = 0;
  self->view.to = 1;
  ember_canvas_invalidate (self);
  ember_selection_set_zoom (self->selection,
                            &(EmberZoom){ ember_outline_is_inverted (self->view.outline), path });
}

void
ember_flame_graph_reveal_focus (EmberFlameGraph *self)
{
  locate_focus (self);
  if (self->view.focus == NULL)
    return;
  reveal_row (self, self->view.focus->depth);
  if (self->view.zoom != NULL && !is_related (self->view.focus, self->view.zoom))
    zoom_to (self, NULL);
}

void
ember_flame_graph_set_matches (EmberFlameGraph *self, const guint8 *matches)
{
  self->view.matches = matches;
  ember_canvas_invalidate (self);
}

static void
focus_on (EmberFlameGraph *self, const EmberBranch *branch)
{
  g_clear_pointer (&self->cursor, g_array_unref);
  self->cursor = branch != NULL ? ember_branch_dup_path (branch) : NULL;
  ember_selection_set_focus (
      self->selection, &(EmberFocus){ branch != NULL ? branch->symbol : 0,
                                      ember_outline_is_inverted (self->view.outline) ? NULL : self->cursor });
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  EmberFlameView *view = &EMBER_FLAME_GRAPH (canvas)->view;

  view->scroll = scroll;
  return view->outline != NULL ? ember_paint_flame_graph (painter, box, view) + painter->row_height : 0;
}

static void
paint_overlay (EmberCanvas *canvas, EmberPainter *painter, EmberBox box)
{
  const EmberOutline *outline = EMBER_FLAME_GRAPH (canvas)->view.outline;
  const EmberHit *hovered = ember_canvas_get_hovered (canvas);
  const GArray *hits = ember_canvas_get_list (canvas)->hits;

  for (guint i = 0; hovered != NULL && i < hits->len; i++)
    {
      const EmberHit *hit = &g_array_index (hits, EmberHit, i);

      if (hit->id == hovered->id)
        ember_paint_fill (
            painter, (EmberBox){ hit->box.x, hit->box.y, MAX (hit->box.width - 1, 1), hit->box.height - 1 },
            ember_color_fade (painter->theme.text, hit == hovered ? 0.18 : 0.1));
    }
  if (outline != NULL)
    ember_canvas_paint_notes (canvas, painter, (EmberStage){ ember_outline_get_profile (outline) });
}

static char *
describe (EmberCanvas *canvas, const EmberHit *hit, double x)
{
  return describe_branch (EMBER_FLAME_GRAPH (canvas), hit->data);
}

static void
click (EmberCanvas *canvas, const EmberHit *hit, int n_presses, GdkModifierType modifiers)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (canvas);

  /* The first click may have scrolled, so the second goes by the focus and not by the pointer. */
  if (n_presses == 2)
    zoom_to (self, self->view.focus);
  else
    focus_on (self, hit != NULL ? hit->data : NULL);
}

static void
move (EmberCanvas *canvas, double factor, double x, double distance)
{
  EmberFlameView *view = &EMBER_FLAME_GRAPH (canvas)->view;
  double width = MAX (ember_canvas_get_box (canvas).width, 1);
  double old_span = view->to - view->from;
  double span = CLAMP (old_span / factor, NARROWEST_VIEW, 1);

  view->from = CLAMP (view->from + (x * (old_span - span) + distance * span) / width, 0, 1 - span);
  view->to = view->from + span;
}

static const EmberBranch *
neighbour_of (EmberFlameGraph *self, EmberBranch *branch, guint key)
{
  EmberOutline *outline = self->view.outline;
  guint count;
  EmberBranch *family = ember_outline_get_children (
      outline, key == GDK_KEY_Down || branch->parent == NULL ? branch : branch->parent, &count);

  if (key == GDK_KEY_asterisk)
    return ember_outline_follow_change (outline, branch);
  if (key == GDK_KEY_Down || branch->parent == NULL)
    return count > 0 ? family : branch;
  if (key == GDK_KEY_Up)
    return branch->depth > 1 ? branch->parent : branch;
  return &family[CLAMP (branch - family + (key == GDK_KEY_Left ? -1 : 1), 0, (gssize) count - 1)];
}

static gboolean
is_zoomed (const EmberFlameGraph *self)
{
  return (self->view.zoom != NULL && self->view.zoom->depth > 0) || self->view.to - self->view.from < 1;
}

static gboolean
press_key (EmberCanvas *canvas, guint key, GdkModifierType modifiers)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (canvas);
  const EmberBranch *start = self->view.focus != NULL  ? self->view.focus
                             : self->view.zoom != NULL ? self->view.zoom
                                                       : ember_outline_get_root (self->view.outline);

  switch (key)
    {
    case GDK_KEY_Up:
    case GDK_KEY_Down:
    case GDK_KEY_Left:
    case GDK_KEY_Right:
    case GDK_KEY_asterisk:
      focus_on (self, neighbour_of (self, (EmberBranch *) start, key));
      return GDK_EVENT_STOP;
    case GDK_KEY_Return:
    case GDK_KEY_f:
      zoom_to (self, self->view.focus);
      return GDK_EVENT_STOP;
    case GDK_KEY_Escape:
      if (!is_zoomed (self))
        return GDK_EVENT_PROPAGATE;
      G_GNUC_FALLTHROUGH;
    case GDK_KEY_0:
      zoom_to (self, NULL);
      return GDK_EVENT_STOP;
    default:
      return GDK_EVENT_PROPAGATE;
    }
}

static void
on_zoom_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (widget);

  zoom_to (self, g_str_equal (name, "flame.zoom") ? self->view.focus : NULL);
}

static void
ember_flame_graph_finalize (GObject *object)
{
  EmberFlameGraph *self = EMBER_FLAME_GRAPH (object);

  g_clear_pointer (&self->view.outline, ember_outline_free);
  g_clear_pointer (&self->zoom_path, g_array_unref);
  g_clear_pointer (&self->cursor, g_array_unref);
  g_clear_object (&self->selection);
  G_OBJECT_CLASS (ember_flame_graph_parent_class)->finalize (object);
}

static void
ember_flame_graph_class_init (EmberFlameGraphClass *klass)
{
  EmberCanvasClass *canvas_class = EMBER_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_flame_graph_finalize;
  canvas_class->paint = paint;
  canvas_class->paint_overlay = paint_overlay;
  canvas_class->describe = describe;
  canvas_class->click = click;
  canvas_class->move = move;
  canvas_class->press_key = press_key;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "flame.zoom", NULL, on_zoom_action);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "flame.reset-zoom", NULL, on_zoom_action);
}

static void
ember_flame_graph_init (EmberFlameGraph *self)
{
}
