#include "findings/ember-finding.h"

#include <glib/gi18n.h>

static const struct
{
  const char *id;
  const char *label;
} kinds[EMBER_N_FINDING_KINDS] = {
  [EMBER_FINDING_HOT_METHOD] = { "hot-method", N_ ("Hot Method") },
  [EMBER_FINDING_ALLOCATION] = { "allocation", N_ ("Allocation Churn") },
  [EMBER_FINDING_GC_PAUSE] = { "gc-pause", N_ ("GC Pauses") },
  [EMBER_FINDING_LOCK] = { "lock", N_ ("Lock Contention") },
  [EMBER_FINDING_STARVATION] = { "starvation", N_ ("Thread Pool Starvation") },
  [EMBER_FINDING_N_PLUS_ONE] = { "n-plus-one", N_ ("N+1 Calls") },
  [EMBER_FINDING_BLOCKING_IO] = { "blocking-io", N_ ("Waiting on IO") },
  [EMBER_FINDING_EXCEPTIONS] = { "exceptions", N_ ("Frequent Exceptions") },
  [EMBER_FINDING_THREAD_STALL] = { "thread-stall", N_ ("Stalled Thread") },
  [EMBER_FINDING_HEAP_GROWTH] = { "heap-growth", N_ ("Heap Growth") },
  [EMBER_FINDING_WARM_UP] = { "warm-up", N_ ("JIT Warm-Up") },
  [EMBER_FINDING_THROTTLED] = { "throttled", N_ ("CPU Quota") },
  [EMBER_FINDING_CAPTURE] = { "capture", N_ ("Incomplete Recording") },
};

void
ember_finding_add_clause (EmberFinding *self, const char *format, ...)
{
  g_autofree char *before = self->summary;
  g_autofree char *clause = NULL;
  va_list arguments;

  va_start (arguments, format);
  clause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  /* Translators: joins two clauses of one sentence. */
  self->summary = before != NULL ? g_strdup_printf (_ ("%s; %s"), before, clause) : g_steal_pointer (&clause);
}

void
ember_finding_free (EmberFinding *self)
{
  g_free (self->summary);
  g_free (self->evidence.filter);
  g_free (self);
}

const char *
ember_finding_kind_get_id (EmberFindingKind kind)
{
  return kinds[kind].id;
}

const char *
ember_finding_kind_get_label (EmberFindingKind kind)
{
  return _ (kinds[kind].label);
}

const char *
ember_severity_get_id (EmberSeverity severity)
{
  static const char *const ids[] = { "info", "warning", "critical" };

  return ids[severity];
}

const char *
ember_severity_get_label (EmberSeverity severity)
{
  /* Translators: these three say how bad a finding is. */
  static const char *const labels[] = { N_ ("Note"), N_ ("Warning"), N_ ("Critical") };

  return _ (labels[severity]);
}

const char *
ember_verdict_get_id (EmberVerdict verdict)
{
  static const char *const ids[] = { "healthy", "cpu", "gc", "lock", "starvation", "io", "exceptions" };

  return ids[verdict];
}
