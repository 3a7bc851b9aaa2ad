#pragma once

#include "ember-painter.h"
#include "ember-span-list.h"

/* Paints a request and its parts, as ember_spans_of_request() lists them, a row for each beneath a
 * ruler that counts from the request's start. @focus is nullable. Returns: the height of it all. */
double ember_paint_waterfall (EmberPainter *painter,
                              EmberBox box,
                              double scroll,
                              const EmberTrace *trace,
                              const GPtrArray *spans,
                              const EmberSpan *focus);

/* Returns: the height of each row, and of the ruler. */
double ember_waterfall_get_row_height (const EmberPainter *painter);
