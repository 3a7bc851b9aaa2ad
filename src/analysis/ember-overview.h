#pragma once

#include "ember-scorecard.h"

/* A trace and its scorecard in words, as `info` and the Summary page both show them. */
typedef struct
{
  const char *label;
  char *value;
  char *detail; /* nullable */
  gboolean is_recorded;
  EmberSpanKind kind; /* of the spans that a line of the scorecard counts, or EMBER_N_SPAN_KINDS */
} EmberOverviewLine;

/* Both return (transfer full) arrays of EmberOverviewLine. */
GArray *ember_overview_of_process (const EmberTrace *trace);
GArray *ember_overview_of_scorecard (const EmberTrace *trace, const EmberScorecard *scorecard);
