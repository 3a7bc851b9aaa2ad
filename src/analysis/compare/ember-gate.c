#include "compare/ember-gate.h"

#include <glib/gi18n.h>
#include <math.h>

#include "compare/ember-change-list.h"
#include "compare/ember-change-words.h"
#include "ember-error.h"
#include "ember-format.h"

/* What one limit is held against. */
typedef struct
{
  EmberChange change;
  EmberUnit unit;
  EmberPer per;
  double total; /* NaN where there is none */
  gboolean is_more_better;
} Reading;

static void
breach_clear (gpointer data)
{
  EmberBreach *breach = data;

  g_free (breach->name);
  g_free (breach->message);
}

EmberGate *
ember_gate_new (void)
{
  EmberGate *self = g_new0 (EmberGate, 1);

  self->breaches = g_array_new (FALSE, FALSE, sizeof (EmberBreach));
  g_array_set_clear_func (self->breaches, breach_clear);
  self->remarks = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
ember_gate_free (EmberGate *self)
{
  g_array_unref (self->breaches);
  g_ptr_array_unref (self->remarks);
  g_free (self);
}

static void
check_rise (EmberGate *self,
            const EmberScales *scales,
            const char *name,
            const EmberChange *change,
            double total,
            double share)
{
  g_autofree char *description = ember_change_describe (scales->unit, scales->per, change);
  g_autofree char *limit = ember_format_share (share);

  if (change->is_significant && ember_change_delta (change) > share * total)
    /* Translators: a method, its change such as "2 ms → 3 ms (+1 ms, +50%)", and a percentage. */
    g_array_append_vals (
        self->breaches,
        &(EmberBreach){ "fail-above", g_strdup (name),
                        g_strdup_printf (_ ("%s: %s, a rise of more than %s of the baseline’s total."), name,
                                         description, limit) },
        1);
}

void
ember_gate_check_rise (EmberGate *self, const EmberComparison *comparison, double share)
{
  g_autoptr (EmberComparison) mine =
      ember_comparison_reshape (comparison, (EmberShape){ .frames = EMBER_FRAMES_MINE });
  g_autoptr (GArray) rows = ember_changes_of_symbols (mine);
  EmberChange total = ember_comparison_judge_total (comparison);

  for (guint i = 0; i < rows->len; i++)
    {
      const EmberChangeRow *row = &g_array_index (rows, EmberChangeRow, i);

      check_rise (self, &mine->scales, row->name, &row->self, total.before, share);
    }
  check_rise (self, &comparison->scales, _ ("Total"), &total, total.before, share);
}

static EmberComparison *
change_metric (const EmberComparison *comparison, const char *metric, GError **error)
{
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  for (EmberSide side = 0; side < EMBER_N_SIDES; side++)
    for (guint i = 0; i < comparison->runs[side]->len; i++)
      {
        const EmberProfile *run = ember_comparison_run (comparison, side, i)->profile;
        EmberQuery query = run->query;

        query.metric = g_intern_string (metric);
        g_ptr_array_add (side == EMBER_BASELINE ? before : after, ember_profile_new (run->trace, &query));
      }
  return ember_comparison_new (before, after, comparison->basis, error);
}

/* The cost of the stacks that have a frame which the term matches. */
static EmberCost
measure_term (const EmberProfile *run, gconstpointer terms)
{
  g_autoptr (EmberFilter) filter = ember_filter_new (run->trace->index, (GPtrArray *) terms, 0);
  g_autofree EmberCost *costs = g_new0 (EmberCost, run->trace->index->threads->len);
  EmberCost sum = { 0 };

  ember_tally (run->series, &run->query, ember_filter_get_stacks (filter), run->series->thread, costs);
  for (guint32 thread = 0; thread < run->trace->index->threads->len; thread++)
    ember_cost_add (&sum, costs[thread]);
  return sum;
}

static gboolean
read_code (EmberComparison *comparison, const EmberLimit *limit, Reading *reading, GError **error)
{
  g_autofree char *text = ember_term_spell (
      EMBER_TERM_KEEP, limit->subject == EMBER_BUDGET_METHOD ? EMBER_SUBJECT_METHOD : EMBER_SUBJECT_NAMESPACE,
      limit->name);
  g_autoptr (GPtrArray) terms = ember_terms_parse (text, error);
  g_autoptr (EmberComparison) weighed = NULL;

  if (terms == NULL)
    return FALSE;
  weighed = limit->metric != NULL ? change_metric (comparison, limit->metric, error)
                                  : ember_comparison_ref (comparison);
  if (weighed == NULL)
    return FALSE;
  *reading = (Reading){ ember_comparison_judge (weighed, measure_term, terms), weighed->scales.unit,
                        weighed->scales.per, ember_comparison_judge_total (weighed).after };
  return TRUE;
}

static gboolean
read_score (const EmberScoreboard *scoreboard, const EmberLimit *limit, Reading *reading, GError **error)
{
  EmberScoreId id = 0;
  const EmberScore *score;

  while (!g_str_equal (ember_score_names[id], limit->name))
    id++;
  score = &scoreboard->scores[id];
  *reading = (Reading){ score->change, score->unit, score->per, NAN, id == EMBER_SCORE_THROUGHPUT };
  if (limit->bound == EMBER_BOUND_REGRESSION ? ember_score_is_known (score) : !isnan (score->change.after))
    return TRUE;
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                       _ ("It was not recorded, so its limit cannot be checked."));
  return FALSE;
}

/* Returns: the limit in the reading's unit, or NaN if it is in another. */
static double
find_threshold (const EmberLimit *limit, const Reading *reading)
{
  if (limit->is_share)
    return limit->value * (limit->bound == EMBER_BOUND_REGRESSION ? reading->change.before : reading->total);
  if (limit->value == 0)
    return 0;
  return limit->unit == reading->unit && reading->per != EMBER_PER_SHARE ? limit->value : NAN;
}

static gboolean
is_breached (const EmberLimit *limit, const Reading *reading, double threshold)
{
  if (limit->bound == EMBER_BOUND_REGRESSION)
    return reading->change.is_significant &&
           ember_change_delta (&reading->change) * (reading->is_more_better ? -1 : 1) > threshold;
  return limit->bound == EMBER_BOUND_MAX ? reading->change.after > threshold
                                         : reading->change.after < threshold;
}

static gboolean
check_limit (EmberGate *self, const EmberLimit *limit, const Reading *reading, GError **error)
{
  g_autofree char *description = ember_change_describe (reading->unit, reading->per, &reading->change);
  double threshold = find_threshold (limit, reading);

  if (isnan (threshold))
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("“%s” is not in the unit of what it limits, which is %s."), limit->text, description);
      return FALSE;
    }
  if (limit->subject != EMBER_BUDGET_SCORECARD && reading->change.before == 0 && reading->change.after == 0)
    g_ptr_array_add (
        self->remarks,
        g_strdup_printf (
            _ ("The budget’s “%s” has no cost on either side. Is it spelled as the trace has it?"),
            limit->name));
  if (is_breached (limit, reading, threshold))
    /* Translators: in these three, a name, its change such as "2 ms → 3 ms (+1 ms, +50%)", and a limit. */
    g_array_append_vals (self->breaches,
                         &(EmberBreach){ "budget", g_strdup (limit->name),
                                         g_strdup_printf (limit->bound == EMBER_BOUND_MAX
                                                              ? _ ("%s: %s, over its budget of %s.")
                                                          : limit->bound == EMBER_BOUND_MIN
                                                              ? _ ("%s: %s, under its minimum of %s.")
                                                              : _ ("%s: %s, a regression of more than %s."),
                                                          limit->name, description, limit->text) },
                         1);
  return TRUE;
}

gboolean
ember_gate_check_budget (EmberGate *self,
                         EmberComparison *comparison,
                         const EmberScoreboard *scoreboard,
                         const GArray *limits,
                         GError **error)
{
  for (guint i = 0; i < limits->len; i++)
    {
      const EmberLimit *limit = &g_array_index (limits, EmberLimit, i);
      Reading reading;
      gboolean is_read = limit->subject == EMBER_BUDGET_SCORECARD
                             ? read_score (scoreboard, limit, &reading, error)
                             : read_code (comparison, limit, &reading, error);

      if (!is_read || !check_limit (self, limit, &reading, error))
        {
          g_prefix_error (error, "%s: ", limit->name);
          return FALSE;
        }
    }
  return TRUE;
}
