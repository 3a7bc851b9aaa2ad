#pragma once

#include "ember-ruler.h"
#include "ember-tracks.h"

/* The bodies of the timeline's tracks. Each looks up one column of pixels at a time, so its cost
 * does not depend on how much the trace holds. */
typedef struct
{
  EmberPainter *painter;
  const EmberTimelineView *view;
  EmberAxis axis;
  EmberBox visible; /* rows outside it need not be painted */
} EmberTrackCanvas;

void ember_paint_activity (const EmberTrackCanvas *canvas, EmberBox box);
void ember_paint_heap (const EmberTrackCanvas *canvas, EmberBox box);
void ember_paint_pool_counters (const EmberTrackCanvas *canvas, EmberBox box);
void ember_paint_counter (const EmberTrackCanvas *canvas, EmberBox box, const EmberCounter *counter);

/* Shares the height of @box among the rows of @kind. */
void ember_paint_spans (const EmberTrackCanvas *canvas, EmberBox box, EmberSpanKind kind);
/* Lays the GC's pauses over @box. */
void ember_paint_pauses (const EmberTrackCanvas *canvas, EmberBox box, double opacity);

void ember_paint_thread_states (const EmberTrackCanvas *canvas, EmberBox box, const EmberThreadLane *lane);
void ember_paint_stack_chart (const EmberTrackCanvas *canvas, EmberBox box, const EmberThreadLane *lane);

/* Paints neighbouring columns of one colour as one box. Begin with `box` set and nothing else,
 * add every column from left to right, then end with one that has no colour. */
typedef struct
{
  EmberBox box;
  EmberColor color;
} EmberStrip;

void ember_strip_add (EmberStrip *self, EmberPainter *painter, double x, EmberColor color);
