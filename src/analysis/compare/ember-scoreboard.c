#include "compare/ember-scoreboard.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-scorecard.h"
#include "ember-vocabulary.h"

/* Pauses, waits and latencies have long tails, so they need a larger change than a count of samples. */
#define SMALLEST_CHANGE 0.1
/* Of the normal distribution, for 99% about a percentile's rank. */
#define RANK_SPREAD 2.58

const char *const ember_score_names[] = { "time",       "throughput", "p50",       "p95",        "p99",
                                          "allocation", "gc-pause",   "lock-wait", "exceptions", "errors" };

static const struct
{
  const char *label;
  EmberUnit unit;
  const char *metric;
  guint percent;
} lines[EMBER_N_SCORES] = {
  { NULL, EMBER_UNIT_TIME },
  { N_ ("Requests"), EMBER_UNIT_COUNT },
  { N_ ("Latency p50"), EMBER_UNIT_TIME, .percent = 50 },
  { N_ ("Latency p95"), EMBER_UNIT_TIME, .percent = 95 },
  { N_ ("Latency p99"), EMBER_UNIT_TIME, .percent = 99 },
  { N_ ("Allocation"), EMBER_UNIT_BYTES, "alloc" },
  { N_ ("GC pause"), EMBER_UNIT_TIME },
  { N_ ("Lock wait"), EMBER_UNIT_TIME, "lock" },
  { N_ ("Exceptions"), EMBER_UNIT_COUNT, "exceptions" },
  { N_ ("Failed requests"), EMBER_UNIT_COUNT },
};

/* One line on one side. */
typedef struct
{
  gboolean is_missing;
  EmberCost sum;
  EmberScale scale;
  GArray *values; /* a double for each run */
} Tally;

static GPtrArray *
select_requests (const EmberProfile *run)
{
  return ember_spans_select (run->trace, &(EmberQuery){ .range = run->query.range },
                             EMBER_KIND (EMBER_SPAN_REQUEST), EMBER_SPANS_STARTING);
}

static const char *
choose_time_metric (const EmberComparison *comparison)
{
  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    for (guint i = 0; i < comparison->runs[side]->len; i++)
      if (ember_trace_find_metric (ember_comparison_run (comparison, side, i)->profile->trace, "cpu") == NULL)
        return "active";
  return "cpu";
}

/* Returns: whether the run recorded it. */
static gboolean
measure (const EmberProfile *run, EmberScoreId id, const char *metric, EmberCost *cost)
{
  g_autoptr (GPtrArray) spans = NULL;
  EmberSpanStatistics statistics;

  if (metric != NULL)
    {
      *cost = ember_trace_sum (run->trace, &run->query, metric);
      return ember_trace_find_metric (run->trace, metric) != NULL;
    }

  spans = id == EMBER_SCORE_GC_PAUSE
              ? ember_spans_select (run->trace, &run->query, EMBER_KIND (EMBER_SPAN_GC_PAUSE),
                                    EMBER_SPANS_STARTING)
              : select_requests (run);
  statistics = ember_spans_measure (spans);
  if (id == EMBER_SCORE_GC_PAUSE)
    {
      *cost = (EmberCost){ statistics.sum, statistics.count };
      return ember_trace_has_recorded (run->trace, EMBER_SPAN_GC_PAUSE);
    }
  if (id == EMBER_SCORE_ERRORS)
    {
      *cost = (EmberCost){ statistics.n_failed, statistics.n_failed };
      return statistics.n_with_status > 0;
    }
  *cost = (EmberCost){ statistics.count, statistics.count };
  return statistics.count > 0;
}

static Tally
tally_side (const EmberComparison *comparison,
            EmberSide side,
            EmberBasis basis,
            EmberScoreId id,
            const char *metric)
{
  Tally tally = { .scale.is_summed = comparison->scales.sides[side].is_summed,
                  .values = g_array_new (FALSE, FALSE, sizeof (double)) };

  for (guint i = 0; i < comparison->runs[side]->len; i++)
    {
      const EmberProfile *run = ember_comparison_run (comparison, side, i)->profile;
      double divisor = ember_basis_get_divisor (basis, side, run);
      EmberCost cost;

      tally.is_missing |= !measure (run, id, metric, &cost) || divisor == 0;
      tally.scale.divisor += divisor;
      ember_cost_add (&tally.sum, cost);
      g_array_append_vals (tally.values, &(double){ (double) cost.weight / divisor }, 1);
    }
  return tally;
}

static EmberChange
judge_cost (const EmberComparison *comparison, EmberBasis basis, EmberScoreId id, const char *metric)
{
  Tally before = tally_side (comparison, EMBER_BASELINE, basis, id, metric);
  Tally after = tally_side (comparison, EMBER_CURRENT, basis, id, metric);
  EmberScales scales = { basis.per, lines[id].unit, { before.scale, after.scale }, EMBER_N_SCORES };
  EmberChange change;

  ember_scales_calibrate (&scales, comparison, metric, (EmberCost[]){ before.sum, after.sum });
  change = ember_change_judge (&scales, before.sum, after.sum);
  ember_change_allow_for_runs (&change, before.values, after.values);
  change.before = before.is_missing ? NAN : change.before;
  change.after = after.is_missing ? NAN : change.after;
  g_array_unref (before.values);
  g_array_unref (after.values);
  return change;
}

static int
compare_durations (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* By nearest rank, moved by @spread standard deviations of that rank. */
static double
find_percentile (const GArray *sorted, guint percent, double spread)
{
  double share = percent / 100.0;
  double rank =
      ceil ((double) sorted->len * percent / 100 + spread * sqrt (sorted->len * share * (1 - share)));

  return sorted->len > 0 ? g_array_index (sorted, double, (guint) CLAMP (rank, 1, sorted->len) - 1) : NAN;
}

/* Adds each run's percentile to @values. Returns: (transfer full): the latencies of all runs, sorted. */
static GArray *
pool_latencies (const EmberComparison *comparison, EmberSide side, guint percent, GArray *values)
{
  GArray *pooled = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint run = 0; run < comparison->runs[side]->len; run++)
    {
      g_autoptr (GPtrArray) requests =
          select_requests (ember_comparison_run (comparison, side, run)->profile);
      g_autoptr (GArray) own = g_array_new (FALSE, FALSE, sizeof (double));

      for (guint i = 0; i < requests->len; i++)
        if (ember_span_is_timed (requests->pdata[i]))
          g_array_append_vals (own, &(double){ (double) ((const EmberSpan *) requests->pdata[i])->duration },
                               1);
      g_array_sort (own, compare_durations);
      g_array_append_vals (values, &(double){ find_percentile (own, percent, 0) }, 1);
      g_array_append_vals (pooled, own->data, own->len);
    }
  g_array_sort (pooled, compare_durations);
  return pooled;
}

static EmberChange
judge_latency (const EmberComparison *comparison, guint percent)
{
  g_autoptr (GArray) runs_before = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) runs_after = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) before = pool_latencies (comparison, EMBER_BASELINE, percent, runs_before);
  g_autoptr (GArray) after = pool_latencies (comparison, EMBER_CURRENT, percent, runs_after);
  EmberChange change = { find_percentile (before, percent, 0), find_percentile (after, percent, 0), FALSE,
                         NAN };

  change.is_significant =
      find_percentile (after, percent, -RANK_SPREAD) > find_percentile (before, percent, RANK_SPREAD) ||
      find_percentile (before, percent, -RANK_SPREAD) > find_percentile (after, percent, RANK_SPREAD);
  ember_change_allow_for_runs (&change, runs_before, runs_after);
  return change;
}

static EmberScore
compute_score (const EmberComparison *comparison, EmberScoreId id)
{
  const char *metric = id == EMBER_SCORE_TIME ? choose_time_metric (comparison) : lines[id].metric;
  EmberScore score = { ember_score_names[id],
                       id == EMBER_SCORE_TIME ? ember_metric_describe (metric).label : _ (lines[id].label),
                       lines[id].unit };
  EmberBasis basis = comparison->basis;
  double delta;

  /* A line has no whole to be a share of. */
  if (id == EMBER_SCORE_THROUGHPUT || basis.per == EMBER_PER_SHARE)
    basis.per = EMBER_PER_SECOND;
  score.per = lines[id].percent > 0 ? EMBER_PER_NONE : basis.per;
  score.change = lines[id].percent > 0 ? judge_latency (comparison, lines[id].percent)
                                       : judge_cost (comparison, basis, id, metric);

  delta = ember_change_delta (&score.change);
  score.change.is_significant &= fabs (delta) > SMALLEST_CHANGE * score.change.before;
  if (score.change.is_significant)
    score.verdict = (delta > 0) != (id == EMBER_SCORE_THROUGHPUT) ? 1 : -1;
  return score;
}

EmberScoreboard
ember_scoreboard_compute (const EmberComparison *comparison)
{
  EmberScoreboard self;

  for (EmberScoreId id = 0; id < EMBER_N_SCORES; id++)
    self.scores[id] = compute_score (comparison, id);
  return self;
}

gboolean
ember_score_is_known (const EmberScore *score)
{
  return !isnan (ember_change_delta (&score->change));
}

const char *
ember_score_get_verdict (const EmberScore *score)
{
  if (!ember_score_is_known (score) || ember_change_delta (&score->change) == 0)
    return "";
  /* Translators: these say how a line of the scorecard compares with the baseline. */
  return score->verdict > 0 ? _ ("worse") : score->verdict < 0 ? _ ("better") : _ ("noise");
}

char *
ember_score_dup_label (const EmberScore *score)
{
  switch (score->per)
    {
    case EMBER_PER_SECOND:
      return g_strdup_printf (_ ("%s per second"), score->label);
    case EMBER_PER_REQUEST:
      return g_strdup_printf (_ ("%s per request"), score->label);
    case EMBER_PER_OPERATION:
      return g_strdup_printf (_ ("%s per operation"), score->label);
    default:
      return g_strdup (score->label);
    }
}

static char *
list_scores (const EmberScoreboard *self, int verdict)
{
  GString *list = g_string_new (NULL);

  for (EmberScoreId id = 0; id < EMBER_N_SCORES; id++)
    if (self->scores[id].verdict == verdict)
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "",
                              id == EMBER_SCORE_THROUGHPUT ? _ ("Throughput") : self->scores[id].label);
  return g_string_free (list, FALSE);
}

gboolean
ember_scoreboard_has_trade_off (const EmberScoreboard *self)
{
  g_autofree char *better = list_scores (self, -1);
  g_autofree char *worse = list_scores (self, 1);

  return better[0] != '\0' && worse[0] != '\0';
}

char *
ember_scoreboard_dup_verdict (const EmberScoreboard *self)
{
  g_autofree char *better = list_scores (self, -1);
  g_autofree char *worse = list_scores (self, 1);

  /* Translators: in these three, each %s is a list of scorecard lines, such as "GC pause, Allocation". */
  if (ember_scoreboard_has_trade_off (self))
    return g_strdup_printf (_ ("The gain in %s was paid for in %s."), better, worse);
  if (worse[0] != '\0')
    return g_strdup_printf (_ ("Worse than the baseline: %s."), worse);
  if (better[0] != '\0')
    return g_strdup_printf (_ ("Better than the baseline: %s."), better);
  return g_strdup (_ ("No line of the scorecard has changed by more than noise."));
}
