#include "ember-span-timing.h"

#include "ember-span-names.h"

const char *
ember_span_get_timing (const EmberSpan *span)
{
  static const EmberSpanFlagName doubts[] = {
    { "unfinished", EMBER_SPAN_UNFINISHED }, { "untimed", EMBER_SPAN_UNTIMED },
    { "inferred", EMBER_SPAN_INFERRED },     { "guessed", EMBER_SPAN_GUESSED },
    { "sampled", EMBER_SPAN_SAMPLED },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (doubts); i++)
    if (span->flags & doubts[i].flag)
      return doubts[i].name;
  return "measured";
}
