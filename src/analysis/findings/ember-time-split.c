#include "findings/ember-time-split.h"

#include <glib/gi18n.h>

#include "ember-format.h"

#define LEAST_SHOWN_SHARE 0.005

static const struct
{
  const char *id;
  const char *label;
} parts[EMBER_N_SPENT] = {
  /* Translators: these say where time went. */
  { "own", N_ ("Your code") }, { "framework", N_ ("Framework") },
  { "gc", N_ ("GC") },         { "jit", N_ ("JIT") },
  { "lock", N_ ("Locks") },    { "blocked", N_ ("Blocked pool threads") },
  { "io", N_ ("IO") },         { "unseen", N_ ("Awaiting or unseen") },
};

const char *
ember_spent_get_id (EmberSpent part)
{
  return parts[part].id;
}

const char *
ember_spent_get_label (EmberSpent part)
{
  return _ (parts[part].label);
}

char *
ember_time_split_dup_text (const EmberTimeSplit *self)
{
  EmberTimeSplit left = *self;
  GString *text = g_string_new (self->is_too_short ? _ ("Too short to sample") : NULL);

  for (guint i = 0; i < EMBER_N_SPENT && self->total > 0 && !self->is_too_short; i++)
    {
      g_autofree char *share = NULL;
      EmberSpent largest = 0;

      for (guint part = 1; part < EMBER_N_SPENT; part++)
        largest = left.parts[part] > left.parts[largest] ? part : largest;
      if ((double) left.parts[largest] < LEAST_SHOWN_SHARE * (double) self->total)
        break;
      share = ember_format_share ((double) left.parts[largest] / (double) self->total);
      g_string_append_printf (text, "%s%s %s", i > 0 ? ", " : "", ember_spent_get_label (largest), share);
      left.parts[largest] = 0;
    }
  return g_string_free (text, FALSE);
}
