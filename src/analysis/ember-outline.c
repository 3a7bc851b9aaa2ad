#include "ember-outline.h"

#include <math.h>
#include <string.h>

/* A node with a cost of its own, and how far its stack has been climbed towards the root. */
typedef struct
{
  guint32 leaf;
  guint32 node;
} Climber;

struct _EmberOutline
{
  EmberProfile *profile;
  gboolean is_inverted;
  EmberBranch root;
  GPtrArray *allocations;
  GArray *climbers;
  guint32 *child_of_symbol; /* scratch space: positions plus 1, and all zeros between uses */
};

static EmberCost
cost_at (const EmberCost *costs, guint32 node)
{
  return costs != NULL ? costs[node] : (EmberCost){ 0 };
}

static EmberBranch
branch_of_node (const EmberProfile *profile, EmberBranch *parent, guint32 node)
{
  return (EmberBranch){ profile->tree->symbol[node],
                        parent != NULL ? parent->depth + 1 : 0,
                        profile->self[node],
                        profile->total[node],
                        parent,
                        cost_at (profile->other_self, node),
                        cost_at (profile->other_total, node),
                        .first = node };
}

static void
gather_climbers (EmberOutline *self)
{
  const EmberProfile *profile = self->profile;

  for (guint32 node = 1; node < profile->tree->n_nodes; node++)
    if (!ember_cost_is_zero (profile->self[node]) ||
        !ember_cost_is_zero (cost_at (profile->other_self, node)))
      g_array_append_vals (self->climbers, &(Climber){ node, node }, 1);
  self->root.count = self->climbers->len;
  self->child_of_symbol = g_new0 (guint32, profile->tree->symbols->symbols->len);
}

EmberOutline *
ember_outline_new (EmberProfile *profile, gboolean is_inverted)
{
  EmberOutline *self = g_new0 (EmberOutline, 1);

  self->profile = ember_profile_ref (profile);
  self->is_inverted = is_inverted;
  self->root = branch_of_node (profile, NULL, 0);
  self->allocations = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->climbers = g_array_new (FALSE, FALSE, sizeof (Climber));
  if (is_inverted)
    gather_climbers (self);
  return self;
}

void
ember_outline_free (EmberOutline *self)
{
  ember_profile_unref (self->profile);
  g_ptr_array_unref (self->allocations);
  g_array_unref (self->climbers);
  g_free (self->child_of_symbol);
  g_free (self);
}

EmberProfile *
ember_outline_get_profile (const EmberOutline *self)
{
  return self->profile;
}

gboolean
ember_outline_is_inverted (const EmberOutline *self)
{
  return self->is_inverted;
}

EmberBranch *
ember_outline_get_root (EmberOutline *self)
{
  return &self->root;
}

static void
add_callees (const EmberOutline *self, EmberBranch *branch)
{
  const EmberProfile *profile = self->profile;
  const EmberCallTree *tree = profile->tree;

  for (guint32 node = branch->first + 1; node < tree->end[branch->first]; node = tree->end[node])
    {
      EmberBranch child = branch_of_node (profile, branch, node);

      if (!ember_cost_is_zero (child.total) || !ember_cost_is_zero (child.other_total))
        g_array_append_val (branch->children, child);
    }
}

static EmberBranch *
child_for (EmberOutline *self, EmberBranch *branch, Climber climber)
{
  guint32 symbol = self->profile->tree->symbol[climber.node];

  if (self->child_of_symbol[symbol] == 0)
    self->child_of_symbol[symbol] =
        g_array_append_vals (branch->children, &(EmberBranch){ symbol, branch->depth + 1, .parent = branch },
                             1)
            ->len;
  return &g_array_index (branch->children, EmberBranch, self->child_of_symbol[symbol] - 1);
}

/* Groups the branch's climbers by the symbol that each has reached, and moves them one step up. */
static void
add_callers (EmberOutline *self, EmberBranch *branch)
{
  g_autofree Climber *climbers =
      g_memdup2 (&g_array_index (self->climbers, Climber, branch->first), branch->count * sizeof (Climber));
  guint32 position = branch->first;

  for (guint32 i = 0; i < branch->count; i++)
    if (climbers[i].node != 0)
      {
        EmberBranch *child = child_for (self, branch, climbers[i]);

        ember_cost_add (&child->total, self->profile->self[climbers[i].leaf]);
        ember_cost_add (&child->other_total, cost_at (self->profile->other_self, climbers[i].leaf));
        child->count++;
      }

  for (guint i = 0; i < branch->children->len; i++)
    {
      EmberBranch *child = &g_array_index (branch->children, EmberBranch, i);

      child->self = branch->depth == 0 ? child->total : (EmberCost){ 0 };
      child->other_self = branch->depth == 0 ? child->other_total : (EmberCost){ 0 };
      child->first = position;
      position += child->count;
      child->count = 0;
    }

  for (guint32 i = 0; i < branch->count; i++)
    if (climbers[i].node != 0)
      {
        EmberBranch *child = child_for (self, branch, climbers[i]);

        g_array_index (self->climbers, Climber, child->first + child->count++) =
            (Climber){ climbers[i].leaf, self->profile->tree->parent[climbers[i].node] };
      }

  for (guint i = 0; i < branch->children->len; i++)
    self->child_of_symbol[g_array_index (branch->children, EmberBranch, i).symbol] = 0;
}

static int
compare_costliest_first (gconstpointer a, gconstpointer b, gpointer profile)
{
  const EmberBranch *first = a;
  const EmberBranch *second = b;

  if (first->total.weight != second->total.weight)
    return first->total.weight < second->total.weight ? 1 : -1;
  return strcmp (ember_profile_symbol (profile, first->symbol)->name,
                 ember_profile_symbol (profile, second->symbol)->name);
}

EmberBranch *
ember_outline_get_children (EmberOutline *self, EmberBranch *branch, guint *n_children)
{
  if (branch->children == NULL)
    {
      branch->children = g_array_new (FALSE, FALSE, sizeof (EmberBranch));
      g_ptr_array_add (self->allocations, branch->children);
      if (!self->is_inverted)
        add_callees (self, branch);
      else if (branch->count > 0)
        add_callers (self, branch);
      g_array_sort_with_data (branch->children, compare_costliest_first, self->profile);
    }
  *n_children = branch->children->len;
  return (EmberBranch *) branch->children->data;
}

gboolean
ember_outline_has_children (EmberOutline *self, EmberBranch *branch)
{
  guint n_children;

  ember_outline_get_children (self, branch, &n_children);
  return n_children > 0;
}

GPtrArray *
ember_outline_list (EmberOutline *self, double share)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  GPtrArray *branches = g_ptr_array_new ();

  g_ptr_array_add (pending, &self->root);
  while (pending->len > 0)
    {
      EmberBranch *branch = g_ptr_array_steal_index (pending, pending->len - 1);
      guint n_children;
      EmberBranch *children = ember_outline_get_children (self, branch, &n_children);

      if (branch->depth > 0)
        g_ptr_array_add (branches, branch);
      while (n_children-- > 0)
        if (ember_profile_share (self->profile, children[n_children].total.weight) >= share)
          g_ptr_array_add (pending, &children[n_children]);
    }
  return branches;
}

static EmberBranch *
find_child (EmberOutline *self, EmberBranch *branch, guint32 symbol)
{
  guint n_children;
  EmberBranch *children = ember_outline_get_children (self, branch, &n_children);

  for (guint i = 0; i < n_children; i++)
    if (children[i].symbol == symbol)
      return &children[i];
  return NULL;
}

EmberBranch *
ember_outline_find (EmberOutline *self, const GArray *path)
{
  EmberBranch *branch = &self->root;

  for (guint i = 0; path != NULL && i < path->len && branch != NULL; i++)
    branch = find_child (self, branch, g_array_index (path, guint32, i));
  return branch;
}

EmberBranch *
ember_outline_locate (EmberOutline *self, guint32 symbol, const GArray *path)
{
  g_autoptr (GArray) heaviest_path = NULL;
  EmberBranch *branch;

  if (self->is_inverted)
    return find_child (self, &self->root, symbol);

  branch = ember_outline_find (self, path);
  if (branch == NULL || branch->symbol != symbol)
    {
      heaviest_path =
          ember_call_tree_dup_path (self->profile->tree, ember_profile_find_heaviest (self->profile, symbol));
      branch = ember_outline_find (self, heaviest_path);
    }
  return branch != &self->root ? branch : NULL;
}

/* Returns: (nullable): the child that carries most of the change in @branch. */
static EmberBranch *
find_most_changed (EmberOutline *self, EmberBranch *branch)
{
  EmberChange own = ember_profile_judge (self->profile, branch->total, branch->other_total);
  double largest = branch->depth > 0 ? fabs (ember_change_delta (&own)) / 2 : 0;
  guint n_children;
  EmberBranch *children = ember_outline_get_children (self, branch, &n_children);
  EmberBranch *found = NULL;

  for (guint i = 0; i < n_children; i++)
    {
      EmberChange change = ember_profile_judge (self->profile, children[i].total, children[i].other_total);

      if (change.is_significant && fabs (ember_change_delta (&change)) > largest)
        {
          largest = fabs (ember_change_delta (&change));
          found = &children[i];
        }
    }
  return found;
}

EmberBranch *
ember_outline_follow_change (EmberOutline *self, EmberBranch *branch)
{
  EmberBranch *start = branch;
  EmberBranch *next;

  while (ember_profile_is_compared (self->profile) && (next = find_most_changed (self, branch)) != NULL)
    branch = next;
  return branch != start ? branch : ember_outline_follow_hot_path (self, branch);
}

EmberBranch *
ember_outline_follow_hot_path (EmberOutline *self, EmberBranch *branch)
{
  for (;;)
    {
      guint n_children;
      EmberBranch *heaviest = ember_outline_get_children (self, branch, &n_children);

      /* It ends where the cost is spent, not where it happens to trickle on. */
      if (n_children == 0 ||
          (!self->is_inverted && branch->depth > 0 && heaviest->total.weight < branch->self.weight))
        return branch;
      branch = heaviest;
    }
}

GArray *
ember_branch_dup_path (const EmberBranch *branch)
{
  GArray *path = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (guint32)), branch->depth);

  for (; branch->depth > 0; branch = branch->parent)
    g_array_index (path, guint32, branch->depth - 1) = branch->symbol;
  return path;
}

gboolean
ember_path_equal (const GArray *a, const GArray *b)
{
  guint length = a != NULL ? a->len : 0;

  return length == (b != NULL ? b->len : 0) &&
         (length == 0 || memcmp (a->data, b->data, length * sizeof (guint32)) == 0);
}
