#pragma once

#include "ember-profile.h"

/* What costs are divided by, as the user asks for it. */
typedef struct
{
  EmberPer per;
  double operations[EMBER_N_SIDES]; /* in each run, for EMBER_PER_OPERATION */
} EmberBasis;

/* Reads "request", "second", "share", "none" or "N:M". */
gboolean ember_basis_parse (const char *text, EmberBasis *basis, GError **error);
const char *ember_per_get_name (EmberPer per);

/* What a selection is compared with. Immutable, so threads may share it. NULL stands for none. */
typedef struct
{
  GPtrArray *runs;  /* of EmberTrace; it may be the current trace itself */
  GPtrArray *files; /* a GFile for each run */
  char *terms;      /* its own `time:` and `thread:` */
  EmberBasis basis;
} EmberBaseline;

/* Filters apply to both sides, so a baseline's own terms may only choose time and threads. */
gboolean ember_baseline_check_terms (const char *text, GError **error);

EmberBaseline *ember_baseline_new (GPtrArray *runs, GPtrArray *files, const char *terms, EmberBasis basis);
EmberBaseline *ember_baseline_ref (EmberBaseline *self);
void ember_baseline_unref (EmberBaseline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberBaseline, ember_baseline_unref)

static inline EmberTrace *
ember_baseline_get_trace (const EmberBaseline *self)
{
  return self != NULL ? g_ptr_array_index (self->runs, 0) : NULL;
}

/* Returns: (transfer full): its file's name without the folder, its terms and how many runs it has. */
char *ember_baseline_dup_label (const EmberBaseline *self);

/* Makes in @result the query that asks of @target what @query asks of @source: the same metric,
 * shape, filter and type, over all time. Threads go by their names. @terms narrow it, and any
 * threads that they choose replace the others. */
gboolean ember_query_translate (const EmberQuery *query,
                                const EmberTrace *source,
                                const EmberTrace *target,
                                const char *terms,
                                EmberQuery *result,
                                GError **error);
