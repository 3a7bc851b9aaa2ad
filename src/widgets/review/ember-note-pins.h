#pragma once

#include "ember-canvas.h"
#include "picture/ember-pins.h"

/* For a canvas's overlay: paints the number of each note that is about something in it. */
void ember_canvas_paint_notes (EmberCanvas *canvas, EmberPainter *painter, EmberStage stage);
