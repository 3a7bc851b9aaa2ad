#pragma once

#include "ember-ruler.h"
#include "ember-tracks.h"

/* Paints the ruler and the pinned tracks at the top, and the others scrolled beneath them.
 * Returns: the height that all of it would take. */
double ember_paint_timeline (EmberPainter *painter, EmberBox box, const EmberTimelineView *view);

/* Paints the selection's range over a timeline. It is apart so that a drag repaints nothing else. */
void ember_paint_timeline_range (EmberPainter *painter, EmberBox box, const EmberTimelineView *view);

/* Returns: where time runs in a timeline that is painted in @box. */
EmberAxis ember_timeline_get_axis (const EmberPainter *painter, EmberBox box, const EmberTimelineView *view);

/* Returns: the scroll position nearest to the present one at which the track is in sight. */
double ember_timeline_scroll_to_track (const EmberPainter *painter,
                                       EmberBox box,
                                       const EmberTimelineView *view,
                                       EmberTrackKey key);
