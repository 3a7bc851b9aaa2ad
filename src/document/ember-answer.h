#pragma once

#include "compare/ember-comparison.h"

/* All that the views need to know of one selection. */
typedef struct
{
  EmberProfile *profile; /* the current side of the comparison, if there is one */
  gint64 whole;          /* the metric over the whole trace */
  gint64 waiting;        /* for the metric "active", the waiting that is left out of the selection */
  char *blame;           /* which terms have left the profile empty; nullable */

  /* With a baseline, either the first two are set or the last is. */
  EmberComparison *comparison;
  GArray *gone; /* see ember_profile_list_gone() */
  GError *refusal;
} EmberAnswer;

/* @baseline is nullable. Blocks; call from any thread. */
EmberAnswer *ember_answer_new (EmberTrace *trace, const EmberQuery *query, const EmberBaseline *baseline);
void ember_answer_free (EmberAnswer *self);
