#pragma once

#include "ember-painter.h"
#include "picture/ember-sheet.h"

/* Paints all of @sheet, with a hit for each row that is about something. Returns: its height. */
double ember_paint_sheet (EmberPainter *painter, EmberBox box, const EmberSheet *sheet);
