#pragma once

#include "ember-painter.h"

/* Both paint one row, from the left of @box, and return its width. */

/* What the colours of frames mean. */
double ember_paint_legend (EmberPainter *painter, EmberBox box);

/* What the colours of a thread's row mean. */
double ember_paint_thread_legend (EmberPainter *painter, EmberBox box);
/* One more colour of threads, for a trace that has the kernel's context switches. */
double ember_paint_preempted_legend (EmberPainter *painter, EmberBox box);
