/* How rules report what they find, and how their findings are ranked. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "ember-format.h"
#include "ember-term.h"
#include "findings/ember-inquiry.h"

typedef struct
{
  guint32 method;
  EmberFinding *finding;
} Explanation;

static const EmberVerdict verdicts[EMBER_N_FINDING_KINDS] = {
  [EMBER_FINDING_HOT_METHOD] = EMBER_VERDICT_CPU,
  [EMBER_FINDING_ALLOCATION] = EMBER_VERDICT_GC,
  [EMBER_FINDING_GC_PAUSE] = EMBER_VERDICT_GC,
  [EMBER_FINDING_LOCK] = EMBER_VERDICT_LOCK,
  [EMBER_FINDING_STARVATION] = EMBER_VERDICT_STARVATION,
  [EMBER_FINDING_N_PLUS_ONE] = EMBER_VERDICT_IO,
  [EMBER_FINDING_BLOCKING_IO] = EMBER_VERDICT_IO,
  [EMBER_FINDING_EXCEPTIONS] = EMBER_VERDICT_EXCEPTIONS,
  [EMBER_FINDING_THREAD_STALL] = EMBER_VERDICT_CPU,
  [EMBER_FINDING_HEAP_GROWTH] = EMBER_VERDICT_GC,
  [EMBER_FINDING_WARM_UP] = EMBER_VERDICT_CPU,
  [EMBER_FINDING_THROTTLED] = EMBER_VERDICT_CPU,
};

EmberFinding *
ember_inquiry_report (EmberInquiry *self,
                      EmberFindingKind kind,
                      EmberSeverity severity,
                      guint32 method,
                      EmberCharge charge,
                      const char *metric)
{
  EmberFinding *finding = g_new0 (EmberFinding, 1);

  finding->kind = kind;
  finding->severity = severity;
  finding->verdict = verdicts[kind];
  finding->cost = charge.weight;
  finding->method = method != 0 ? ember_inquiry_method (self, method) : NULL;
  finding->range =
      (EmberRange){ MAX (charge.range.from, self->range.from), MIN (charge.range.to, self->range.to) };
  if (finding->range.from >= finding->range.to)
    finding->range = self->range;
  if (metric != NULL)
    finding->evidence = (EmberEvidence){
      EMBER_EVIDENCE_FLAME, metric,
      method != 0 ? ember_term_spell (EMBER_TERM_KEEP, EMBER_SUBJECT_METHOD, finding->method->name) : NULL,
      method
    };
  g_ptr_array_add (self->findings, finding);
  return finding;
}

void
ember_finding_point_to_events (EmberFinding *self, EmberSpanKind kind, const EmberSpan *example)
{
  self->evidence.view = EMBER_EVIDENCE_EVENTS;
  self->evidence.span_kind = kind;
  self->evidence.span = example;
}

void
ember_inquiry_explain (EmberInquiry *self, guint32 method, EmberFinding *finding)
{
  if (self->explanations == NULL)
    self->explanations = g_array_new (FALSE, FALSE, sizeof (Explanation));
  if (method != 0)
    g_array_append_vals (self->explanations, &(Explanation){ method, finding }, 1);
}

/* Two lambdas of one method are not the same code: each may be the handler of a route. */
static gboolean
is_same_code (const EmberSymbol *a, const EmberSymbol *b)
{
  gsize length = strcspn (a->label, " ");

  return a == b || (g_str_equal (a->name_space, b->name_space) && !g_str_has_prefix (a->label, "new ") &&
                    strcspn (b->label, " ") == length && strncmp (a->label, b->label, length) == 0 &&
                    (strstr (a->label, "(lambda") == NULL || strstr (b->label, "(lambda") == NULL));
}

EmberFinding *
ember_inquiry_find_explanation (const EmberInquiry *self, guint32 method)
{
  for (guint i = 0; self->explanations != NULL && i < self->explanations->len; i++)
    {
      const Explanation *explanation = &g_array_index (self->explanations, Explanation, i);

      if (is_same_code (ember_inquiry_method (self, method),
                        ember_inquiry_method (self, explanation->method)))
        return explanation->finding;
    }
  return NULL;
}

EmberFinding *
ember_inquiry_find_warning (const EmberInquiry *self, EmberFindingKind kind)
{
  for (guint i = 0; i < self->findings->len; i++)
    {
      EmberFinding *finding = g_ptr_array_index (self->findings, i);

      if (finding->kind == kind && finding->severity > EMBER_SEVERITY_INFO)
        return finding;
    }
  return NULL;
}

static int
compare_worst_first (gconstpointer a, gconstpointer b)
{
  const EmberFinding *first = *(EmberFinding *const *) a;
  const EmberFinding *second = *(EmberFinding *const *) b;

  if (first->severity != second->severity)
    return (int) second->severity - (int) first->severity;
  return (second->cost > first->cost) - (second->cost < first->cost);
}

GPtrArray *
ember_inquiry_conclude (EmberInquiry *self, guint limit)
{
  const EmberFinding *doubt = ember_inquiry_find_warning (self, EMBER_FINDING_CAPTURE);
  GPtrArray *findings = g_steal_pointer (&self->findings);

  /* A reason to doubt the others is never crowded out by them. */
  g_ptr_array_sort (findings, compare_worst_first);
  for (guint i = findings->len; findings->len > limit && i-- > 0;)
    if (g_ptr_array_index (findings, i) != doubt)
      g_ptr_array_remove_index (findings, i);

  for (guint i = 0; i < findings->len; i++)
    {
      EmberFinding *finding = g_ptr_array_index (findings, i);
      g_autofree char *clauses = finding->summary;

      /* Translators: ends a sentence. */
      finding->summary =
          g_str_has_suffix (clauses, ".") ? g_steal_pointer (&clauses) : g_strdup_printf (_ ("%s."), clauses);
    }
  return findings;
}

const char *
ember_say (EmberInquiry *self, char *text)
{
  g_ptr_array_add (self->words, text);
  return text;
}

const char *
ember_say_time (EmberInquiry *self, gint64 time)
{
  return ember_say (self, ember_format_duration (time));
}

const char *
ember_say_bytes (EmberInquiry *self, double bytes)
{
  return ember_say (self, ember_format_measure (bytes, "bytes"));
}

const char *
ember_say_count (EmberInquiry *self, double count)
{
  int decimals = count < 10 && fabs (count - round (count)) >= 0.05;

  return ember_say (self, g_strdup_printf ("%'.*f", decimals, count));
}

const char *
ember_say_share (EmberInquiry *self, double share)
{
  if (share < 0.0995)
    return ember_say (self, ember_format_share (share));
  /* Translators: a percentage. */
  return ember_say (self, g_strdup_printf (_ ("%.0f%%"), MIN (share, 1) * 100));
}

const char *
ember_say_method (EmberInquiry *self, guint32 method)
{
  /* Translators: stands for a method's name at the start of a sentence. */
  return method != 0 ? ember_inquiry_method (self, method)->label : _ ("Code outside your own");
}
