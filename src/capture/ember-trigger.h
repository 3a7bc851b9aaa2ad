#pragma once

#include "ember-gauges.h"

/* A condition on one gauge, such as "cpu>80%" or "p95 > 250ms for 5s". */
typedef struct
{
  EmberGauge gauge;
  gboolean is_above;
  double threshold;
  gint64 duration; /* for which it must hold, in microseconds */

  /*< private >*/
  gint64 held;
} EmberTrigger;

/* A mistake is an EMBER_ERROR_USAGE. */
gboolean ember_trigger_parse (EmberTrigger *self, const char *text, GError **error);

/* Give it each reading in turn. Returns: whether it has now held for long enough. */
gboolean ember_trigger_feed (EmberTrigger *self, const EmberGaugeReading *reading);
