#pragma once

#include "ember-canvas.h"
#include "ember-gauges.h"

/* One gauge of a watched process, over all the time that it has been watched. */
#define EMBER_TYPE_GAUGE_CHART (ember_gauge_chart_get_type ())
G_DECLARE_FINAL_TYPE (EmberGaugeChart, ember_gauge_chart, EMBER, GAUGE_CHART, EmberCanvas)

GtkWidget *ember_gauge_chart_new (EmberGauge gauge);

/* @history is an array of EmberGaugeReading. */
void ember_gauge_chart_show (EmberGaugeChart *self, const GArray *history);
