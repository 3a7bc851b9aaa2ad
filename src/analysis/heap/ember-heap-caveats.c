#include "ember-heap-caveats.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-warnings.h"

static const struct
{
  EmberHeapFlaws flaw;
  const char *code;
  const char *problem;
  const char *remedy;
} flaws[] = {
  { EMBER_HEAP_INCOMPLETE, "heap-incomplete",
    N_ ("The heap snapshot is incomplete: objects or references were lost, so sizes are too low and live "
        "objects may look unreachable."),
    N_ ("Take it again with a buffer of at least 32 bytes for each object and 12 for each reference.") },
  { EMBER_HEAP_CAPPED, "heap-capped",
    N_ ("The heap snapshot is capped: dotnet-gcdump stops at 10 million objects, so sizes are too low."),
    N_ ("Take it again with “emberline-cli snapshot”, which has no such limit.") },
  { EMBER_HEAP_SAMPLED, "heap-sampled",
    N_ ("The heap snapshot is sampled: all counts and sizes are estimates, scaled up from the objects that "
        "were kept."),
    N_ ("For exact figures, raise PerfView’s “Max Dump K Objs”, or use dotnet-gcdump.") },
  { EMBER_HEAP_UNNAMED, "heap-unnamed-types", NULL,
    N_ ("The runtime sends each name only once while any recording is running. End the others, and take it "
        "again.") },
};

static char *
dup_problem (const EmberHeapSnapshot *snapshot, gsize position)
{
  g_autofree char *count = ember_format_count (snapshot->n_unnamed_types);

  if (flaws[position].problem != NULL)
    return g_strdup (_ (flaws[position].problem));
  return g_strdup_printf (ngettext ("%s type in the heap snapshot has no name, and is shown by its id.",
                                    "%s types in the heap snapshot have no name, and are shown by their ids.",
                                    snapshot->n_unnamed_types),
                          count);
}

char *
ember_heap_snapshot_dup_caveat (const EmberHeapSnapshot *snapshot)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (flaws); i++)
    if (snapshot->flaws & flaws[i].flaw)
      {
        g_autofree char *problem = dup_problem (snapshot, i);

        g_string_append_printf (text, "%s%s", text->len > 0 ? " " : "", problem);
      }
  return text->len > 0 ? g_strdup (text->str) : NULL;
}

void
ember_heap_add_warnings (GArray *warnings, const EmberIndex *index)
{
  for (gsize i = 0; i < G_N_ELEMENTS (flaws); i++)
    for (guint position = 0; position < index->heaps->len; position++)
      {
        const EmberHeapSnapshot *snapshot = g_ptr_array_index (index->heaps, position);

        if (snapshot->flaws & flaws[i].flaw)
          {
            g_array_append_vals (
                warnings, &(EmberWarning){ flaws[i].code, dup_problem (snapshot, i), _ (flaws[i].remedy) },
                1);
            break;
          }
      }
}

const char *
ember_heap_get_absence (void)
{
  return _ ("There is no heap snapshot in this file. Take one with “emberline-cli snapshot” or "
            "“dotnet-gcdump collect”.");
}
