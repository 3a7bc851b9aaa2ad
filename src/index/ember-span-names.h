#pragma once

#include "ember-model.h"

/* How exported files spell what a span is. Files outlast releases, so these never change. */

extern const char *const ember_span_kind_names[EMBER_N_SPAN_KINDS];

typedef struct
{
  const char *name; /* NULL ends the list */
  EmberSpanFlags flag;
} EmberSpanFlagName;

extern const EmberSpanFlagName ember_span_flag_names[];
