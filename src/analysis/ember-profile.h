#pragma once

#include "compare/ember-change.h"
#include "ember-tally.h"
#include "ember-trace.h"

/* A call tree weighed for one query. Every view takes its numbers from one of these.
 * Immutable, so threads may share it. */
typedef struct
{
  EmberTrace *trace;
  EmberQuery query;          /* with its metric filled in */
  const EmberSeries *series; /* NULL if the metric was not recorded */
  EmberUnit unit;
  EmberCallTree *tree;

  /* By node. The root's total is that of the selection; its own cost is that of the samples that
   * have no frame in the tree. */
  EmberCost *self;
  EmberCost *total;

  /* As one side of a comparison, it has the other side's costs too. Otherwise these are NULL. */
  EmberCost *other_self;
  EmberCost *other_total;
  EmberSide side;
  EmberScales scales;

  /*< private >*/
  GPtrArray *runs;
  GBytes *cost_by_stack;
} EmberProfile;

/* Both block; call from any thread. The second spares adding the samples up again. */
EmberProfile *ember_profile_new (EmberTrace *trace, const EmberQuery *query);
EmberProfile *ember_profile_reshape (const EmberProfile *self, EmberShape shape);

/* For ember-comparison.h. @runs are the profiles that @tree was merged from, of which the first
 * lends its trace and query. @costs are each side's own costs, by node. */
EmberProfile *ember_profile_new_compared (GPtrArray *runs,
                                          EmberCallTree *tree,
                                          const EmberCost *const costs[],
                                          const EmberScales *scales,
                                          EmberSide side);

static inline gboolean
ember_profile_is_compared (const EmberProfile *self)
{
  return self->other_self != NULL;
}

/* Returns: whether both weigh the same metric on the same frames, whatever their ranges and threads. */
gboolean ember_profiles_are_alike (const EmberProfile *a, const EmberProfile *b);

/* Judges a @cost of a compared profile against that of the @other side. */
EmberChange ember_profile_judge (const EmberProfile *self, EmberCost cost, EmberCost other);

EmberProfile *ember_profile_ref (EmberProfile *self);
void ember_profile_unref (EmberProfile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberProfile, ember_profile_unref)

static inline const EmberSymbol *
ember_profile_symbol (const EmberProfile *self, guint32 symbol)
{
  return ember_symbol_table_get (self->tree->symbols, symbol);
}

/* Returns: @weight as a share of the selection, from 0 to 1. */
double ember_profile_share (const EmberProfile *self, gint64 weight);

/* Returns: the cost of the stacks that have any symbol whose byte in @symbols is set. */
EmberCost ember_profile_measure (const EmberProfile *self, const guint8 *symbols);

/* Returns: the costliest node of @symbol, or 0 if it has no cost. */
guint32 ember_profile_find_heaviest (const EmberProfile *self, guint32 symbol);
