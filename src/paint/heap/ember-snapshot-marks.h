#pragma once

#include "ember-ruler.h"

/* Paints the timeline's track of heap snapshots: a flag for each, with its size. Its hits are of @hit_kind,
 * with a position among the snapshots of @index for their id, and the snapshot for their data. */
void ember_paint_snapshot_marks (EmberPainter *painter,
                                 EmberBox box,
                                 const EmberAxis *axis,
                                 const EmberIndex *index,
                                 EmberHitKind hit_kind);
