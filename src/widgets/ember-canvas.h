#pragma once

#include <adwaita.h>

#include "ember-painter.h"

/* A widget that shows a display list, scrolled up and down by a GtkScrolledWindow. It gives all
 * drawn views the same pointer, wheel and keys. Its property "menu" is the context menu. */
#define EMBER_TYPE_CANVAS (ember_canvas_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberCanvas, ember_canvas, EMBER, CANVAS, GtkWidget)

/* All but paint are optional. A hit is NULL where there is nothing, and lasts until the next change. */
struct _EmberCanvasClass
{
  GtkWidgetClass parent_class;

  /* Returns: the height of all that there is to scroll through. */
  double (*paint) (EmberCanvas *self, EmberPainter *painter, EmberBox box, double scroll);
  /* For what follows the pointer. It is painted on every frame, over the rest, which is cached. */
  void (*paint_overlay) (EmberCanvas *self, EmberPainter *painter, EmberBox box);
  /* Returns: (transfer full) (nullable): a tooltip as plain text, whose first line is its heading. */
  char *(*describe) (EmberCanvas *self, const EmberHit *hit, double x);
  /* @n_presses is 0 for the click that opens the context menu. */
  void (*click) (EmberCanvas *self, const EmberHit *hit, int n_presses, GdkModifierType modifiers);
  /* Magnifies by @factor about @x, then moves the view by @distance pixels. */
  void (*move) (EmberCanvas *self, double factor, double x, double distance);
  gboolean (*press_key) (EmberCanvas *self, guint key, GdkModifierType modifiers);
};

EmberTheme ember_get_current_theme (void);

/* These take any subclass. */

/* Call whenever what it paints has changed, before anything that its hits point to goes away. */
void ember_canvas_invalidate (gpointer self);
EmberPainter *ember_canvas_get_painter (gpointer self);
EmberBox ember_canvas_get_box (gpointer self);
const EmberDisplayList *ember_canvas_get_list (gpointer self);

/* Returns: whether the pointer is over the canvas, and where. */
gboolean ember_canvas_get_pointer (gpointer self, EmberVertex *point);
/* Returns: (nullable) */
const EmberHit *ember_canvas_get_hovered (gpointer self);

void ember_canvas_scroll_to (gpointer self, double scroll);
/* Scrolls as little as brings @top to @bottom of the content into view. */
void ember_canvas_reveal (gpointer self, double top, double bottom);

/* Tells a screen reader what has the focus within the canvas. */
void ember_canvas_announce (gpointer self, const char *text);
