#pragma once

#include "findings/ember-finding.h"
#include "findings/ember-time-split.h"

#define EMBER_FINDING_LIMIT 5

/* What is wrong with a selection, if anything. */
typedef struct
{
  EmberTrace *trace;
  EmberVerdict verdict;
  const char *headline;  /* the verdict in a few words */
  char *subject;         /* what was examined, such as "shop · .NET 10 · 4.2 s" */
  gboolean is_all_clear; /* healthy, in a trace that could have shown otherwise */
  gboolean has_times;
  GPtrArray *findings;    /* of EmberFinding, worst first, at most EMBER_FINDING_LIMIT */
  EmberTimeSplit whole;   /* the selection */
  EmberTimeSplit typical; /* a request of the middle half, by duration */
  EmberTimeSplit slowest; /* a request of the slowest twentieth */
} EmberDiagnosis;

/* Blocks; call from any thread. It follows the range, threads and filters of @query, and looks at
 * every metric whichever @query names. @earlier is nullable, and counts only for its heap snapshot.
 * Once @cancellable is cancelled, the result is only fit to be freed. */
EmberDiagnosis *ember_diagnosis_new (EmberTrace *trace,
                                     EmberTrace *earlier,
                                     const EmberQuery *query,
                                     GCancellable *cancellable);
/* Returns: (transfer full): @query, changed so that it shows the evidence for @finding. */
EmberQuery ember_diagnosis_dup_evidence_query (const EmberDiagnosis *self,
                                               const EmberFinding *finding,
                                               const EmberQuery *query);
void ember_diagnosis_free (EmberDiagnosis *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberDiagnosis, ember_diagnosis_free)

/* What the runtime's counters alone suggest over @range, for a process that is being watched.
 * They are known by the names that System.Runtime gives them, as EventCounters or as Metrics, with
 * increments as rates per second. @n_processors is 0 if it is not known. It is quick.
 * Returns: (transfer full): an array of EmberFinding, worst first, each with a preset. */
GPtrArray *ember_diagnose_counters (const EmberCounter *counters,
                                    guint n_counters,
                                    EmberRange range,
                                    guint n_processors);
