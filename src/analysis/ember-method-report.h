#pragma once

#include "ember-density.h"
#include "ember-hot-spots.h"

/* All that one symbol of a profile has to do with. Recursion counts once in each row. */
typedef struct
{
  EmberProfile *profile;
  guint32 symbol;
  EmberCost self;
  EmberCost total;
  EmberChange self_change; /* these two are for a compared profile */
  EmberChange total_change;
  gboolean has_safe_points; /* some of its own cost was sampled in a safe point that it called */

  /* Of EmberHotSpot, largest first. */
  GArray *callers;
  GArray *callees;
  GArray *threads;

  EmberDensity *occurrences; /* when it was on a stack, in or out of the range */
} EmberMethodReport;

/* Blocks; call from any thread. */
EmberMethodReport *ember_method_report_new (EmberProfile *profile, guint32 symbol);
void ember_method_report_free (EmberMethodReport *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMethodReport, ember_method_report_free)
