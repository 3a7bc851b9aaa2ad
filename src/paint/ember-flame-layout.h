#pragma once

#include "ember-outline.h"
#include "ember-painter.h"

/* How a flame graph is being looked at. None of it changes a number. */
typedef struct
{
  EmberOutline *outline;
  const EmberBranch *zoom; /* the branch that has the full width; NULL for the root */
  double from;             /* the part of that width which is in view, within 0 to 1 */
  double to;
  double scroll;
  const EmberBranch *focus; /* nullable */
  guint32 focus_symbol;
  const guint8 *matches; /* a byte for each symbol; NULL when there is no search */
} EmberFlameView;

/* Paints the root at the top and the heaviest child at the left. The work follows the pixels:
 * what is narrower than one is not visited. Returns: the height of the whole graph. */
double ember_paint_flame_graph (EmberPainter *painter, EmberBox box, const EmberFlameView *view);

/* Returns: (transfer full): what the root of @profile stands for, with its total. */
char *ember_profile_dup_root_label (const EmberProfile *profile);
