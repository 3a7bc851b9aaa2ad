/* What the trace cannot answer, and the recording that would. */

#include <glib/gi18n.h>

#include "ember-vocabulary.h"
#include "ember-warnings.h"
#include "findings/ember-rules.h"

#define UNNAMED_SHARE 0.5

static EmberFinding *
report (EmberInquiry *inquiry,
        EmberSeverity severity,
        const char *problem,
        const char *remedy,
        const char *preset)
{
  EmberFinding *finding =
      ember_inquiry_report (inquiry, EMBER_FINDING_CAPTURE, severity, 0, (EmberCharge){ 0 }, NULL);

  finding->summary = g_strdup (problem);
  finding->remedy = remedy;
  finding->preset = preset;
  return finding;
}

static gboolean
report_lost_data (EmberInquiry *inquiry)
{
  g_autoptr (GArray) warnings = ember_trace_list_warnings (inquiry->trace);
  const EmberWarning *worst = (const EmberWarning *) warnings->data;

  if (warnings->len == 0 || !worst->is_data_loss)
    return FALSE;
  report (inquiry, EMBER_SEVERITY_WARNING, worst->problem, worst->remedy, NULL);
  return TRUE;
}

static gboolean
lacks_name (const EmberIndex *index, guint32 stack)
{
  EmberRole role = ember_index_function (index, ember_index_stack (index, stack)->function)->role;

  return role == EMBER_ROLE_UNNAMED || role == EMBER_ROLE_UNRESOLVED;
}

static gboolean
report_missing_names (EmberInquiry *inquiry)
{
  const EmberIndex *index = inquiry->trace->index;
  gint64 unnamed = 0;
  double share;

  for (gsize i = inquiry->first; i < inquiry->end; i++)
    if (ember_inquiry_doing (inquiry, i) == EMBER_DOING_RUN)
      {
        guint32 stack = inquiry->samples->stack[i];
        const EmberStackNode *leaf = ember_index_stack (index, stack);

        /* One unnamed leaf is a stub, whose caller tells enough. */
        if (stack != 0 && lacks_name (index, stack) && ember_inquiry_stack (inquiry, stack)->method == 0 &&
            (leaf->parent == 0 || lacks_name (index, leaf->parent)))
          unnamed += ember_inquiry_get_weight (inquiry, i);
      }
  share = ember_ratio (unnamed, inquiry->doing[EMBER_DOING_RUN].total.weight);
  if (share < UNNAMED_SHARE || (inquiry->samples->unit == EMBER_UNIT_TIME && unnamed < EMBER_LEAST_TIME))
    return FALSE;
  report (inquiry, EMBER_SEVERITY_WARNING,
          ember_say (inquiry, g_strdup_printf (_ ("%s of the running time is in code without symbols"),
                                               ember_say_share (inquiry, share))),
          _ ("Name the folder with the binaries and their debug files, with “--symfs” or “--debug-dir”. For "
             ".NET code, record with DOTNET_PerfMapEnabled=1."),
          NULL);
  return TRUE;
}

static gboolean
serves_requests (const EmberInquiry *inquiry)
{
  for (gsize i = inquiry->first; i < inquiry->end; i++)
    if (ember_inquiry_doing (inquiry, i) != EMBER_DOING_UNSELECTED &&
        (ember_inquiry_stack (inquiry, inquiry->samples->stack[i])->places & EMBER_IN_REQUEST))
      return TRUE;
  return FALSE;
}

void
ember_rule_capture (EmberInquiry *inquiry)
{
  const EmberTrace *trace = inquiry->trace;

  if (report_lost_data (inquiry) || (inquiry->samples != NULL && report_missing_names (inquiry)))
    return;
  if (inquiry->samples == NULL && trace->index->event_types->len > 1)
    report (inquiry, EMBER_SEVERITY_INFO,
            _ ("The trace has no thread samples, so it cannot show where time went"),
            ember_metric_describe ("wall").advice, "cpu");
  else if (trace->index->event_types->len > 1 && !ember_trace_has_recorded (trace, EMBER_SPAN_REQUEST) &&
           serves_requests (inquiry))
    report (inquiry, EMBER_SEVERITY_INFO,
            _ ("The process serves requests, but they were not recorded, so time spent awaiting queries and "
               "other services cannot be seen"),
            _ (ember_span_kinds[EMBER_SPAN_REQUEST].advice), "requests");
}
