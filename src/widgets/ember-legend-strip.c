#include "ember-legend-strip.h"

#include <glib/gi18n.h>

#include "ember-change-layout.h"
#include "ember-legend.h"

struct _EmberLegendStrip
{
  EmberCanvas parent_instance;
  gboolean is_of_changes;
};

G_DEFINE_FINAL_TYPE (EmberLegendStrip, ember_legend_strip, EMBER_TYPE_CANVAS)

void
ember_legend_strip_set_of_changes (EmberLegendStrip *self, gboolean is_of_changes)
{
  self->is_of_changes = is_of_changes;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  is_of_changes ? _ ("Colours say how a frame’s cost has changed")
                                                : _ ("Colours say whose code a frame is"),
                                  -1);
  ember_canvas_invalidate (self);
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  if (EMBER_LEGEND_STRIP (canvas)->is_of_changes)
    ember_paint_change_legend (painter, box);
  else
    ember_paint_legend (painter, box);
  return box.height;
}

static void
ember_legend_strip_measure (GtkWidget *widget,
                            GtkOrientation orientation,
                            int for_size,
                            int *minimum,
                            int *natural,
                            int *minimum_baseline,
                            int *natural_baseline)
{
  EmberPainter *painter = ember_canvas_get_painter (widget);
  double width = ember_paint_legend (painter, (EmberBox){ 0, 0, G_MAXINT, painter->row_height });

  ember_display_list_free (ember_painter_finish (painter));
  *minimum = orientation == GTK_ORIENTATION_VERTICAL ? (int) painter->row_height : 0;
  *natural = orientation == GTK_ORIENTATION_VERTICAL ? *minimum : (int) width;
}

static void
ember_legend_strip_class_init (EmberLegendStripClass *klass)
{
  EMBER_CANVAS_CLASS (klass)->paint = paint;
  GTK_WIDGET_CLASS (klass)->measure = ember_legend_strip_measure;
}

static void
ember_legend_strip_init (EmberLegendStrip *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
}
