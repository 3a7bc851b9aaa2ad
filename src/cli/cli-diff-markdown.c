#include <glib/gi18n.h>

#include "cli-diff-output.h"
#include "cli-table.h"
#include "compare/ember-change-words.h"
#include "ember-vocabulary.h"

/* Takes over @text. */
static void
print_escaped (const char *before, char *text, const char *after)
{
  g_autofree char *printable = cli_make_printable (text);
  g_autoptr (GString) escaped = g_string_new (NULL);

  for (const char *c = printable; *c != '\0'; c++)
    g_string_append_printf (escaped, "%s%c", strchr ("\\`*_[]<>|&#!~@$", *c) != NULL ? "\\" : "", *c);
  g_print ("%s%s%s", before, escaped->str, after);
  g_free (text);
}

static void
print_header (const char *subject)
{
  g_print ("\n| %s | %s | %s | Δ | Δ%% | |\n| --- | ---: | ---: | ---: | ---: | --- |\n", subject,
           _ ("Baseline"), _ ("Current"));
}

/* Takes over @name. */
static void
print_row (char *name, EmberUnit unit, EmberPer per, const EmberChange *change, const char *verdict)
{
  g_auto (GStrv) words = ember_change_dup_columns (unit, per, change);

  print_escaped ("| ", name, " |");
  for (char **word = words; *word != NULL; word++)
    print_escaped (" ", g_strdup (*word), " |");
  g_print (change->is_significant ? " **%s** |\n" : " %s |\n", verdict);
}

static void
print_gate (const EmberGate *gate)
{
  g_print ("\n**%s**\n%s", gate->breaches->len == 0 ? _ ("The gate passed.") : _ ("The gate failed."),
           gate->breaches->len > 0 ? "\n" : "");
  for (guint i = 0; i < gate->breaches->len; i++)
    print_escaped ("- ", g_strdup (g_array_index (gate->breaches, EmberBreach, i).message), "\n");
}

void
cli_diff_print_markdown (const CliDiff *self, const CliInvocation *invocation)
{
  const EmberScales *scales = &self->comparison->scales;

  print_escaped ("### ", g_strdup (self->baseline_label), " → ");
  print_escaped ("", g_path_get_basename (invocation->file_name), "\n");
  if (self->gate != NULL)
    print_gate (self->gate);
  print_escaped ("\n", ember_query_dup_description (invocation->trace, &invocation->query), ". ");
  print_escaped ("", ember_comparison_dup_basis (self->comparison), " ");
  print_escaped ("", ember_scoreboard_dup_verdict (&self->scoreboard), "\n");

  print_header (self->is_by_object_type ? _ ("Type") : _ ("Exclusive cost of"));
  print_row (g_strdup (_ ("Total")), scales->unit, scales->per, &self->total,
             ember_change_get_verdict (&self->total));
  for (guint i = 0; i < MIN (self->rows->len, invocation->limit); i++)
    {
      const EmberChangeRow *row = &g_array_index (self->rows, EmberChangeRow, i);

      if (row->self.before > 0 || row->self.after > 0)
        print_row (g_strdup (row->name), scales->unit, scales->per, &row->self,
                   ember_change_get_verdict (&row->self));
    }

  print_header (_ ("Scorecard"));
  for (const EmberScore *score = self->scoreboard.scores; score < self->scoreboard.scores + EMBER_N_SCORES;
       score++)
    print_row (ember_score_dup_label (score), score->unit, score->per, &score->change,
               ember_score_get_verdict (score));
}
