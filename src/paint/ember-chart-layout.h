#pragma once

#include "ember-painter.h"

/* Paints a line from zero up, with its scale. @points is an array of EmberVertex in order of x, which
 * runs from @from to @to; a y that is NaN leaves a gap. @unit is as ember_format_measure() takes it. */
void ember_paint_chart (EmberPainter *painter,
                        EmberBox box,
                        const GArray *points,
                        double from,
                        double to,
                        const char *unit);
