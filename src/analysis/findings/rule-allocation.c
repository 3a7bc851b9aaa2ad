/* Own code that allocates enough to keep the collector busy. */

#include <glib/gi18n.h>

#include "findings/ember-rules.h"

#define MEGABYTE 1e6
#define DOMINANT_SHARE 0.2
#define LEAST_BYTES (10 * MEGABYTE)
#define NOTABLE_RATE (10 * MEGABYTE) /* these rates are per second */
#define WARNING_RATE (30 * MEGABYTE)
#define HIGH_RATE (100 * MEGABYTE)
#define LARGE_OBJECT_RATE (10 * MEGABYTE)
#define BYTES_PER_REQUEST (0.25 * MEGABYTE)
#define WARNING_PAUSE_SHARE 0.02
#define CRITICAL_PAUSE_SHARE 0.1
/* Per second that the method runs. A method that does little else allocates ten times as much. */
#define EXPLAINING_RATE (150 * MEGABYTE)
#define NOTABLE_PART 0.1

typedef struct
{
  EmberLedger all;
  EmberLedger large;
  gint64 paused;
} Churn;

static gboolean
is_boxed (const char *type)
{
  static const char *const values[] = { "System.Int16",    "System.Int32",   "System.Int64",
                                        "System.UInt32",   "System.UInt64",  "System.Byte",
                                        "System.Char",     "System.Boolean", "System.Single",
                                        "System.Double",   "System.Decimal", "System.DateTime",
                                        "System.TimeSpan", "System.Guid",    NULL };

  return g_strv_contains (values, type) ||
         ((g_str_has_prefix (type, "System.ValueTuple`") ||
           g_str_has_prefix (type, "System.Collections.Generic.KeyValuePair`")) &&
          !g_str_has_suffix (type, "[]"));
}

static void
name_type (EmberInquiry *inquiry,
           EmberFinding *finding,
           const EmberSeries *series,
           guint32 method,
           gint64 bytes)
{
  gint64 weight;
  guint32 id = ember_inquiry_find_main_type (inquiry, series, method, &weight);
  const EmberObjectType *type = ember_index_object_type (inquiry->trace->index, id);
  const char *share = ember_say_share (inquiry, ember_ratio (weight, bytes));

  if (id == 0)
    return;
  if (type->trait == EMBER_TRAIT_CLOSURE || type->trait == EMBER_TRAIT_DELEGATE)
    {
      ember_finding_add_clause (finding, _ ("%s of it is closures and delegates (%s)"), share, type->label);
      finding->remedy = _ ("Make the lambda static and pass it its state, or replace the query with a loop.");
    }
  else if (is_boxed (type->name))
    {
      ember_finding_add_clause (finding, _ ("%s of it is boxed %s"), share, type->label);
      finding->remedy = _ ("Use generic collections and overloads, so that values are not boxed as objects.");
    }
  else
    {
      /* Translators: such as "90% of it is of type string". */
      ember_finding_add_clause (finding, _ ("%s of it is of type %s"), share, type->label);
      if (g_str_equal (type->name, "System.String"))
        finding->remedy = ember_known_work_get_remedy (EMBER_WORK_STRINGS);
      else if (type->trait == EMBER_TRAIT_STATE_MACHINE)
        finding->remedy = _ (
            "Await less often in the inner loop, or return ValueTask from calls that mostly finish at once.");
    }
}

static void
name_large_objects (EmberInquiry *inquiry, EmberFinding *finding, const Churn *churn)
{
  guint32 method = churn->large.top;
  gint64 bytes = churn->large.by_method[method].weight;

  if (method == 0 || ember_ratio (bytes, churn->all.total.weight) < NOTABLE_PART)
    return;
  if (method != churn->all.top)
    {
      ember_finding_add_clause (finding, _ ("%s adds %s of large objects"),
                                ember_say_method (inquiry, method),
                                ember_say_bytes (inquiry, (double) bytes));
      return;
    }
  ember_finding_add_clause (finding, _ ("%s is large objects, which only full collections free"),
                            ember_say_bytes (inquiry, (double) bytes));
  if (bytes > churn->all.by_method[method].weight / 2)
    finding->remedy =
        _ ("Rent large buffers from ArrayPool, reuse them, or stream the data in pieces under 85 kB.");
}

static EmberSeverity
judge (const EmberInquiry *inquiry, const Churn *churn)
{
  gint64 own = churn->all.total.weight - churn->all.by_method[0].weight;
  gint64 top = churn->all.by_method[churn->all.top].weight;
  double pause_share = ember_inquiry_load (inquiry, churn->paused);
  gboolean has_a_cost = pause_share >= WARNING_PAUSE_SHARE ||
                        ember_inquiry_per_second (inquiry, top) >= HIGH_RATE ||
                        ember_inquiry_per_second (inquiry, churn->large.total.weight) >= LARGE_OBJECT_RATE ||
                        ember_ratio (own, inquiry->requests->len) >= BYTES_PER_REQUEST;

  return ember_severity_if (ember_inquiry_per_second (inquiry, own) >= WARNING_RATE && has_a_cost,
                            pause_share >= CRITICAL_PAUSE_SHARE);
}

static void
report (EmberInquiry *inquiry, const EmberSeries *series, const Churn *churn)
{
  guint32 method = churn->all.top;
  EmberCharge charge = churn->all.by_method[method];
  double share = ember_ratio (charge.weight, churn->all.total.weight);
  gboolean is_symptom = ember_inquiry_has_known_cause (inquiry, method);
  EmberSeverity severity = judge (inquiry, churn);
  EmberFinding *finding =
      ember_inquiry_report (inquiry, EMBER_FINDING_ALLOCATION, is_symptom ? EMBER_SEVERITY_INFO : severity,
                            method, charge, series->name);

  /* Allocating costs about a nanosecond for every four bytes, besides the pauses. */
  finding->cost = (gint64) (share * (double) churn->paused) + charge.weight / 4;
  finding->remedy =
      _ ("Reuse these objects, size collections beforehand, or use structs and spans on this path.");
  if (inquiry->duration > 0)
    ember_finding_add_clause (finding, _ ("%s allocates about %s a second, %s of all allocation"),
                              ember_say_method (inquiry, method),
                              ember_say_bytes (inquiry, ember_inquiry_per_second (inquiry, charge.weight)),
                              ember_say_share (inquiry, share));
  else
    ember_finding_add_clause (
        finding, _ ("%s allocates about %s, %s of all allocation"), ember_say_method (inquiry, method),
        ember_say_bytes (inquiry, (double) charge.weight), ember_say_share (inquiry, share));
  name_type (inquiry, finding, series, method, charge.weight);
  name_large_objects (inquiry, finding, churn);

  if (is_symptom || severity == EMBER_SEVERITY_INFO)
    return;
  for (guint32 other = 1; other < inquiry->methods->symbols->len; other++)
    {
      gint64 bytes = churn->all.by_method[other].weight;
      gint64 running = inquiry->doing[EMBER_DOING_RUN].by_method[other].weight;

      if (ember_ratio (bytes, churn->all.total.weight) >= NOTABLE_PART &&
          ember_ratio (bytes, MAX (running, 1)) * EMBER_SECOND >= EXPLAINING_RATE)
        ember_inquiry_explain (inquiry, other, finding);
    }
}

/* Other runtimes call it "alloc_space". */
static const EmberSeries *
find_allocations (const EmberTrace *trace)
{
  for (guint i = 0; i < trace->metrics->len; i++)
    {
      const EmberSeries *series = g_ptr_array_index (trace->metrics, i);

      if (series->unit == EMBER_UNIT_BYTES && g_str_has_prefix (series->name, "alloc"))
        return series;
    }
  return NULL;
}

void
ember_rule_allocation (EmberInquiry *inquiry)
{
  const EmberSeries *series = find_allocations (inquiry->trace);
  g_auto (EmberLedger) all = ember_ledger_of_events (inquiry, series, 0);
  g_auto (EmberLedger) large = ember_ledger_of_events (inquiry, series, EMBER_SAMPLE_LARGE_OBJECT);
  gint64 bytes = all.by_method[all.top].weight;

  if (all.top != 0 && (double) bytes >= LEAST_BYTES &&
      ember_ratio (bytes, all.total.weight) >= DOMINANT_SHARE &&
      (inquiry->duration == 0 || ember_inquiry_per_second (inquiry, bytes) >= NOTABLE_RATE) &&
      ember_inquiry_find_explanation (inquiry, all.top) == NULL)
    report (inquiry, series, &(Churn){ all, large, ember_inquiry_sum_pauses (inquiry, inquiry->range) });
}
