#include "cli-profile.h"

#include <glib/gi18n.h>

#include "cli-table.h"
#include "ember-error.h"
#include "ember-format.h"
#include "ember-query-terms.h"
#include "ember-scorecard.h"
#include "ember-vocabulary.h"

static void
print_heading (const EmberProfile *profile)
{
  const EmberQuery *query = &profile->query;
  EmberCost total = profile->total[0];
  g_autofree char *description = ember_query_dup_description (profile->trace, query);
  g_autofree char *value = ember_format_value (profile->unit, total.weight);
  g_autofree char *n_samples = ember_format_count (total.samples);
  g_autofree char *unowned = ember_format_value (profile->unit, profile->self[0].weight);

  if (profile->trace->index->facts.is_summed)
    cli_print_line ("%s: %s", description, value);
  else
    /* Translators: such as "Active time: 3.4 s in 2,900 samples". */
    cli_print_line (ngettext ("%s: %s in %s sample", "%s: %s in %s samples", total.samples), description,
                    value, n_samples);
  cli_print_line ("%s", ember_metric_describe (query->metric).description);
  if (g_str_equal (query->metric, "active") && ember_profile_sum_waiting (profile) > 0)
    {
      g_autofree char *waiting = ember_format_duration (ember_profile_sum_waiting (profile));

      cli_print_line (_ ("It leaves out %s of waiting, which --metric wall shows."), waiting);
    }
  if (profile->self[0].weight > 0)
    cli_print_line (query->shape.frames == EMBER_FRAMES_MINE
                        ? _ ("%s of it has none of your methods on the stack.")
                        : _ ("%s of it has no stack."),
                    unowned);
  g_print ("\n");
}

CliJson *
cli_begin_profile (const CliInvocation *invocation, const EmberProfile *profile)
{
  gboolean is_recorded = profile->series != NULL;
  g_autofree char *absence = ember_metric_dup_absence (profile->query.metric);
  g_autofree char *blame = ember_profile_blame_emptiness (profile);
  CliJson *json;

  cli_invocation_warn (invocation);
  if (blame != NULL)
    cli_warn ("%s", blame);
  if (!is_recorded)
    cli_warn ("%s", absence);
  else if (invocation->output == CLI_FOR_PEOPLE)
    print_heading (profile);
  if (invocation->output != CLI_JSON)
    return NULL;

  json = cli_json_begin ();
  cli_json_text (json, "metric", profile->query.metric);
  cli_json_text (json, "unit", cli_unit_name (profile->unit));
  cli_json_figure (json, "total", is_recorded, profile->unit, profile->total[0].weight);
  cli_json_integer (json, "samples", profile->total[0].samples);
  cli_json_figure (json, profile->query.shape.frames == EMBER_FRAMES_MINE ? "unowned" : "without_stack",
                   is_recorded, profile->unit, profile->self[0].weight);
  return json;
}

int
cli_choose_grouping (const char *name, GError **error)
{
  return cli_choose (
      "--by", name,
      (const char *[]){ "method", "signature", "type", "namespace", "module", "object-type", NULL }, error);
}

gboolean
cli_apply_grouping (CliInvocation *invocation, int grouping, GError **error)
{
  const EmberSeries *series;

  if (grouping != CLI_BY_OBJECT_TYPE)
    {
      invocation->query.shape.grouping = grouping;
      return TRUE;
    }
  if (invocation->query.metric == NULL)
    invocation->query.metric = "alloc";
  series = ember_trace_find_metric (invocation->trace, invocation->query.metric);
  if (series == NULL || series->has_object_types)
    return TRUE;
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                       _ ("--by object-type needs --metric alloc or --metric exceptions"));
  return FALSE;
}
