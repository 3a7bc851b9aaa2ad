#include "ember-canvas.h"

#include <math.h>

#include "ember-draw.h"

#define ZOOM_STEP 1.4
#define PAN_SHARE 0.12
#define TOOLTIP_LINE_LIMIT 200

typedef struct
{
  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GMenuModel *menu;
  GtkWidget *popover;

  EmberPainter *painter;
  EmberDisplayList *list;
  GskRenderNode *node;
  EmberBox box;
  double content_height;
  EmberRange wanted; /* the stretch of content to bring into view once there is a size */
  gboolean is_allocating;

  gboolean has_pointer;
  EmberVertex pointer;
  double pinch_scale;
} EmberCanvasPrivate;

enum
{
  PROP_MENU = 1,
  PROP_HADJUSTMENT,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (EmberCanvas,
                                  ember_canvas,
                                  GTK_TYPE_WIDGET,
                                  G_ADD_PRIVATE (EmberCanvas)
                                      G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

static EmberCanvasPrivate *
private_of (gpointer self)
{
  return ember_canvas_get_instance_private (EMBER_CANVAS (self));
}

EmberTheme
ember_get_current_theme (void)
{
  AdwStyleManager *style = adw_style_manager_get_default ();

  return ember_theme_get (adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
}

void
ember_canvas_invalidate (gpointer self)
{
  EmberCanvasPrivate *priv = private_of (self);

  g_clear_pointer (&priv->list, ember_display_list_free);
  g_clear_pointer (&priv->node, gsk_render_node_unref);

  /* A resize, because a new height of the content may bring the scrollbar in or out. */
  if (!priv->is_allocating)
    gtk_widget_queue_resize (self);
  gtk_widget_queue_draw (self);
}

static void
on_style_changed (EmberCanvas *self)
{
  g_clear_pointer (&private_of (self)->painter, ember_painter_free);
  ember_canvas_invalidate (self);
}

EmberPainter *
ember_canvas_get_painter (gpointer self)
{
  EmberCanvasPrivate *priv = private_of (self);

  if (priv->painter == NULL)
    priv->painter = ember_painter_new (gtk_widget_get_pango_context (self), ember_get_current_theme ());
  return priv->painter;
}

EmberBox
ember_canvas_get_box (gpointer self)
{
  return private_of (self)->box;
}

static double
scroll_of (const EmberCanvasPrivate *priv)
{
  return priv->adjustments[GTK_ORIENTATION_VERTICAL] != NULL
             ? gtk_adjustment_get_value (priv->adjustments[GTK_ORIENTATION_VERTICAL])
             : 0;
}

const EmberDisplayList *
ember_canvas_get_list (gpointer self)
{
  EmberCanvasPrivate *priv = private_of (self);
  EmberPainter *painter = ember_canvas_get_painter (self);

  if (priv->list == NULL)
    {
      priv->content_height =
          priv->box.width > 0
              ? EMBER_CANVAS_GET_CLASS (self)->paint (self, painter, priv->box, scroll_of (priv))
              : 0;
      priv->list = ember_painter_finish (painter);
    }
  return priv->list;
}

gboolean
ember_canvas_get_pointer (gpointer self, EmberVertex *point)
{
  *point = private_of (self)->pointer;
  return private_of (self)->has_pointer;
}

const EmberHit *
ember_canvas_get_hovered (gpointer self)
{
  EmberVertex point;

  return ember_canvas_get_pointer (self, &point)
             ? ember_display_list_pick (ember_canvas_get_list (self), point.x, point.y)
             : NULL;
}

void
ember_canvas_reveal (gpointer self, double top, double bottom)
{
  private_of (self)->wanted = (EmberRange){ (gint64) top, (gint64) bottom };
  gtk_widget_queue_resize (self);
}

void
ember_canvas_scroll_to (gpointer self, double scroll)
{
  ember_canvas_reveal (self, scroll, scroll + MAX (private_of (self)->box.height, 1));
}

void
ember_canvas_announce (gpointer self, const char *text)
{
  gtk_accessible_update_property (self, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static void
ember_canvas_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberCanvasPrivate *priv = private_of (widget);
  GtkAdjustment *adjustment = priv->adjustments[GTK_ORIENTATION_VERTICAL];
  double scroll = scroll_of (priv);

  priv->is_allocating = TRUE;
  if (width != priv->box.width || height != priv->box.height)
    ember_canvas_invalidate (widget);
  priv->box = (EmberBox){ 0, 0, width, height };
  ember_canvas_get_list (widget);

  if (priv->wanted.to > priv->wanted.from)
    scroll = MIN ((double) priv->wanted.from, MAX (scroll, (double) priv->wanted.to - height));
  priv->wanted = (EmberRange){ 0 };
  if (adjustment != NULL)
    gtk_adjustment_configure (adjustment, scroll, 0, MAX (priv->content_height, height),
                              priv->painter->row_height, height * 0.9, height);
  if (priv->popover != NULL)
    gtk_popover_present (GTK_POPOVER (priv->popover));
  priv->is_allocating = FALSE;
}

/* As pixels, or the node would record each item and play them all again whenever the overlay moves.
 * Not as a texture, which GTK 4.8 converts for every frame that it draws without a GPU. */
static GskRenderNode *
render_list (const EmberDisplayList *list, EmberBox box, int scale)
{
  GskRenderNode *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (0, 0, box.width, box.height));
  cairo_surface_t *pixels =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) box.width * scale, (int) box.height * scale);
  cairo_t *cr;

  cairo_surface_set_device_scale (pixels, scale, scale);
  cr = cairo_create (pixels);
  ember_display_list_draw (list, cr);
  cairo_destroy (cr);

  cr = gsk_cairo_node_get_draw_context (node);
  cairo_set_source_surface (cr, pixels, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (pixels);
  return node;
}

/* Overlays are mostly a few rectangles, which as nodes of their own repaint only where they change. */
static void
append_overlay (GtkSnapshot *snapshot, const EmberDisplayList *list)
{
  for (guint i = 0; i < list->items->len; i++)
    {
      const EmberItem *item = &g_array_index (list->items, EmberItem, i);
      EmberBox box = ember_item_get_bounds (item);
      graphene_rect_t bounds = GRAPHENE_RECT_INIT (box.x, box.y, box.width, box.height);
      cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &bounds);

      ember_item_draw (item, cr);
      cairo_destroy (cr);
    }
}

static void
ember_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberCanvasPrivate *priv = private_of (widget);
  EmberCanvasClass *klass = EMBER_CANVAS_GET_CLASS (widget);
  g_autoptr (EmberDisplayList) overlay = NULL;

  if (priv->box.width == 0 || priv->box.height == 0)
    return;
  if (priv->node == NULL)
    priv->node =
        render_list (ember_canvas_get_list (widget), priv->box, gtk_widget_get_scale_factor (widget));
  gtk_snapshot_append_node (snapshot, priv->node);

  if (klass->paint_overlay == NULL)
    return;
  klass->paint_overlay (EMBER_CANVAS (widget), priv->painter, priv->box);
  overlay = ember_painter_finish (priv->painter);
  append_overlay (snapshot, overlay);
}

static gboolean
ember_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean is_for_keyboard, GtkTooltip *tooltip)
{
  EmberCanvasClass *klass = EMBER_CANVAS_GET_CLASS (widget);
  const EmberHit *hit =
      is_for_keyboard ? NULL : ember_display_list_pick (ember_canvas_get_list (widget), x, y);
  g_autofree char *text =
      hit != NULL && klass->describe != NULL ? klass->describe (EMBER_CANVAS (widget), hit, x) : NULL;
  g_autofree char *heading = NULL;
  g_autofree char *markup = NULL;
  const char *rest;

  if (text == NULL)
    return FALSE;
  rest = text + strcspn (text, "\n");
  heading = g_utf8_substring (text, 0, MIN (g_utf8_pointer_to_offset (text, rest), TOOLTIP_LINE_LIMIT));
  markup = g_markup_printf_escaped ("<b>%s</b>%s", heading, rest);
  gtk_tooltip_set_markup (tooltip, markup);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ x, (int) hit->box.y, 1, (int) hit->box.height });
  return TRUE;
}

static void
on_motion (EmberCanvas *self, double x, double y)
{
  private_of (self)->has_pointer = TRUE;
  private_of (self)->pointer = (EmberVertex){ x, y };
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (EmberCanvas *self)
{
  private_of (self)->has_pointer = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
open_menu (EmberCanvas *self, double x, double y)
{
  EmberCanvasPrivate *priv = private_of (self);

  if (priv->menu == NULL)
    return;
  if (priv->popover == NULL)
    {
      priv->popover = gtk_popover_menu_new_from_model (priv->menu);
      gtk_popover_set_has_arrow (GTK_POPOVER (priv->popover), FALSE);
      gtk_widget_set_halign (priv->popover, GTK_ALIGN_START);
      gtk_widget_set_parent (priv->popover, GTK_WIDGET (self));
    }
  gtk_popover_set_pointing_to (GTK_POPOVER (priv->popover), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (priv->popover));
}

static void
click (EmberCanvas *self, GtkGestureClick *gesture, int n_presses, double x, double y)
{
  const EmberHit *hit = ember_display_list_pick (ember_canvas_get_list (self), x, y);
  EmberHit copy = hit != NULL ? *hit : (EmberHit){ 0 };

  if (EMBER_CANVAS_GET_CLASS (self)->click != NULL)
    EMBER_CANVAS_GET_CLASS (self)->click (
        self, hit != NULL ? &copy : NULL, n_presses,
        gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture)));
}

static void
on_pressed (EmberCanvas *self, int n_presses, double x, double y, GtkGestureClick *gesture)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (gdk_event_triggers_context_menu (
          gtk_event_controller_get_current_event (GTK_EVENT_CONTROLLER (gesture))))
    {
      click (self, gesture, 0, x, y);
      open_menu (self, x, y);
    }
}

/* On release, so that the start of a drag is no click. */
static void
on_released (EmberCanvas *self, int n_presses, double x, double y, GtkGestureClick *gesture)
{
  if (gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture)) == GDK_BUTTON_PRIMARY)
    click (self, gesture, n_presses, x, y);
}

static gboolean
move (EmberCanvas *self, double factor, double steps)
{
  EmberCanvasPrivate *priv = private_of (self);

  if (EMBER_CANVAS_GET_CLASS (self)->move == NULL)
    return GDK_EVENT_PROPAGATE;
  EMBER_CANVAS_GET_CLASS (self)->move (self, factor,
                                       priv->has_pointer ? priv->pointer.x : priv->box.width / 2,
                                       steps * priv->box.width * PAN_SHARE);
  ember_canvas_invalidate (self);
  return GDK_EVENT_STOP;
}

static gboolean
on_scroll (EmberCanvas *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller));
  double per_step = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL ? 1 : 40;

  if (modifiers & GDK_CONTROL_MASK)
    return move (self, pow (ZOOM_STEP, -dy / per_step), 0);
  if ((modifiers & GDK_SHIFT_MASK) || fabs (dx) > fabs (dy))
    return move (self, 1, (dx + dy) / per_step);
  return GDK_EVENT_PROPAGATE;
}

static void
on_pinch_begin (EmberCanvas *self)
{
  private_of (self)->pinch_scale = 1;
}

static void
on_pinch (EmberCanvas *self, double scale)
{
  move (self, scale / private_of (self)->pinch_scale, 0);
  private_of (self)->pinch_scale = scale;
}

static gboolean
on_key_pressed (EmberCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  EmberCanvasClass *klass = EMBER_CANVAS_GET_CLASS (self);

  if (!gtk_widget_is_focus (GTK_WIDGET (self)) || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)))
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Menu || (key == GDK_KEY_F10 && (modifiers & GDK_SHIFT_MASK)))
    {
      open_menu (self, private_of (self)->box.width / 2, private_of (self)->box.height / 3);
      return GDK_EVENT_STOP;
    }

  key = gdk_keyval_to_lower (key);
  switch (key)
    {
    case GDK_KEY_w:
    case GDK_KEY_plus:
    case GDK_KEY_equal:
    case GDK_KEY_KP_Add:
      return move (self, ZOOM_STEP, 0);
    case GDK_KEY_s:
    case GDK_KEY_minus:
    case GDK_KEY_KP_Subtract:
      return move (self, 1 / ZOOM_STEP, 0);
    case GDK_KEY_a:
      return move (self, 1, -1);
    case GDK_KEY_d:
      return move (self, 1, 1);
    default:
      return klass->press_key != NULL &&
             klass->press_key (self, key == GDK_KEY_KP_Enter ? GDK_KEY_Return : key, modifiers);
    }
}

static void
ember_canvas_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (ember_canvas_parent_class)->system_setting_changed (widget, setting);
  on_style_changed (EMBER_CANVAS (widget));
}

static void
ember_canvas_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberCanvasPrivate *priv = private_of (object);

  if (id == PROP_MENU)
    g_value_set_object (value, priv->menu);
  else if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, priv->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
ember_canvas_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberCanvasPrivate *priv = private_of (object);

  if (id == PROP_MENU)
    g_set_object (&priv->menu, g_value_get_object (value));
  else if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_set_object (&priv->adjustments[id - PROP_HADJUSTMENT], g_value_get_object (value));
  if (id == PROP_VADJUSTMENT && g_value_get_object (value) != NULL)
    g_signal_connect_object (g_value_get_object (value), "value-changed",
                             G_CALLBACK (ember_canvas_invalidate), object, G_CONNECT_SWAPPED);
}

static void
ember_canvas_dispose (GObject *object)
{
  EmberCanvasPrivate *priv = private_of (object);

  g_clear_pointer (&priv->popover, gtk_widget_unparent);
  g_clear_object (&priv->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&priv->adjustments[GTK_ORIENTATION_VERTICAL]);
  g_clear_object (&priv->menu);
  g_clear_pointer (&priv->list, ember_display_list_free);
  g_clear_pointer (&priv->node, gsk_render_node_unref);
  g_clear_pointer (&priv->painter, ember_painter_free);
  G_OBJECT_CLASS (ember_canvas_parent_class)->dispose (object);
}

static void
ember_canvas_class_init (EmberCanvasClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = ember_canvas_get_property;
  object_class->set_property = ember_canvas_set_property;
  object_class->dispose = ember_canvas_dispose;
  widget_class->size_allocate = ember_canvas_size_allocate;
  widget_class->snapshot = ember_canvas_snapshot;
  widget_class->query_tooltip = ember_canvas_query_tooltip;
  widget_class->system_setting_changed = ember_canvas_system_setting_changed;

  g_object_class_install_property (object_class, PROP_MENU,
                                   g_param_spec_object ("menu", NULL, NULL, G_TYPE_MENU_MODEL,
                                                        G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "canvas");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static gpointer
add_controller (EmberCanvas *self, gpointer controller, const char *signal, GCallback callback)
{
  g_signal_connect_swapped (controller, signal, callback, self);
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
  return controller;
}

static void
ember_canvas_init (EmberCanvas *self)
{
  gpointer motion =
      add_controller (self, gtk_event_controller_motion_new (), "motion", G_CALLBACK (on_motion));
  gpointer clicks = add_controller (self, gtk_gesture_click_new (), "pressed", G_CALLBACK (on_pressed));
  gpointer pinch = add_controller (self, gtk_gesture_zoom_new (), "scale-changed", G_CALLBACK (on_pinch));

  add_controller (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
                  G_CALLBACK (on_scroll));
  add_controller (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key_pressed));
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (clicks, "released", G_CALLBACK (on_released), self);
  g_signal_connect_swapped (pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  gtk_gesture_single_set_button (clicks, 0);

  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (on_style_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (on_style_changed), NULL);
  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
}
