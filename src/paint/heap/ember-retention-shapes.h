#pragma once

#include "ember-painter.h"

/* The parts that a retention graph is drawn from. */

/* A box with a name, and lesser lines beneath it. */
typedef struct
{
  const char *title;
  const char *caption; /* may be empty */
  EmberTextStyle style;
  EmberColor fill;
  EmberColor border; /* 0 for none */
  double border_width;
} EmberCard;

/* The width that needs no breaks. */
double ember_card_measure_width (EmberPainter *painter, const EmberCard *card);
double ember_card_measure_height (EmberPainter *painter, const EmberCard *card, double width);

/* Names are never cut short: they break between their words, or failing that anywhere. */
void ember_paint_card (EmberPainter *painter, EmberBox box, const EmberCard *card);

/* Paints a band that leaves @from downwards, is above @to within @bend, and ends there in a point. */
void ember_paint_flow (EmberPainter *painter,
                       EmberVertex from,
                       EmberVertex to,
                       double bend,
                       double width,
                       EmberColor color);

/* Scales about the origin and then moves the items from @first_item on, and likewise the hits. */
void ember_display_list_transform (EmberDisplayList *list,
                                   guint first_item,
                                   guint first_hit,
                                   double scale,
                                   EmberVertex shift);
