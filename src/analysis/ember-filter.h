#pragma once

#include "ember-index.h"
#include "ember-term.h"

/* Terms about frames and events, applied to one index. Immutable, so threads may share it.
 * NULL stands for no terms everywhere. */
struct _EmberFilter
{
  GPtrArray *terms;     /* of EmberTerm, at most EMBER_TERM_LIMIT */
  guint32 switched_off; /* a bit for each term */

  /*< private >*/
  const EmberIndex *index;
  guint32 terms_that[EMBER_N_TERM_ACTIONS]; /* bits of the terms about frames that are on */
  guint32 *terms_of_function;
  guint8 *stacks;
};

/* @index must be alive whenever the filter is asked about it. Returns: (transfer full) (nullable) */
EmberFilter *ember_filter_new (const EmberIndex *index, GPtrArray *terms, guint32 switched_off);
EmberFilter *ember_filter_ref (EmberFilter *self);
void ember_filter_unref (EmberFilter *self);
gboolean ember_filter_equal (const EmberFilter *a, const EmberFilter *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFilter, ember_filter_unref)

static inline guint
ember_filter_count (const EmberFilter *self)
{
  return self != NULL ? self->terms->len : 0;
}

static inline gboolean
ember_filter_is_on (const EmberFilter *self, guint term)
{
  return !(self->switched_off >> term & 1);
}

/* Both return (transfer full) (nullable): a copy with one term changed. */
EmberFilter *ember_filter_toggle (const EmberFilter *self, guint term);
EmberFilter *ember_filter_remove (const EmberFilter *self, guint term);

/* Returns: (transfer full): the terms that are on, as they would be typed. With @only_shaping, just
 * those that change a call tree's frames. */
char *ember_filter_dup_text (const EmberFilter *self, gboolean only_shaping);

/* The first use of any of the rest goes through the whole index, and blocks meanwhile. */

/* Returns: (transfer none) (nullable): a byte for each stack, 1 if it is kept; NULL if all are. */
const guint8 *ember_filter_get_stacks (EmberFilter *self);
gboolean ember_filter_keeps_stack (EmberFilter *self, guint32 stack);

/* Returns: a bit for each term with that action, which is on and matches @function. */
guint32 ember_filter_match (EmberFilter *self, EmberTermAction action, guint32 function);

/* Applies the terms about events. @kinds are its names for scripts, and end in NULL. */
gboolean ember_filter_keeps_event (const EmberFilter *self,
                                   const char *const *kinds,
                                   const char *name,
                                   gint64 duration);

/* Applies the terms that keep and drop frames to one thing with a name, such as a type on the heap. */
gboolean ember_filter_keeps_symbol (const EmberFilter *self, const EmberFunction *symbol);
