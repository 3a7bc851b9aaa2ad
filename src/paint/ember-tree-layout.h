#pragma once

#include "ember-outline.h"
#include "ember-painter.h"

/* Paints a call tree as a table, with as many of its costliest branches as @box has rows for.
 * Returns: the height that it took. */
double ember_paint_call_tree (EmberPainter *painter, EmberBox box, EmberOutline *outline);
