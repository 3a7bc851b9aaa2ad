#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-table.h"
#include "ember-format.h"
#include "ember-vocabulary.h"
#include "findings/ember-diagnosis.h"

static void
print_split (const char *title, const EmberTimeSplit *split)
{
  g_autofree char *total = ember_format_value (split->unit, split->total);
  g_autofree char *parts = ember_time_split_dup_text (split);

  if (split->total > 0)
    cli_print_line ("%s (%s): %s", title, total, parts);
}

/* Returns: (transfer full) (nullable): the arguments of the command that prints the evidence. */
static char *
dup_evidence_command (const EmberDiagnosis *diagnosis, const EmberFinding *finding)
{
  const EmberEvidence *evidence = &finding->evidence;

  switch (evidence->view)
    {
    case EMBER_EVIDENCE_FLAME:
      if (evidence->thread != 0)
        return g_strdup_printf (
            "top --metric %s --mine --thread %" G_GINT64_FORMAT " --from %" G_GINT64_FORMAT
            "ms --to %" G_GINT64_FORMAT "ms",
            evidence->metric, ember_index_thread (diagnosis->trace->index, evidence->thread)->system_id,
            finding->range.from / EMBER_MILLISECOND, finding->range.to / EMBER_MILLISECOND + 1);
      else
        {
          g_autofree char *metric = g_shell_quote (evidence->metric);
          g_autofree char *filter = evidence->filter != NULL ? g_shell_quote (evidence->filter) : NULL;

          return g_strconcat ("tree --metric ",
                              g_regex_match_simple ("^[\\w-]+$", evidence->metric, 0, 0) ? evidence->metric
                                                                                         : metric,
                              filter != NULL ? " --filter " : NULL, filter, NULL);
        }
    case EMBER_EVIDENCE_EVENTS:
      if (evidence->span_kind == EMBER_SPAN_REQUEST && evidence->span != NULL)
        return g_strdup_printf ("events --request %u", evidence->span->request);
      return g_strdup_printf ("events --kind %s --sort duration",
                              ember_span_kinds[evidence->span_kind].family);
    case EMBER_EVIDENCE_HEAP:
      return g_strdup ("heap --sort retained");
    default:
      return NULL;
    }
}

static void
print_for_people (const EmberDiagnosis *diagnosis, guint limit)
{
  cli_print_line (_ ("Verdict: %s (%s)"), diagnosis->headline, ember_verdict_get_id (diagnosis->verdict));
  print_split (_ ("Where the time went"), &diagnosis->whole);
  print_split (_ ("A typical request"), &diagnosis->typical);
  print_split (_ ("One of the slowest"), &diagnosis->slowest);
  for (guint i = 0; i < MIN (diagnosis->findings->len, limit); i++)
    {
      const EmberFinding *finding = g_ptr_array_index (diagnosis->findings, i);
      g_autofree char *range = ember_format_range (finding->range);
      g_autofree char *command = dup_evidence_command (diagnosis, finding);

      g_print ("\n");
      cli_print_line ("%u. %s: %s%s%s", i + 1, ember_severity_get_label (finding->severity),
                      ember_finding_kind_get_id (finding->kind), diagnosis->has_times ? ", " : "",
                      diagnosis->has_times ? range : "");
      cli_print_line ("   %s", finding->summary);
      cli_print_line (_ ("   Try: %s"), finding->remedy);
      if (command != NULL)
        cli_print_line (_ ("   See: %s"), command);
      if (finding->preset != NULL)
        cli_print_line (_ ("   For more: record --preset %s"), finding->preset);
    }
}

static void
write_split (CliJson *json, const char *key, const EmberTimeSplit *split)
{
  if (split->total == 0)
    {
      cli_json_text (json, key, NULL);
      return;
    }
  cli_json_open_object (json, key);
  cli_json_text (json, "unit", cli_unit_name (split->unit));
  cli_json_figure (json, "total", TRUE, split->unit, split->total);
  if (split->n_requests > 0)
    cli_json_integer (json, "requests", split->n_requests);
  for (guint part = 0; part < EMBER_N_SPENT; part++)
    cli_json_figure (json, ember_spent_get_id (part), !split->is_too_short, split->unit, split->parts[part]);
  cli_json_close (json);
}

static void
print_for_programs (const CliInvocation *invocation, const EmberDiagnosis *diagnosis)
{
  static const CliColumn columns[] = {
    { "kind" },
    { "severity" },
    { "summary" },
    { "method" },
    { "label" },
    { "from_ms", NULL, TRUE },
    { "to_ms", NULL, TRUE },
    { "remedy" },
    { "evidence" },
    { "preset" },
    { NULL },
  };
  g_autoptr (CliJson) json = invocation->output == CLI_JSON ? cli_json_begin () : NULL;
  g_autoptr (CliTable) table = NULL;

  if (json != NULL)
    {
      cli_json_text (json, "verdict", ember_verdict_get_id (diagnosis->verdict));
      cli_json_text (json, "headline", diagnosis->headline);
      write_split (json, "time", &diagnosis->whole);
      write_split (json, "typical_request", &diagnosis->typical);
      write_split (json, "slowest_request", &diagnosis->slowest);
    }
  table = cli_table_begin (invocation->output, columns, json, "findings");
  for (guint i = 0; i < MIN (diagnosis->findings->len, invocation->limit); i++)
    {
      const EmberFinding *finding = g_ptr_array_index (diagnosis->findings, i);
      g_autofree char *command = dup_evidence_command (diagnosis, finding);

      cli_table_text (table, ember_finding_kind_get_id (finding->kind));
      cli_table_text (table, ember_severity_get_id (finding->severity));
      cli_table_text (table, finding->summary);
      cli_table_text (table, finding->method != NULL ? finding->method->name : NULL);
      cli_table_text (table, finding->method != NULL ? finding->method->label : NULL);
      cli_table_figure (table, diagnosis->has_times, EMBER_UNIT_TIME, finding->range.from);
      cli_table_figure (table, diagnosis->has_times, EMBER_UNIT_TIME, finding->range.to);
      cli_table_text (table, finding->remedy);
      cli_table_text (table, command);
      cli_table_text (table, finding->preset);
    }
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *earlier_path = NULL;
  const GOptionEntry entries[] = {
    { "earlier", 0, 0, G_OPTION_ARG_FILENAME, &earlier_path,
      N_ ("An older heap snapshot, to judge growth by"), N_ ("FILE") },
    { NULL },
  };
  g_autoptr (EmberTrace) earlier = NULL;
  g_autoptr (EmberDiagnosis) diagnosis = NULL;

  if (!cli_invocation_parse (invocation, &cli_findings_command, entries, 0, argv, error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;
  earlier = earlier_path != NULL ? cli_invocation_open_file (invocation, earlier_path, error) : NULL;
  if (earlier_path != NULL && earlier == NULL)
    return FALSE;
  diagnosis = ember_diagnosis_new (invocation->trace, earlier, &invocation->query, NULL);
  cli_invocation_warn (invocation);
  if (invocation->output == CLI_FOR_PEOPLE)
    print_for_people (diagnosis, invocation->limit);
  else
    print_for_programs (invocation, diagnosis);
  return TRUE;
}

const CliCommand cli_findings_command = { "findings", N_ ("Say what is wrong, where, and what to try"), run };
