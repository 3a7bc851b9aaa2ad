#pragma once

#include "ember-model.h"

/* Returns: for scripts, how well the duration of @span is known, such as "measured" or "inferred". */
const char *ember_span_get_timing (const EmberSpan *span);
