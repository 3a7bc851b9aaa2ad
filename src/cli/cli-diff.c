#include <glib/gi18n.h>

#include "cli-baseline.h"
#include "cli-commands.h"
#include "cli-diff-output.h"
#include "cli-heap-commands.h"
#include "cli-profile.h"
#include "cli-table.h"
#include "compare/ember-change-words.h"
#include "ember-error.h"
#include "ember-query-terms.h"

#define DEFAULT_LIMIT 20

typedef struct
{
  CliBaseline baseline;
  GStrv other_runs;
  char *grouping_name;
  char *fail_above;
  char *budget_path;
  gboolean wants_markdown;

  int grouping;
  double largest_rise;
  GArray *limits;
} Options;

static void
options_clear (Options *self)
{
  cli_baseline_clear (&self->baseline);
  g_strfreev (self->other_runs);
  g_free (self->grouping_name);
  g_free (self->fail_above);
  g_free (self->budget_path);
  g_clear_pointer (&self->limits, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
parse_rise (Options *self, GError **error)
{
  g_autofree char *suffix = ember_parse_number (self->fail_above, &self->largest_rise);

  self->largest_rise /= 100;
  if (suffix != NULL && (suffix[0] == '\0' || g_str_equal (suffix, "%")))
    return TRUE;
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("--fail-above cannot be “%s”. It takes a percentage such as 20%%."), self->fail_above);
  return FALSE;
}

static void
blame_budget (const Options *self, GError **error)
{
  g_autofree char *name = g_filename_display_name (self->budget_path);

  g_prefix_error (error, "%s: ", name);
}

static gboolean
load_budget (Options *self, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->budget_path);

  self->limits = ember_budget_load (file, error);
  if (self->limits == NULL)
    blame_budget (self, error);
  return self->limits != NULL;
}

static gboolean
check_options (Options *self, const CliInvocation *invocation, GError **error)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  g_strv_builder_add (paths, invocation->baseline_path);
  if (self->baseline.paths != NULL)
    g_strv_builder_addv (paths, (const char **) self->baseline.paths);
  g_strfreev (self->baseline.paths);
  self->baseline.paths = g_strv_builder_end (paths);

  if (self->wants_markdown && invocation->output != CLI_FOR_PEOPLE)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("Choose one of --json, --csv and --markdown"));
      return FALSE;
    }
  self->grouping = cli_choose_grouping (self->grouping_name, error);
  return self->grouping >= 0 && (self->fail_above == NULL || parse_rise (self, error)) &&
         (self->budget_path == NULL || load_budget (self, error));
}

static gboolean
run_gate (const Options *options,
          EmberComparison *comparison,
          const EmberScoreboard *scoreboard,
          EmberGate *gate,
          GError **error)
{
  if (options->fail_above != NULL)
    ember_gate_check_rise (gate, comparison, options->largest_rise);
  if (options->limits != NULL &&
      !ember_gate_check_budget (gate, comparison, scoreboard, options->limits, error))
    {
      blame_budget (options, error);
      return FALSE;
    }
  for (guint i = 0; i < gate->remarks->len; i++)
    cli_warn ("%s", (const char *) g_ptr_array_index (gate->remarks, i));
  return TRUE;
}

static void
report_breaches (CliInvocation *invocation, const EmberGate *gate)
{
  for (guint i = 0; i < gate->breaches->len; i++)
    {
      g_autofree char *message = cli_make_printable (g_array_index (gate->breaches, EmberBreach, i).message);

      g_printerr (_ ("Gate failed: %s\n"), message);
      invocation->has_failed_gate = TRUE;
    }
}

static void
print_warnings (const CliInvocation *invocation, const EmberComparison *comparison)
{
  g_autofree char *imbalance = ember_comparison_dup_imbalance (comparison);
  g_autofree char *blame =
      ember_profile_blame_emptiness (ember_comparison_run (comparison, EMBER_CURRENT, 0)->profile);

  cli_invocation_warn (invocation);
  if (imbalance != NULL)
    cli_warn ("%s", imbalance);
  if (blame != NULL)
    cli_warn ("%s", blame);
}

static gboolean
print_comparison (CliInvocation *invocation,
                  const Options *options,
                  const EmberBaseline *baseline,
                  EmberComparison *comparison,
                  GError **error)
{
  gboolean is_by_type = options->grouping == CLI_BY_OBJECT_TYPE;
  g_autoptr (GArray) rows =
      is_by_type ? ember_changes_of_object_types (comparison) : ember_changes_of_symbols (comparison);
  g_autofree char *label = ember_baseline_dup_label (baseline);
  g_autoptr (EmberGate) gate = ember_gate_new ();
  CliDiff diff = { comparison,
                   label,
                   rows,
                   is_by_type,
                   ember_comparison_judge_total (comparison),
                   ember_scoreboard_compute (comparison),
                   options->fail_above != NULL || options->limits != NULL ? gate : NULL };

  print_warnings (invocation, comparison);
  if (!run_gate (options, comparison, &diff.scoreboard, gate, error))
    return FALSE;
  if (options->wants_markdown)
    cli_diff_print_markdown (&diff, invocation);
  else
    cli_diff_print (&diff, invocation);
  report_breaches (invocation, gate);
  return TRUE;
}

static gboolean
compare_profiles (CliInvocation *invocation,
                  const Options *options,
                  const EmberBaseline *baseline,
                  GError **error)
{
  g_autoptr (GPtrArray) other_runs = cli_open_runs (invocation, options->other_runs, error);
  g_autoptr (EmberProfile) profile = NULL;
  g_autoptr (EmberComparison) comparison = NULL;

  if (other_runs == NULL || !cli_apply_grouping (invocation, options->grouping, error))
    return FALSE;
  profile = ember_profile_new (invocation->trace, &invocation->query);
  comparison = ember_compare (profile, other_runs, baseline, error);
  return comparison != NULL && print_comparison (invocation, options, baseline, comparison, error);
}

static gboolean
compare_heaps (CliInvocation *invocation,
               const Options *options,
               const EmberBaseline *baseline,
               GError **error)
{
  if (options->limits != NULL || options->wants_markdown || options->other_runs != NULL ||
      baseline->runs->len > 1)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("--budget, --markdown, --run and --baseline are for profiles. To compare more "
                              "than two heap snapshots, use “heap --earlier”."));
      return FALSE;
    }
  return cli_print_heap_diff (invocation, ember_baseline_get_trace (baseline), options->grouping,
                              options->fail_above != NULL ? options->largest_rise : -1, error);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (Options) options = { 0 };
  const GOptionEntry own_entries[] = {
    { "by", 0, 0, G_OPTION_ARG_STRING, &options.grouping_name,
      N_ ("What a row is: method, signature, type, namespace, module or object-type"), N_ ("KIND") },
    { "run", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.other_runs,
      N_ ("Another run of the current side; repeatable"), N_ ("FILE") },
    { "fail-above", 0, 0, G_OPTION_ARG_STRING, &options.fail_above,
      N_ ("Exit with 1 on a significant rise of more than this part of the baseline’s total"), "P%" },
    { "budget", 0, 0, G_OPTION_ARG_FILENAME, &options.budget_path,
      N_ ("Exit with 1 if a limit in this key file is broken"), N_ ("FILE") },
    { "markdown", 0, 0, G_OPTION_ARG_NONE, &options.wants_markdown, N_ ("Print tables for a pull request") },
    { NULL },
  };
  g_autofree GOptionEntry *entries = cli_baseline_add_options (&options.baseline, own_entries);
  g_autoptr (EmberBaseline) baseline = NULL;

  invocation->takes_baseline = TRUE;
  if (!cli_invocation_parse (invocation, &cli_diff_command, entries, DEFAULT_LIMIT, argv, error) ||
      !check_options (&options, invocation, error) || !cli_invocation_open (invocation, error))
    return FALSE;
  baseline = cli_baseline_open (&options.baseline, invocation, error);
  if (baseline != NULL && cli_is_about_heap (invocation, ember_baseline_get_trace (baseline)))
    return compare_heaps (invocation, &options, baseline, error);
  return baseline != NULL && compare_profiles (invocation, &options, baseline, error);
}

const CliCommand cli_diff_command = { "diff", N_ ("Compare a trace with a baseline, and gate on the result"),
                                      run };
