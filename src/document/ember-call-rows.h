#pragma once

#include "compare/ember-change-list.h"
#include "ember-hot-spots.h"
#include "ember-outline.h"

typedef struct
{
  EmberSort sort;
  EmberChangeOrder change; /* these two take its place in a comparison */
  gboolean is_inclusive;
  gboolean is_reversed;
} EmberRowOrder;

/* The rows of a call tree that are in sight. What is expanded is remembered by path, so that it
 * stays expanded when the numbers change. */
typedef struct
{
  EmberOutline *outline;
  GPtrArray *rows; /* of EmberBranch */
  guint depth;     /* of the deepest row */

  /*< private >*/
  GHashTable *expanded;
  gboolean is_arranged_by_user;
  EmberRowOrder order;
} EmberCallRows;

EmberCallRows *ember_call_rows_new (void);
void ember_call_rows_free (EmberCallRows *self);

/* Opens along the hot path, until the user has expanded or collapsed something in a tree of that kind. */
void ember_call_rows_show (EmberCallRows *self, EmberProfile *profile, gboolean is_inverted);
void ember_call_rows_sort (EmberCallRows *self, EmberRowOrder order);

/* Returns: how @branch of a compared @profile has changed. Its id is @id. */
EmberChangeRow ember_branch_judge (const EmberBranch *branch, const EmberProfile *profile, guint32 id);

gboolean ember_call_rows_is_expanded (const EmberCallRows *self, const EmberBranch *branch);
void ember_call_rows_set_expanded (EmberCallRows *self, const EmberBranch *branch, gboolean is_expanded);

/* Expands all above @branch. Returns: its row. */
guint ember_call_rows_reveal (EmberCallRows *self, const EmberBranch *branch);
