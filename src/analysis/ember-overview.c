#include "ember-overview.h"

#include <glib/gi18n.h>

#include "ember-context.h"
#include "ember-fields.h"
#include "ember-format.h"
#include "ember-vocabulary.h"

static void
line_clear (gpointer data)
{
  EmberOverviewLine *line = data;

  g_free (line->value);
  g_free (line->detail);
}

static GArray *
lines_new (void)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (EmberOverviewLine));

  g_array_set_clear_func (lines, line_clear);
  return lines;
}

/* Takes over @value, and leaves the line out if that is empty. */
static void
add_fact (GArray *lines, const char *label, char *value)
{
  if (value != NULL && value[0] != '\0')
    g_array_append_vals (lines, &(EmberOverviewLine){ label, value, NULL, TRUE, EMBER_N_SPAN_KINDS }, 1);
  else
    g_free (value);
}

static char *
describe_system (const EmberFacts *facts)
{
  g_autofree char *processors = g_strdup_printf (
      ngettext ("%u processor", "%u processors", facts->n_processors), (guint) facts->n_processors);
  g_autofree char *system = g_strstrip (g_strconcat (facts->system, " ", facts->architecture, NULL));

  if (facts->n_processors == 0)
    return g_steal_pointer (&system);
  return g_strconcat (system, system[0] != '\0' ? ", " : "", processors, NULL);
}

static void
add_context (GArray *lines, const char *context)
{
  static const char *const among_facts[] = { EMBER_CONTEXT_PROCESS, EMBER_CONTEXT_COMMAND,
                                             EMBER_CONTEXT_RUNTIME, NULL };
  g_auto (EmberFieldIter) field = ember_fields_iterate (context);

  while (ember_field_iter_next (&field))
    if (!g_strv_contains (among_facts, field.key))
      add_fact (lines, g_intern_string (ember_context_get_label (field.key)), g_strdup (field.value));
}

GArray *
ember_overview_of_process (const EmberTrace *trace)
{
  const EmberFacts *facts = &trace->index->facts;
  g_autoptr (GDateTime) started = g_date_time_new_from_iso8601 (facts->started, NULL);
  GArray *lines = lines_new ();

  /* Translators: a program's name and its process id. */
  add_fact (lines, _ ("Process"),
            g_strchug (g_strdup_printf (_ ("%s (process %u)"), facts->process_name, (guint) facts->pid)));
  add_fact (lines, _ ("Command"), g_strdup (facts->command_line));
  add_fact (lines, _ ("Runtime"), g_strdup (facts->runtime));
  add_fact (lines, _ ("System"), describe_system (facts));
  add_fact (lines, _ ("Recorded"), started != NULL ? g_date_time_format (started, "%F %T UTC") : NULL);
  add_fact (lines, _ ("Duration"), ember_format_duration (facts->end));
  add_context (lines, facts->context);
  return lines;
}

/* Takes over @value and @detail. */
static void
add_figure (GArray *lines, const EmberTrace *trace, EmberSpanKind kind, char *value, char *detail)
{
  EmberOverviewLine line = { _ (ember_span_kinds[kind].label), value, detail,
                             ember_trace_has_recorded (trace, kind), kind };

  if (!line.is_recorded)
    {
      line_clear (&line);
      line.value = g_strdup (_ ("not recorded, or none"));
      line.detail = g_strdup (_ (ember_span_kinds[kind].advice));
    }
  g_array_append_val (lines, line);
}

static char *
describe_collections (const EmberScorecard *card)
{
  g_autofree char *longest = ember_format_duration (card->pause_max);
  g_autofree char *share = ember_format_share ((double) card->pause_total / (double) MAX (card->duration, 1));

  if (card->pause_max == 0)
    return g_strdup (_ ("no collections"));
  /* Translators: such as "4.2% of the time, longest 12 ms; gen 0, 1, 2: 4, 16, 40". */
  return g_strdup_printf (_ ("%s of the time, longest %s; gen 0, 1, 2: %u, %u, %u"), share, longest,
                          (guint) card->collections[0], (guint) card->collections[1],
                          (guint) card->collections[2]);
}

static char *
describe_waits (EmberCost waits)
{
  g_autofree char *count = ember_format_count (waits.samples);

  return g_strdup_printf (
      ngettext ("in %s wait, over all threads", "in %s waits, over all threads", waits.samples), count);
}

static char *
describe_rate (const EmberScorecard *card, EmberUnit unit, gint64 amount)
{
  return ember_format_measure ((double) amount * EMBER_SECOND / (double) MAX (card->duration, 1),
                               unit == EMBER_UNIT_BYTES ? "bytes/s" : "count/s");
}

static char *
describe_calls (const EmberScorecard *card, const EmberSpanStatistics *calls)
{
  g_autofree char *rate = describe_rate (card, EMBER_UNIT_COUNT, calls->count);
  g_autofree char *p50 = ember_format_duration (calls->p50);
  g_autofree char *p95 = ember_format_duration (calls->p95);
  g_autofree char *p99 = ember_format_duration (calls->p99);
  GString *text = g_string_new (rate);

  if (calls->n_timed > 0)
    g_string_append_printf (text, "; p50 %s, p95 %s, p99 %s", p50, p95, p99);
  if (calls->n_failed > 0)
    g_string_append_printf (g_string_append (text, "; "),
                            ngettext ("%u failed", "%u failed", calls->n_failed), calls->n_failed);
  return g_string_free (text, FALSE);
}

static void
add_allocations (GArray *lines, const EmberTrace *trace, const EmberScorecard *card)
{
  EmberMetricInfo metric = ember_metric_describe ("alloc");
  g_autofree char *rate = describe_rate (card, EMBER_UNIT_BYTES, card->allocated.weight);
  EmberOverviewLine line = { metric.label, .is_recorded = ember_trace_find_metric (trace, "alloc") != NULL,
                             .kind = EMBER_N_SPAN_KINDS };

  line.value = line.is_recorded ? ember_format_value (EMBER_UNIT_BYTES, card->allocated.weight)
                                : g_strdup (_ ("not recorded"));
  /* Translators: %s is a rate, such as "12 MB/s". */
  line.detail = line.is_recorded ? g_strdup_printf (_ ("%s; an estimate"), rate) : g_strdup (metric.advice);
  g_array_append_val (lines, line);
}

GArray *
ember_overview_of_scorecard (const EmberTrace *trace, const EmberScorecard *card)
{
  GArray *lines = lines_new ();

  add_figure (lines, trace, EMBER_SPAN_REQUEST, ember_format_count (card->requests.count),
              describe_calls (card, &card->requests));
  add_figure (lines, trace, EMBER_SPAN_GC_PAUSE, ember_format_duration (card->pause_total),
              describe_collections (card));
  add_allocations (lines, trace, card);
  add_figure (lines, trace, EMBER_SPAN_LOCK, ember_format_duration (card->lock_waits.weight),
              describe_waits (card->lock_waits));
  add_figure (lines, trace, EMBER_SPAN_WAIT, ember_format_duration (card->other_waits.weight),
              describe_waits (card->other_waits));
  add_figure (lines, trace, EMBER_SPAN_EXCEPTION, ember_format_count (card->exceptions.weight),
              describe_rate (card, EMBER_UNIT_COUNT, card->exceptions.weight));
  add_figure (lines, trace, EMBER_SPAN_HTTP, ember_format_count (card->http_calls.count),
              describe_calls (card, &card->http_calls));
  add_figure (lines, trace, EMBER_SPAN_QUERY, ember_format_count (card->queries.count),
              describe_calls (card, &card->queries));
  return lines;
}
