#pragma once

#include "ember-index.h"
#include "ember-query.h"

/* One thing that is wrong, where, and what to try. See help/reference/findings.md. */

typedef enum
{
  EMBER_FINDING_HOT_METHOD,
  EMBER_FINDING_ALLOCATION,
  EMBER_FINDING_GC_PAUSE,
  EMBER_FINDING_LOCK,
  EMBER_FINDING_STARVATION,
  EMBER_FINDING_N_PLUS_ONE,
  EMBER_FINDING_BLOCKING_IO,
  EMBER_FINDING_EXCEPTIONS,
  EMBER_FINDING_THREAD_STALL,
  EMBER_FINDING_HEAP_GROWTH,
  EMBER_FINDING_WARM_UP,
  EMBER_FINDING_THROTTLED,
  EMBER_FINDING_CAPTURE,
  EMBER_N_FINDING_KINDS,
} EmberFindingKind;

typedef enum
{
  EMBER_VERDICT_HEALTHY,
  EMBER_VERDICT_CPU,
  EMBER_VERDICT_GC,
  EMBER_VERDICT_LOCK,
  EMBER_VERDICT_STARVATION,
  EMBER_VERDICT_IO,
  EMBER_VERDICT_EXCEPTIONS,
} EmberVerdict;

typedef enum
{
  EMBER_SEVERITY_INFO,
  EMBER_SEVERITY_WARNING,
  EMBER_SEVERITY_CRITICAL,
} EmberSeverity;

typedef enum
{
  EMBER_EVIDENCE_NONE,
  EMBER_EVIDENCE_FLAME,
  EMBER_EVIDENCE_EVENTS,
  EMBER_EVIDENCE_HEAP,
} EmberEvidenceView;

/* Where to look to see a finding for oneself. Its range is the finding's. */
typedef struct
{
  EmberEvidenceView view;
  const char *metric;      /* nullable */
  char *filter;            /* in the filter language; nullable */
  guint32 symbol;          /* the method, among those of the grouping by method */
  guint32 thread;          /* 0 for those of the selection */
  EmberSpanKind span_kind; /* what the view "events" lists */
  const EmberSpan *span;   /* the worst example; nullable */
} EmberEvidence;

/* Its texts are plain and translated. It points into the trace. */
typedef struct
{
  EmberFindingKind kind;
  EmberSeverity severity;
  EmberVerdict verdict; /* what it would make of the selection, as its worst finding */
  gint64 cost;          /* an estimate of the time that it loses, only for ranking */
  char *summary;        /* one sentence, with its numbers */
  const char *remedy;
  const EmberFunction *method; /* the user's method that is responsible; nullable */
  EmberRange range;
  EmberEvidence evidence;
  const char *preset; /* of `record`: the recording that would tell more; nullable */
} EmberFinding;

/* Adds a clause to the sentence. */
G_GNUC_PRINTF (2, 3) void ember_finding_add_clause (EmberFinding *self, const char *format, ...);
void ember_finding_free (EmberFinding *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFinding, ember_finding_free)

/* Ids are for scripts, and labels for people. A kind's page in the manual is "finding-" and its id. */
const char *ember_finding_kind_get_id (EmberFindingKind kind);
const char *ember_finding_kind_get_label (EmberFindingKind kind);
const char *ember_severity_get_id (EmberSeverity severity);
const char *ember_severity_get_label (EmberSeverity severity);
const char *ember_verdict_get_id (EmberVerdict verdict);
