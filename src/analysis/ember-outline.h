#pragma once

#include "ember-profile.h"

/* A profile as a tree to walk, top down or bottom up. Branches are made as they are asked for,
 * since the whole of an inverted tree can be fifty times the size of the upright one.
 * For one thread at a time. */
typedef struct _EmberOutline EmberOutline;

typedef struct _EmberBranch EmberBranch;

/* Bottom up, the branches beneath the root are the leaves of the stacks, and each branch's
 * children are its callers. Only the first level then has a cost of its own. */
struct _EmberBranch
{
  guint32 symbol;
  guint depth;
  EmberCost self;
  EmberCost total;
  EmberBranch *parent;
  EmberCost other_self; /* these two are of the other side, in a comparison */
  EmberCost other_total;

  /*< private >*/
  GArray *children;
  guint32 first; /* top down, the node; bottom up, a slice of the outline's climbers */
  guint32 count;
};

EmberOutline *ember_outline_new (EmberProfile *profile, gboolean is_inverted);
void ember_outline_free (EmberOutline *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberOutline, ember_outline_free)

/* All that is returned here is (transfer none), and lasts as long as the outline. */
EmberProfile *ember_outline_get_profile (const EmberOutline *self);
gboolean ember_outline_is_inverted (const EmberOutline *self);
EmberBranch *ember_outline_get_root (EmberOutline *self);

/* Returns: the children that have a cost, on either side of a comparison; the costliest first. */
EmberBranch *ember_outline_get_children (EmberOutline *self, EmberBranch *branch, guint *n_children);

gboolean ember_outline_has_children (EmberOutline *self, EmberBranch *branch);

/* Returns: (transfer container): in preorder, the branches with at least @share of the total. */
GPtrArray *ember_outline_list (EmberOutline *self, double share);

/* A path is a (nullable) array of symbols, from beneath the root. Returns: (nullable) */
EmberBranch *ember_outline_find (EmberOutline *self, const GArray *path);

/* Returns: (nullable): the branch that best stands for @symbol: top down, the one at @path if there
 * is one, or else the costliest; bottom up, the one on the first level. */
EmberBranch *ember_outline_locate (EmberOutline *self, guint32 symbol, const GArray *path);

/* Returns: the end of the path from @branch along which most of its cost lies. */
EmberBranch *ember_outline_follow_hot_path (EmberOutline *self, EmberBranch *branch);

/* The same for a comparison's change. Without one that is more than noise, it is the hot path. */
EmberBranch *ember_outline_follow_change (EmberOutline *self, EmberBranch *branch);

/* Returns: (transfer full): the path of @branch. */
GArray *ember_branch_dup_path (const EmberBranch *branch);
gboolean ember_path_equal (const GArray *a, const GArray *b);
