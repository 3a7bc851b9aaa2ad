/* Counters from EventCounters and from System.Diagnostics.Metrics. Both report increments for
 * intervals of the recorder's choosing, which become rates so that the unit holds for any trace. */

#include <math.h>

#include "nettrace-tracker.h"

#define METRICS "System.Diagnostics.Metrics"

typedef struct
{
  NettraceContext *context;
  double interval; /* in seconds, of the metrics that are being published */
} Counters;

static const struct
{
  const char *spelling;
  const char *unit;
} units[] = {
  { "", "count" },
  { "B", "bytes" },
  { "By", "bytes" },
  { "1", "ratio" },
};

static double
parse_number (const char *text)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  return end > text && *end == '\0' ? value : NAN;
}

static double
number_field (const char *fields, const char *key)
{
  g_autofree char *text = nettrace_field (fields, key);

  return parse_number (text);
}

static char *
spell_unit (const char *unit, gboolean is_rate)
{
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (unit, units[i].spelling))
      unit = units[i].unit;

  /* OpenTelemetry puts what is counted in braces. */
  return g_strconcat (unit[0] == '{' ? "count" : unit, is_rate ? "/s" : "", NULL);
}

static void
add_point (Counters *self, const NettraceEvent *event, EmberCounter counter, gboolean is_rate, double value)
{
  EmberIndexWriter *writer = self->context->writer;
  g_autofree char *unit = spell_unit (counter.unit, is_rate);

  if (!isfinite (value))
    return;
  counter.unit = unit;
  if (g_str_equal (counter.name, "threadpool-queue-length") ||
      g_str_equal (counter.name, "dotnet.thread_pool.queue.length"))
    counter.kind = EMBER_COUNTER_POOL;
  ember_index_writer_add_point (writer, ember_index_writer_intern_counter (writer, &counter), event->time,
                                value);
}

static void
on_event_counter (gpointer state, const NettraceEvent *event)
{
  g_autofree char *fields = nettrace_event_decode (event);
  g_autofree char *name = nettrace_field (fields, "Name");
  g_autofree char *label = nettrace_field (fields, "DisplayName");
  g_autofree char *unit = nettrace_field (fields, "DisplayUnits");
  EmberCounter counter = { name, label[0] != '\0' ? label : name, unit, event->metadata->provider_name };
  double increment = number_field (fields, "Increment");

  if (!isnan (increment))
    add_point (state, event, counter, TRUE, increment / number_field (fields, "IntervalSec"));
  else if (number_field (fields, "Count") != 0)
    add_point (state, event, counter, FALSE, number_field (fields, "Mean"));
}

static GDateTime *
time_field (const char *fields, const char *key)
{
  g_autofree char *text = nettrace_field (fields, key);

  return g_date_time_new_from_iso8601 (text, NULL);
}

static void
on_collection_start (gpointer state, const NettraceEvent *event)
{
  g_autofree char *fields = nettrace_event_decode (event);
  g_autoptr (GDateTime) start = time_field (fields, "intervalStartTime");
  g_autoptr (GDateTime) end = time_field (fields, "intervalEndTime");

  ((Counters *) state)->interval =
      start != NULL && end != NULL ? (double) g_date_time_difference (end, start) / G_TIME_SPAN_SECOND : 0;
}

static void
add_metric_point (Counters *self,
                  const NettraceEvent *event,
                  const char *fields,
                  const char *suffix,
                  gboolean is_rate,
                  double value)
{
  g_autofree char *meter = nettrace_field (fields, "meterName");
  g_autofree char *instrument = nettrace_field (fields, "instrumentName");
  g_autofree char *unit = nettrace_field (fields, "unit");
  g_autofree char *tags = nettrace_field (fields, "tags");
  g_autofree char *name = tags[0] != '\0' ? g_strdup_printf ("%s%s [%s]", instrument, suffix, tags)
                                          : g_strconcat (instrument, suffix, NULL);

  add_point (self, event, (EmberCounter){ name, name, unit, meter }, is_rate, value);
}

static void
on_counter (gpointer state, const NettraceEvent *event)
{
  Counters *self = state;
  g_autofree char *fields = nettrace_event_decode (event);

  /* Despite its name, the field is the increment over the interval. */
  if (self->interval > 0)
    add_metric_point (self, event, fields, "", TRUE, number_field (fields, "rate") / self->interval);
}

static void
on_level (gpointer state, const NettraceEvent *event)
{
  g_autofree char *fields = nettrace_event_decode (event);

  add_metric_point (
      state, event, fields, "", FALSE,
      number_field (fields, g_str_has_prefix (event->metadata->name, "Gauge") ? "lastValue" : "value"));
}

/* The quantiles read "0.5=1.2;0.95=3.4;0.99=5.6". */
static void
on_histogram (gpointer state, const NettraceEvent *event)
{
  g_autofree char *fields = nettrace_event_decode (event);
  g_autofree char *text = nettrace_field (fields, "quantiles");
  g_auto (GStrv) numbers = g_strsplit_set (text, "=;", -1);

  for (char **pair = numbers; pair[0] != NULL && pair[1] != NULL; pair += 2)
    {
      char suffix[G_ASCII_DTOSTR_BUF_SIZE] = " p";

      g_ascii_formatd (suffix + 2, sizeof suffix - 2, "%g", parse_number (pair[0]) * 100);
      add_metric_point (state, event, fields, suffix, FALSE, parse_number (pair[1]));
    }
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  if (g_str_equal (metadata->name, "EventCounters"))
    return on_event_counter;
  if (nettrace_metadata_is (metadata, METRICS, "CollectionStart"))
    return on_collection_start;
  if (nettrace_metadata_is (metadata, METRICS, "CounterRateValuePublished"))
    return on_counter;
  if (nettrace_metadata_is (metadata, METRICS, "UpDownCounterRateValuePublished") ||
      nettrace_metadata_is (metadata, METRICS, "GaugeValuePublished"))
    return on_level;
  if (nettrace_metadata_is (metadata, METRICS, "HistogramValuePublished"))
    return on_histogram;
  return NULL;
}

const NettraceTracker nettrace_counters_tracker = { sizeof (Counters), NULL, choose, NULL, NULL };
