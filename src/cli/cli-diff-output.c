#include "cli-diff-output.h"

#include <glib/gi18n.h>
#include <math.h>

#include "cli-table.h"
#include "compare/ember-change-words.h"
#include "ember-vocabulary.h"

/* Programs get times in milliseconds, and shares from 0 to 1. */
static double
for_programs (EmberUnit unit, EmberPer per, double value)
{
  return unit == EMBER_UNIT_TIME && per != EMBER_PER_SHARE ? value / EMBER_MILLISECOND : value;
}

static void
write_change (CliJson *json, EmberUnit unit, EmberPer per, const EmberChange *change)
{
  cli_json_double (json, "base", for_programs (unit, per, change->before));
  cli_json_double (json, "current", for_programs (unit, per, change->after));
  cli_json_double (json, "delta", for_programs (unit, per, ember_change_delta (change)));
  cli_json_double (json, "margin", for_programs (unit, per, change->margin));
  cli_json_boolean (json, "significant", change->is_significant);
}

static void
write_scorecard (CliJson *json, const EmberScoreboard *scoreboard)
{
  g_autofree char *verdict = ember_scoreboard_dup_verdict (scoreboard);

  cli_json_text (json, "verdict", verdict);
  cli_json_boolean (json, "trade_off", ember_scoreboard_has_trade_off (scoreboard));
  cli_json_open_array (json, "scorecard");
  for (const EmberScore *score = scoreboard->scores; score < scoreboard->scores + EMBER_N_SCORES; score++)
    {
      cli_json_open_object (json, NULL);
      cli_json_text (json, "name", score->name);
      cli_json_text (json, "unit", cli_unit_name (score->unit));
      cli_json_text (json, "per", ember_per_get_name (score->per));
      write_change (json, score->unit, score->per, &score->change);
      cli_json_text (json, "change",
                     !ember_score_is_known (score) ? NULL
                     : score->verdict > 0          ? "worse"
                     : score->verdict < 0          ? "better"
                                                   : "same");
      cli_json_close (json);
    }
  cli_json_close (json);
}

static void
write_gate (CliJson *json, const EmberGate *gate)
{
  cli_json_open_object (json, "gate");
  cli_json_boolean (json, "passed", gate->breaches->len == 0);
  cli_json_open_array (json, "failures");
  for (guint i = 0; i < gate->breaches->len; i++)
    {
      const EmberBreach *breach = &g_array_index (gate->breaches, EmberBreach, i);

      cli_json_open_object (json, NULL);
      cli_json_text (json, "rule", breach->rule);
      cli_json_text (json, "name", breach->name);
      cli_json_text (json, "message", breach->message);
      cli_json_close (json);
    }
  cli_json_close (json);
  cli_json_close (json);
}

static void
write_summary (const CliDiff *self, CliJson *json)
{
  const EmberScales *scales = &self->comparison->scales;

  cli_json_text (json, "metric", self->comparison->profiles[EMBER_CURRENT]->query.metric);
  cli_json_text (json, "unit", cli_unit_name (scales->unit));
  cli_json_text (json, "per", ember_per_get_name (scales->per));
  cli_json_open_object (json, "summary");
  write_change (json, scales->unit, scales->per, &self->total);
  cli_json_double (json, "base_divisor",
                   scales->per == EMBER_PER_SHARE ? NAN : scales->sides[EMBER_BASELINE].divisor);
  cli_json_double (json, "divisor",
                   scales->per == EMBER_PER_SHARE ? NAN : scales->sides[EMBER_CURRENT].divisor);
  cli_json_integer (json, "base_runs", self->comparison->runs[EMBER_BASELINE]->len);
  cli_json_integer (json, "runs", self->comparison->runs[EMBER_CURRENT]->len);
  write_scorecard (json, &self->scoreboard);
  cli_json_close (json);
  if (self->gate != NULL)
    write_gate (json, self->gate);
}

static void
add_numbers (CliTable *table, const EmberScales *scales, const EmberChange *change)
{
  const double values[] = { change->before, change->after, ember_change_delta (change), change->margin };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    cli_table_measure (table, for_programs (scales->unit, scales->per, values[i]), "");
}

static void
write_rows (const CliDiff *self, const CliInvocation *invocation, CliJson *json)
{
  static const CliColumn columns[] = {
    { "name" },
    { "label" },
    { "base_self" },
    { "self" },
    { "delta_self" },
    { "margin_self" },
    { "base_total" },
    { "total" },
    { "delta_total" },
    { "margin_total" },
    { "significant" },
    { "self_significant" },
    { "total_significant" },
    { NULL },
  };
  g_autoptr (CliTable) table = cli_table_begin (invocation->output, columns, json, "rows");

  for (guint i = 0; i < MIN (self->rows->len, invocation->limit); i++)
    {
      const EmberChangeRow *row = &g_array_index (self->rows, EmberChangeRow, i);

      cli_table_text (table, row->name);
      cli_table_text (table, row->label);
      add_numbers (table, &self->comparison->scales, &row->self);
      add_numbers (table, &self->comparison->scales, &row->total);
      cli_table_boolean (table, row->self.is_significant || row->total.is_significant);
      cli_table_boolean (table, row->self.is_significant);
      cli_table_boolean (table, row->total.is_significant);
    }
}

static void
add_words (CliTable *table, EmberUnit unit, EmberPer per, const EmberChange *change)
{
  g_auto (GStrv) words = ember_change_dup_columns (unit, per, change);

  for (char **word = words; *word != NULL; word++)
    cli_table_text (table, *word);
}

static void
print_scorecard (const EmberScoreboard *scoreboard)
{
  static const CliColumn columns[] = {
    { NULL, N_ ("Baseline"), TRUE },
    { NULL, N_ ("Current"), TRUE },
    { NULL, "Δ", TRUE },
    { NULL, "Δ%", TRUE },
    { NULL, "" },
    { NULL, N_ ("Scorecard") },
    { NULL },
  };
  g_autoptr (CliTable) table = cli_table_begin (CLI_FOR_PEOPLE, columns, NULL, NULL);

  for (const EmberScore *score = scoreboard->scores; score < scoreboard->scores + EMBER_N_SCORES; score++)
    {
      g_autofree char *label = ember_score_dup_label (score);

      add_words (table, score->unit, score->per, &score->change);
      cli_table_text (table, ember_score_get_verdict (score));
      cli_table_text (table, label);
    }
}

static void
print_rows (const CliDiff *self, guint limit)
{
  const CliColumn columns[] = {
    { NULL, N_ ("Baseline"), TRUE },
    { NULL, N_ ("Current"), TRUE },
    { NULL, "Δ", TRUE },
    { NULL, "Δ%", TRUE },
    { NULL, "" },
    { NULL, self->is_by_object_type ? N_ ("Type") : N_ ("Exclusive cost of") },
    { NULL },
  };
  const EmberScales *scales = &self->comparison->scales;
  g_autoptr (CliTable) table = cli_table_begin (CLI_FOR_PEOPLE, columns, NULL, NULL);

  for (guint i = 0; i < MIN (self->rows->len, limit); i++)
    {
      const EmberChangeRow *row = &g_array_index (self->rows, EmberChangeRow, i);

      if (row->self.before == 0 && row->self.after == 0)
        continue;
      add_words (table, scales->unit, scales->per, &row->self);
      cli_table_text (table, ember_change_get_verdict (&row->self));
      cli_table_text (table, row->name);
    }
}

static void
print_for_people (const CliDiff *self, const CliInvocation *invocation)
{
  const EmberScales *scales = &self->comparison->scales;
  g_autofree char *selection = ember_query_dup_description (invocation->trace, &invocation->query);
  g_autofree char *total = ember_change_describe (scales->unit, scales->per, &self->total);
  g_autofree char *basis = ember_comparison_dup_basis (self->comparison);
  g_autofree char *verdict = ember_scoreboard_dup_verdict (&self->scoreboard);

  cli_print_line ("%s → %s", self->baseline_label, invocation->file_name);
  cli_print_line ("%s: %s. %s", selection, total, ember_change_get_caveat (&self->total));
  cli_print_line ("%s", basis);
  g_print ("\n");
  print_rows (self, invocation->limit);
  g_print ("\n");
  print_scorecard (&self->scoreboard);
  g_print ("\n");
  cli_print_line ("%s", verdict);
  if (self->gate != NULL && self->gate->breaches->len == 0)
    cli_print_line ("%s", _ ("The gate passed."));
}

void
cli_diff_print (const CliDiff *self, const CliInvocation *invocation)
{
  g_autoptr (CliJson) json = invocation->output == CLI_JSON ? cli_json_begin () : NULL;

  if (json != NULL)
    write_summary (self, json);
  if (invocation->output == CLI_FOR_PEOPLE)
    print_for_people (self, invocation);
  else
    write_rows (self, invocation, json);
}
