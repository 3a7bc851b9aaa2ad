#pragma once

#include "ember-painter.h"
#include "ember-profile.h"

/* What goes with a differential flame graph. Both paint one row. */

/* What the colours mean. Returns: its width. */
double ember_paint_change_legend (EmberPainter *painter, EmberBox box);

/* The methods that have vanished, which have no width in the graph. @gone is from
 * ember_profile_list_gone(), and each hit's data is one of its rows. */
void
ember_paint_gone_strip (EmberPainter *painter, EmberBox box, const EmberProfile *profile, const GArray *gone);
