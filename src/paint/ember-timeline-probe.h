#pragma once

#include "ember-tracks.h"

/* Words for what is at a place on the timeline, for tooltips and screen readers. Each result is
 * (transfer full) plain text, whose first line is its heading. */

char *ember_track_describe_at (const EmberLanes *lanes, EmberTrackKey key, EmberRange column);
char *ember_span_describe (const EmberTrace *trace, const EmberSpan *span);
