#pragma once

#include "ember-scorecard.h"
#include "findings/ember-finding.h"
#include "findings/ember-known-calls.h"

/* What the rules share while they examine one selection. For one thread.
 *
 * A "method" here is the id of a symbol, with overloads merged, and 0 stands for none. */

typedef struct
{
  guint32 method; /* the innermost own one, or failing that a library's */
  guint32 callee; /* the foreign call that it makes */
  guint8 work;    /* an EmberKnownWork beneath it */
  guint8 places;  /* EmberPlace */
} EmberStackFacts;

/* A finer EmberState, which tells the waits that hold work up from those that do not. */
typedef enum
{
  EMBER_DOING_UNSELECTED,
  EMBER_DOING_IDLE,
  EMBER_DOING_OWN_WAIT, /* a thread outside the pool sleeps, joins or listens: its own business */
  EMBER_DOING_PREEMPTED,
  EMBER_DOING_RUN,
  EMBER_DOING_LOCK,
  EMBER_DOING_TASK_WAIT, /* these two are on the pool */
  EMBER_DOING_POOL_WAIT,
  EMBER_DOING_IO, /* on a pool or UI thread */
  EMBER_DOING_BACKGROUND_IO,
  EMBER_N_DOINGS,
} EmberDoing;

/* What a method is charged with. */
typedef struct
{
  gint64 weight;
  gint64 count; /* of events, or of the separate stretches of work in which it was sampled */
  EmberRange range;
} EmberCharge;

typedef struct
{
  EmberCharge total;
  EmberCharge *by_method;
  guint32 top; /* the method with the most weight */
} EmberLedger;

typedef struct
{
  EmberTrace *trace;
  EmberTrace *earlier; /* borrowed, for its heap snapshot; nullable */
  EmberQuery query;
  EmberRange range; /* within the trace */
  gint64 duration;  /* 0 if the trace has no times */
  const EmberSymbolTable *methods;

  const EmberSeries *samples; /* thread samples, or else the trace's own measure of work; nullable */
  gsize first;                /* those that reach into the range */
  gsize end;
  guint8 *doings;        /* an EmberDoing for each of those, from `first` */
  GArray **thread_lists; /* by thread, their positions as guint32; nullable */
  EmberLedger doing[EMBER_N_DOINGS];
  gint64 busy; /* the weight of all that runs or holds work up */

  GPtrArray *requests; /* of EmberSpan: those that finished */
  EmberSpanStatistics request_statistics;
  GPtrArray *pauses;

  GPtrArray *findings;

  /*< private >*/
  const guint8 *chosen_stacks; /* nullable */
  EmberStackFacts *stacks;
  EmberKnownCall *calls;
  gint64 *paused_before;
  GArray *explanations;
  GPtrArray *words;
} EmberInquiry;

EmberInquiry *ember_inquiry_new (EmberTrace *trace, const EmberQuery *query);
/* One without a trace, which can only collect findings. */
EmberInquiry *ember_inquiry_new_blank (EmberRange range);
void ember_inquiry_free (EmberInquiry *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberInquiry, ember_inquiry_free)

static inline const EmberStackFacts *
ember_inquiry_stack (const EmberInquiry *self, guint32 stack)
{
  return &self->stacks[stack];
}

static inline EmberKnownCall
ember_inquiry_call (const EmberInquiry *self, guint32 function)
{
  return self->calls[self->methods->symbol_of_function[function]];
}

static inline EmberDoing
ember_inquiry_doing (const EmberInquiry *self, gsize position)
{
  return self->doings[position - self->first];
}

static inline const EmberSymbol *
ember_inquiry_method (const EmberInquiry *self, guint32 method)
{
  return ember_symbol_table_get (self->methods, method);
}

/* Returns: the part of the range that a sample covers. */
EmberRange ember_inquiry_get_extent (const EmberInquiry *self, gsize position);
/* Returns: the weight of a sample within the range. */
gint64 ember_inquiry_get_weight (const EmberInquiry *self, gsize position);
/* Gives the sample of @thread that covers @time. Returns: whether there is one. */
gboolean ember_inquiry_find_sample (const EmberInquiry *self, guint32 thread, gint64 time, gsize *position);
/* Returns: how much of @range lies in GC pauses. */
gint64 ember_inquiry_sum_pauses (const EmberInquiry *self, EmberRange range);
/* Returns: (transfer container): the selected spans of @kinds that reach into the range. */
GPtrArray *ember_inquiry_list_spans (const EmberInquiry *self, EmberSpanKinds kinds);
gboolean ember_inquiry_stack_has (const EmberInquiry *self, guint32 stack, guint32 method);

/* Returns: @time as a number of threads that spend the whole range on it. */
double ember_inquiry_load (const EmberInquiry *self, gint64 time);
double ember_inquiry_per_second (const EmberInquiry *self, gint64 amount);

static inline double
ember_ratio (gint64 part, gint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : 0;
}

/* Ledgers: see ember-ledger.c. */

EmberLedger ember_ledger_new (const EmberInquiry *inquiry);
void ember_ledger_add (EmberLedger *self, guint32 method, gint64 weight, gint64 count, EmberRange range);
void ember_ledger_clear (EmberLedger *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberLedger, ember_ledger_clear)

/* Charges the samples of @series that have all of @flags to their methods. @series is nullable. */
EmberLedger ember_ledger_of_events (const EmberInquiry *inquiry, const EmberSeries *series, guint8 flags);
/* Returns: the object type that @method has most of in @series, and gives its @weight. */
guint32 ember_inquiry_find_main_type (const EmberInquiry *self,
                                      const EmberSeries *series,
                                      guint32 method,
                                      gint64 *weight);

/* What a method's samples of one kind go to. */
typedef struct
{
  gint64 works[EMBER_N_KNOWN_WORKS];
  EmberKnownWork work; /* the greatest that is known, if any is */
  guint32 callee;      /* the greatest, if any */
  gint64 callee_weight;
  gint64 in_native_leaf; /* outside managed code, with no frame to say where */
} EmberBreakdown;

EmberBreakdown ember_inquiry_break_down (const EmberInquiry *self, EmberDoing doing, guint32 method);

/* Findings: see ember-inquiry-findings.c. */

/* Adds a finding without a sentence. Its evidence is the flame graph of @metric, filtered to @method,
 * unless @metric is NULL. Returns: (transfer none) */
EmberFinding *ember_inquiry_report (EmberInquiry *self,
                                    EmberFindingKind kind,
                                    EmberSeverity severity,
                                    guint32 method,
                                    EmberCharge charge,
                                    const char *metric);
void ember_finding_point_to_events (EmberFinding *self, EmberSpanKind kind, const EmberSpan *example);

/* Says that @finding is why @method takes its time, so that no later rule reports that again. */
void ember_inquiry_explain (EmberInquiry *self, guint32 method, EmberFinding *finding);
/* A method's lambdas and async body count as the method. Returns: (nullable) */
EmberFinding *ember_inquiry_find_explanation (const EmberInquiry *self, guint32 method);
/* Returns: (nullable): the first finding of @kind that is more than a note. */
EmberFinding *ember_inquiry_find_warning (const EmberInquiry *self, EmberFindingKind kind);
/* Returns: (transfer full): the findings, worst first, with their sentences closed. */
GPtrArray *ember_inquiry_conclude (EmberInquiry *self, guint limit);

static inline EmberSeverity
ember_severity_if (gboolean is_warning, gboolean is_critical)
{
  return !is_warning ? EMBER_SEVERITY_INFO : is_critical ? EMBER_SEVERITY_CRITICAL : EMBER_SEVERITY_WARNING;
}

/* Words for a sentence, which last as long as the inquiry. The first takes over @text. */
const char *ember_say (EmberInquiry *self, char *text);
const char *ember_say_time (EmberInquiry *self, gint64 time);
const char *ember_say_bytes (EmberInquiry *self, double bytes);
const char *ember_say_count (EmberInquiry *self, double count);
const char *ember_say_share (EmberInquiry *self, double share);
const char *ember_say_method (EmberInquiry *self, guint32 method);
