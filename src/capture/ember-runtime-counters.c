#include "ember-runtime-counters.h"

#include <glib/gi18n.h>
#include <math.h>

#define HOSTING "Microsoft.AspNetCore.Hosting"
#define METRICS "System.Diagnostics.Metrics"
#define DURATION "http.server.request.duration"

typedef enum
{
  LEVEL,
  INCREMENT,
  TOTAL,
} Form;

/* The runtime's "time-in-gc" describes the last collection, however long ago that was, so the
 * pauses are summed instead. */
static const struct
{
  const char *name;
  EmberGauge gauge;
  Form form;
  double factor;
} counters[] = {
  { "alloc-rate", EMBER_GAUGE_ALLOCATION, INCREMENT, 1 },
  { "gc-heap-size", EMBER_GAUGE_HEAP, LEVEL, 1e6 },
  { "total-pause-time-by-gc", EMBER_GAUGE_GC_TIME, INCREMENT, 0.1 },
  { "monitor-lock-contention-count", EMBER_GAUGE_CONTENTION, INCREMENT, 1 },
  { "exception-count", EMBER_GAUGE_EXCEPTIONS, INCREMENT, 1 },
  { "threadpool-thread-count", EMBER_GAUGE_POOL_THREADS, LEVEL, 1 },
  { "threadpool-queue-length", EMBER_GAUGE_POOL_QUEUE, LEVEL, 1 },
  { "requests-per-second", EMBER_GAUGE_REQUESTS, INCREMENT, 1 },
  { "failed-requests", EMBER_GAUGE_FAILED_REQUESTS, TOTAL, 1 },
};

/* The target parses the interval by its own locale, so it is a whole number. The shared session
 * lets others who ask for the same watch too. */
char *
ember_runtime_counters_begin (EmberRuntimeCounters *self, guint seconds)
{
  g_autofree char *client = g_uuid_string_random ();

  *self = (EmberRuntimeCounters){ .interval = seconds, .slowest = { NAN, NAN } };
  return g_strdup_printf (
      "System.Runtime:0:1:EventCounterIntervalSec=%u," HOSTING ":0:1:EventCounterIntervalSec=%u," METRICS
      ":2:4:SessionId=SHARED;ClientId=%s;RefreshInterval=%u;MaxTimeSeries=1000;MaxHistograms=200;"
      "Metrics=" HOSTING "\\" DURATION,
      seconds, seconds, client, seconds);
}

static void
set (EmberRuntimeCounters *self, EmberGauge gauge, double value)
{
  self->values[gauge] = isfinite (value) ? MAX (value, 0) : NAN;
  self->heard_at[gauge] = g_get_monotonic_time ();
}

/* After the two names, a level has its mean. An increment has a time scale, itself, and its interval. */
static double
read_value (EmberRuntimeCounters *self, EmberReader *payload, Form form)
{
  double value;
  double rate;

  if (form == INCREMENT)
    ember_reader_skip_utf16 (payload);
  value = ember_reader_double (payload);
  if (form == INCREMENT)
    return value / (self->interval = ember_reader_float (payload));
  if (form == LEVEL)
    return value;

  rate = self->has_failures ? (value - self->n_failures) / self->interval : NAN;
  self->has_failures = TRUE;
  self->n_failures = value;
  return rate;
}

static void
take_counter (EmberRuntimeCounters *self, EmberReader payload)
{
  g_autofree char *name = ember_reader_utf16 (&payload);

  ember_reader_skip_utf16 (&payload);
  for (gsize i = 0; i < G_N_ELEMENTS (counters); i++)
    if (g_str_equal (counters[i].name, name))
      {
        double value = read_value (self, &payload, counters[i].form) * counters[i].factor;

        set (self, counters[i].gauge, payload.failed ? NAN : value);
      }
}

/* There is a histogram for each route, method and status. Quantiles cannot be merged, so the
 * highest stands for all. They read "0.5=0.012;0.95=0.034;0.99=0.056", in seconds. */
static void
take_histogram (EmberRuntimeCounters *self, EmberReader payload)
{
  enum
  {
    SESSION,
    METER,
    VERSION,
    INSTRUMENT,
    UNIT,
    TAGS,
    QUANTILES,
    N_TEXTS
  };
  g_auto (GStrv) texts = g_new0 (char *, N_TEXTS + 1);
  g_auto (GStrv) numbers = NULL;

  for (int i = 0; i < N_TEXTS; i++)
    texts[i] = ember_reader_utf16 (&payload);
  if (!g_str_equal (texts[INSTRUMENT], DURATION))
    return;

  /* .NET 8 spells them by the target's locale. */
  numbers = g_strsplit_set (g_strdelimit (texts[QUANTILES], ",", '.'), "=;", -1);
  for (char **pair = numbers; pair[0] != NULL && pair[1] != NULL; pair += 2)
    if (g_str_equal (pair[0], "0.5") || g_str_equal (pair[0], "0.95"))
      {
        double *slowest = &self->slowest[g_str_equal (pair[0], "0.95")];

        *slowest = fmax (*slowest, g_ascii_strtod (pair[1], NULL) * 1000);
      }
}

static void
take_metric (EmberRuntimeCounters *self, const char *event, EmberReader payload)
{
  if (g_str_equal (event, "HistogramValuePublished"))
    take_histogram (self, payload);
  else if (g_str_equal (event, "CollectionStop"))
    {
      set (self, EMBER_GAUGE_LATENCY_P50, self->slowest[0]);
      set (self, EMBER_GAUGE_LATENCY_P95, self->slowest[1]);
      self->slowest[0] = self->slowest[1] = NAN;
    }
  else if (g_str_equal (event, "HistogramLimitReached"))
    self->caveat = N_ ("Latency covers only the first 200 combinations of route, method and status.");
  else if (g_str_has_prefix (event, "MultipleSessions") && self->heard_at[EMBER_GAUGE_LATENCY_P50] == 0)
    self->caveat = N_ (
        "Latency is missing, because another tool is reading this process’s metrics with other settings.");
}

void
ember_runtime_counters_take (const EmberEventKind *kind, guint8 *payload, gsize size, gpointer user_data)
{
  if (g_str_equal (kind->name, "EventCounters"))
    take_counter (user_data, ember_reader (payload, size));
  else if (g_str_equal (kind->provider, METRICS))
    take_metric (user_data, kind->name, ember_reader (payload, size));
}
