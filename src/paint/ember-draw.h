#pragma once

#include <cairo.h>

#include "ember-display-list.h"

/* The side of the square that a hatching repeats in. */
#define EMBER_HATCH_PERIOD 6

void ember_item_draw (const EmberItem *item, cairo_t *cr);
void ember_display_list_draw (const EmberDisplayList *self, cairo_t *cr);
