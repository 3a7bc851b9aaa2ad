#include "ember-history.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-event-writer.h"
#include "ember-packing.h"

static void
merge (EmberGaugeReading *self, const EmberGaugeReading *next)
{
  double weight = (double) next->span / (double) MAX (self->span + next->span, 1);

  for (int i = 0; i < EMBER_N_GAUGES; i++)
    if (i == EMBER_GAUGE_LATENCY_P50 || i == EMBER_GAUGE_LATENCY_P95 || isnan (self->values[i]) ||
        isnan (next->values[i]))
      self->values[i] = fmax (self->values[i], next->values[i]);
    else
      self->values[i] += weight * (next->values[i] - self->values[i]);
  self->time = next->time;
  self->span += next->span;
}

/* Merging by time, and not in pairs, keeps the first hour as fine as the tenth. */
static void
compact (GArray *history)
{
  EmberGaugeReading *readings = (EmberGaugeReading *) history->data;
  guint n_old = history->len / 2;
  gint64 step = readings[n_old - 1].time / (n_old / 2) + 1;
  guint last = 0;

  for (guint i = 1; i < n_old; i++)
    if (readings[i].time / step == readings[last].time / step)
      merge (&readings[last], &readings[i]);
    else
      readings[++last] = readings[i];
  g_array_remove_range (history, last + 1, n_old - last - 1);
}

void
ember_history_add (GArray *history, const EmberGaugeReading *reading)
{
  if (history->len >= EMBER_HISTORY_LIMIT)
    compact (history);
  g_array_append_vals (history, reading, 1);
}

char *
ember_reading_csv_header (void)
{
  GString *line = g_string_new ("utc,time_ms,interval_ms");

  for (int i = 0; i < EMBER_N_GAUGES; i++)
    g_string_append_printf (line, ",%s", ember_gauges[i].key);
  return g_string_free (g_string_append_c (line, '\n'), FALSE);
}

char *
ember_reading_dup_utc (const EmberGaugeReading *reading, GDateTime *start)
{
  g_autoptr (GDateTime) moment = g_date_time_add (start, reading->time);
  g_autoptr (GDateTime) utc = g_date_time_to_utc (moment);

  return g_date_time_format (utc, "%FT%TZ");
}

char *
ember_reading_to_csv (const EmberGaugeReading *reading, GDateTime *start)
{
  g_autofree char *date = ember_reading_dup_utc (reading, start);
  GString *line = g_string_new (date);
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (line, ",%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT, reading->time / 1000,
                          reading->span / 1000);
  for (int i = 0; i < EMBER_N_GAUGES; i++)
    g_string_append_printf (
        line, ",%s",
        isnan (reading->values[i])
            ? ""
            : g_ascii_formatd (number, sizeof number, "%.15g", round (reading->values[i] * 1000) / 1000));
  return g_string_free (g_string_append_c (line, '\n'), FALSE);
}

GBytes *
ember_history_to_csv (const GArray *history, GDateTime *start)
{
  g_autofree char *header = ember_reading_csv_header ();
  GString *text = g_string_new (header);

  for (guint i = 0; i < history->len; i++)
    {
      g_autofree char *line = ember_reading_to_csv (&g_array_index (history, EmberGaugeReading, i), start);

      g_string_append (text, line);
    }
  return g_string_free_to_bytes (text);
}

static GPtrArray *
pack_reading (const EmberGaugeReading *reading)
{
  GPtrArray *payloads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_byte_array_unref);

  for (int i = 0; i < EMBER_N_GAUGES; i++)
    if (!isnan (reading->values[i]))
      {
        GByteArray *payload = g_byte_array_new ();

        ember_pack_utf16 (payload, ember_gauges[i].id);
        ember_pack_utf16 (payload, _ (ember_gauges[i].label));
        ember_pack_utf16 (payload, ember_gauges[i].unit);
        ember_pack_double (payload, reading->values[i]);
        g_ptr_array_add (payloads, payload);
      }
  return payloads;
}

GBytes *
ember_history_to_trace (const GArray *history,
                        GDateTime *start,
                        const EmberProcess *process,
                        const char *const *context)
{
  static const char *const fields[] = { "sName", "sDisplayName", "sDisplayUnits", "dMean", NULL };
  EmberEventWriter writer = { g_byte_array_new () };
  guint32 kind;

  ember_event_writer_begin (&writer, start, process->pid, ember_process_count_processors (process));
  ember_event_writer_add_context (&writer, 1, context);
  kind = ember_event_writer_declare (&writer, EMBER_OWN_PROVIDER, "EventCounters", fields);
  for (guint i = 0; i < history->len; i++)
    {
      const EmberGaugeReading *reading = &g_array_index (history, EmberGaugeReading, i);
      g_autoptr (GPtrArray) payloads = pack_reading (reading);

      ember_event_writer_add (&writer, kind, 1 + reading->time, payloads);
    }
  ember_event_writer_end (&writer);
  return g_byte_array_free_to_bytes (writer.bytes);
}
