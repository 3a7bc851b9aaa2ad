#pragma once

#include "ember-painter.h"
#include "findings/ember-diagnosis.h"

/* Paints where the time went: a bar for the selection, one each for its typical and its slowest
 * requests, and a legend. A hit's id is an EmberSpent, and its data an EmberTimeSplit.
 * Returns: the height that it needs, which does not depend on @box. */
double ember_paint_time_splits (EmberPainter *painter, EmberBox box, const EmberDiagnosis *diagnosis);

/* Returns: (transfer full): the same in words, a line for each bar. */
char *ember_time_splits_dup_text (const EmberDiagnosis *diagnosis);
