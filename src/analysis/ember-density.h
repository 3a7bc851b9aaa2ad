#pragma once

#include "ember-query.h"

/* An amount spread over the trace's time in fine bins, so that any stretch of it is summed in
 * constant time. It is for drawing: within a bin, the amount is taken to be even. */
typedef struct _EmberDensity EmberDensity;

EmberDensity *ember_density_new (gint64 duration);
/* Spreads @amount over the time from @start to @end. */
void ember_density_add (EmberDensity *self, gint64 start, gint64 end, double amount);
/* Call once, between the last addition and the first sum. */
void ember_density_seal (EmberDensity *self);
double ember_density_sum (const EmberDensity *self, EmberRange range);
void ember_density_free (EmberDensity *self);
