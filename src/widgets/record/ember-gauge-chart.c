#include "ember-gauge-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-chart-layout.h"
#include "ember-format.h"

#define PADDING 10
#define SHORTEST_SECONDS 60

struct _EmberGaugeChart
{
  EmberCanvas parent_instance;
  EmberGauge gauge;
  GArray *points; /* of EmberVertex: seconds, and the value */
};

G_DEFINE_FINAL_TYPE (EmberGaugeChart, ember_gauge_chart, EMBER_TYPE_CANVAS)

static EmberVertex
get_latest (EmberGaugeChart *self)
{
  return self->points->len > 0 ? g_array_index (self->points, EmberVertex, self->points->len - 1)
                               : (EmberVertex){ 0, NAN };
}

static char *
format_latest (EmberGaugeChart *self)
{
  return isnan (get_latest (self).y)
             ? g_strdup (_ ("no reading"))
             : ember_format_measure (get_latest (self).y, ember_gauges[self->gauge].unit);
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  EmberGaugeChart *self = EMBER_GAUGE_CHART (canvas);
  g_autofree char *value = format_latest (self);
  EmberBox chart = ember_box_inset (box, PADDING, PADDING);
  EmberBox heading = { chart.x, chart.y - 2, chart.width, painter->row_height };

  heading.width -=
      ember_paint_text (painter, heading, value, EMBER_TEXT_BOLD, painter->theme.text, 1) + PADDING;
  ember_paint_text (painter, heading, _ (ember_gauges[self->gauge].label), EMBER_TEXT_NORMAL,
                    painter->theme.text, 0);
  chart.y += heading.height;
  chart.height -= heading.height;
  ember_paint_chart (painter, chart, self->points, 0, MAX (get_latest (self).x, SHORTEST_SECONDS),
                     ember_gauges[self->gauge].unit);
  return 0;
}

GtkWidget *
ember_gauge_chart_new (EmberGauge gauge)
{
  EmberGaugeChart *self = g_object_new (EMBER_TYPE_GAUGE_CHART, "width-request", 280, "height-request", 112,
                                        "overflow", GTK_OVERFLOW_HIDDEN, NULL);

  self->gauge = gauge;
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ (ember_gauges[gauge].label), -1);
  return GTK_WIDGET (self);
}

void
ember_gauge_chart_show (EmberGaugeChart *self, const GArray *history)
{
  g_autofree char *value = NULL;

  g_array_set_size (self->points, 0);
  for (guint i = 0; i < history->len; i++)
    {
      const EmberGaugeReading *reading = &g_array_index (history, EmberGaugeReading, i);
      EmberVertex point = { (double) reading->time / G_USEC_PER_SEC, reading->values[self->gauge] };

      g_array_append_val (self->points, point);
    }
  value = format_latest (self);
  ember_canvas_announce (self, value);
  ember_canvas_invalidate (self);
}

static void
ember_gauge_chart_finalize (GObject *object)
{
  g_array_unref (EMBER_GAUGE_CHART (object)->points);
  G_OBJECT_CLASS (ember_gauge_chart_parent_class)->finalize (object);
}

static void
ember_gauge_chart_class_init (EmberGaugeChartClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gauge_chart_finalize;
  EMBER_CANVAS_CLASS (klass)->paint = paint;
}

static void
ember_gauge_chart_init (EmberGaugeChart *self)
{
  self->points = g_array_new (FALSE, FALSE, sizeof (EmberVertex));
}
