#pragma once

#include "ember-painter.h"

/* Both paint one row, from the left of @box, and return its width. */

/* What the colours of frames mean. */
double ember_paint_legend (EmberPainter *painter, EmberBox box);

/* What the colours of a thread's row mean. The kernel's context switches bring one more. */
double ember_paint_thread_legend (EmberPainter *painter, EmberBox box, gboolean has_switches);
