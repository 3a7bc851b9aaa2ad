/* A heap that full collections do not bring back down, or that grows from one snapshot to another. */

#include <glib/gi18n.h>

#include "findings/ember-rules.h"
#include "heap/ember-retention-words.h"

#define LEAST_COLLECTIONS 3
#define LEAST_GROWTH 8e6
#define LEAST_FACTOR 1.25
#define CRITICAL_FACTOR 2.0
#define RISING_STEPS 0.75
/* A cache that has filled up grew too, but not in the second half. */
#define GROWTH_IN_SECOND_HALF 0.25
/* A snapshot holds only what is alive, so less growth than between collections is telling. */
#define LEAST_SNAPSHOT_GROWTH 500e3
#define LEAST_SNAPSHOT_FACTOR 1.1

/* Returns: the size of the heap that the collection which ended at @time left, or 0. */
static double
size_after (const EmberIndex *index, gint64 time)
{
  double size = 0;

  for (guint32 id = 1; id < index->counters->len; id++)
    {
      const EmberCounter *counter = ember_index_counter (index, id);
      gsize next = ember_find_time (counter->points->data, counter->points->len, sizeof (EmberPoint), time);

      /* The young generations hold what was allocated during a background collection. */
      if (counter->kind == EMBER_COUNTER_HEAP && next < counter->points->len &&
          !g_str_equal (counter->name, "heap-gen-0"))
        size += g_array_index (counter->points, EmberPoint, next).value;
    }
  return size;
}

static GArray *
list_sizes (const EmberInquiry *inquiry, guint least_generation)
{
  g_autoptr (GPtrArray) collections = ember_inquiry_list_spans (
      inquiry, EMBER_KIND (EMBER_SPAN_GC_BLOCKING) | EMBER_KIND (EMBER_SPAN_GC_BACKGROUND));
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (EmberPoint));

  for (guint i = 0; i < collections->len; i++)
    {
      const EmberSpan *span = g_ptr_array_index (collections, i);
      EmberPoint point = { ember_span_end (span),
                           span->generation >= least_generation && ember_span_is_timed (span)
                               ? size_after (inquiry->trace->index, ember_span_end (span))
                               : 0 };

      if (point.value > 0)
        g_array_append_val (sizes, point);
    }
  return sizes;
}

static double
lowest (const GArray *sizes, guint first, guint end)
{
  double value = G_MAXDOUBLE;

  for (guint i = first; i < end; i++)
    value = MIN (value, g_array_index (sizes, EmberPoint, i).value);
  return value;
}

/* Sizes swing with what happens to be in use, so it is the floor of each part that has to rise. */
static gboolean
is_climbing (const GArray *sizes)
{
  guint n_parts = MIN (sizes->len, 6);
  double floors[6];
  double growth;
  guint n_rising = 0;

  if (sizes->len < LEAST_COLLECTIONS)
    return FALSE;
  for (guint i = 0; i < n_parts; i++)
    {
      floors[i] = lowest (sizes, sizes->len * i / n_parts, sizes->len * (i + 1) / n_parts);
      n_rising += i > 0 && floors[i] > floors[i - 1] * 1.02;
    }
  growth = floors[n_parts - 1] - floors[0];
  return growth >= LEAST_GROWTH && floors[n_parts - 1] >= LEAST_FACTOR * floors[0] &&
         n_rising >= RISING_STEPS * (n_parts - 1) &&
         floors[n_parts - 1] - floors[n_parts / 2] >= GROWTH_IN_SECOND_HALF * growth;
}

static void
report (EmberInquiry *inquiry, const GArray *sizes, gboolean are_full)
{
  g_auto (EmberLedger) allocated =
      ember_ledger_of_events (inquiry, ember_trace_find_metric (inquiry->trace, "alloc"), 0);
  EmberPoint first = g_array_index (sizes, EmberPoint, 0);
  EmberPoint last = g_array_index (sizes, EmberPoint, sizes->len - 1);
  double bytes = (double) allocated.by_method[allocated.top].weight;
  guint32 method = bytes >= (last.value - first.value) / 2 ? allocated.top : 0;
  /* It loses no time yet, but it ends the process, so it goes before whatever is as severe. */
  EmberFinding *finding =
      ember_inquiry_report (inquiry, EMBER_FINDING_HEAP_GROWTH,
                            ember_severity_if (are_full, last.value >= CRITICAL_FACTOR * first.value), method,
                            (EmberCharge){ inquiry->duration, 0, { first.time, last.time } }, NULL);

  ember_finding_add_clause (
      finding,
      are_full
          ? _ ("The heap climbs from %s to %s across %s full collections")
          : _ ("The heap climbs from %s to %s across %s collections, too few of them full to tell a leak"),
      ember_say_bytes (inquiry, first.value), ember_say_bytes (inquiry, last.value),
      ember_say_count (inquiry, sizes->len));
  if (method != 0)
    ember_finding_add_clause (finding, _ ("%s allocates the most, though other code may keep the objects"),
                              ember_say_method (inquiry, method));
  finding->remedy = _ ("Take two heap snapshots some time apart and compare them, to see which type grows "
                       "and what keeps it alive.");
  ember_finding_point_to_events (finding, EMBER_SPAN_GC_PAUSE, NULL);
}

/* Returns: (nullable): the snapshot at @position of @trace, counted from the end if negative. */
static const EmberHeapSnapshot *
find_snapshot (EmberTrace *trace, int position)
{
  g_auto (EmberHeapSide) side = ember_heap_side_new (trace, position);

  return side.snapshot;
}

static gboolean
has_grown (const EmberInquiry *inquiry, const EmberHeapSnapshot *first, const EmberHeapSnapshot *last)
{
  return first != NULL && last != NULL && (double) (last->bytes - first->bytes) >= LEAST_SNAPSHOT_GROWTH &&
         (double) last->bytes >= LEAST_SNAPSHOT_FACTOR * (double) first->bytes &&
         (last->time < 0 || ember_range_contains (inquiry->query.range, last->time));
}

static gboolean
report_snapshots (EmberInquiry *inquiry)
{
  EmberTrace *earlier = find_snapshot (inquiry->earlier, -1) != NULL ? inquiry->earlier : NULL;
  const EmberHeapSnapshot *first =
      earlier != NULL ? find_snapshot (earlier, -1) : find_snapshot (inquiry->trace, 0);
  const EmberHeapSnapshot *last = find_snapshot (inquiry->trace, -1);
  g_autoptr (EmberRetention) retention =
      has_grown (inquiry, first, last)
          ? ember_retention_new_for_trace (inquiry->trace, earlier, NULL, NULL, NULL)
          : NULL;
  g_autofree char *path = retention != NULL ? ember_retention_dup_sentence (retention) : NULL;
  EmberFinding *finding;

  if (path == NULL)
    return FALSE;
  finding =
      ember_inquiry_report (inquiry, EMBER_FINDING_HEAP_GROWTH,
                            ember_severity_if ((double) (last->bytes - first->bytes) >= LEAST_GROWTH, FALSE),
                            0, (EmberCharge){ inquiry->duration, 0, inquiry->range }, NULL);
  ember_finding_add_clause (finding, _ ("The heap grew from %s to %s between the snapshots"),
                            ember_say_bytes (inquiry, (double) first->bytes),
                            ember_say_bytes (inquiry, (double) last->bytes));
  ember_finding_add_clause (finding, "%.*s", (int) strlen (path) - g_str_has_suffix (path, "."), path);
  finding->remedy = _ ("Let go of them at that root, or bound what it keeps. A third snapshot tells a leak "
                       "from a cache that is filling.");
  finding->evidence.view = EMBER_EVIDENCE_HEAP;
  return TRUE;
}

void
ember_rule_heap_growth (EmberInquiry *inquiry)
{
  g_autoptr (GArray) after_full = list_sizes (inquiry, 2);
  g_autoptr (GArray) after_any = after_full->len < LEAST_COLLECTIONS ? list_sizes (inquiry, 0) : NULL;

  if (!report_snapshots (inquiry) && is_climbing (after_any != NULL ? after_any : after_full))
    report (inquiry, after_any != NULL ? after_any : after_full, after_any == NULL);
}
