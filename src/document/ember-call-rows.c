#include "ember-call-rows.h"

#define FNV_PRIME G_GUINT64_CONSTANT (0x100000001b3)

EmberCallRows *
ember_call_rows_new (void)
{
  EmberCallRows *self = g_new0 (EmberCallRows, 1);

  self->rows = g_ptr_array_new ();
  self->expanded = g_hash_table_new (NULL, NULL);
  self->order = (EmberRowOrder){ EMBER_SORT_TOTAL, EMBER_ORDER_DELTA, TRUE };
  return self;
}

void
ember_call_rows_free (EmberCallRows *self)
{
  g_clear_pointer (&self->outline, ember_outline_free);
  g_ptr_array_unref (self->rows);
  g_hash_table_unref (self->expanded);
  g_free (self);
}

/* A collision would only expand a row too many. */
static gpointer
hash_path (const EmberBranch *branch)
{
  guint64 hash = 1;

  for (; branch->depth > 0; branch = branch->parent)
    hash = (hash ^ hash >> 32 ^ branch->symbol) * FNV_PRIME;
  return GSIZE_TO_POINTER (hash);
}

gboolean
ember_call_rows_is_expanded (const EmberCallRows *self, const EmberBranch *branch)
{
  return branch->depth == 0 || g_hash_table_contains (self->expanded, hash_path (branch));
}

EmberChangeRow
ember_branch_judge (const EmberBranch *branch, const EmberProfile *profile, guint32 id)
{
  const EmberSymbol *symbol = ember_profile_symbol (profile, branch->symbol);

  return (EmberChangeRow){ id, symbol->name, symbol->label,
                           ember_profile_judge (profile, branch->self, branch->other_self),
                           ember_profile_judge (profile, branch->total, branch->other_total) };
}

static void
rank_by_change (EmberCallRows *self, const EmberBranch *children, guint n_children, guint *positions)
{
  g_autoptr (GArray) rows =
      g_array_set_size (g_array_new (FALSE, FALSE, sizeof (EmberChangeRow)), n_children);

  for (guint i = 0; i < n_children; i++)
    g_array_index (rows, EmberChangeRow, i) =
        ember_branch_judge (&children[i], ember_outline_get_profile (self->outline), i);
  ember_changes_sort (rows, self->order.change, self->order.is_inclusive);
  for (guint i = 0; i < n_children; i++)
    positions[i] = g_array_index (rows, EmberChangeRow, i).id;
}

static void
rank_by_cost (EmberCallRows *self, const EmberBranch *children, guint n_children, guint *positions)
{
  g_autoptr (GArray) rows = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (EmberHotSpot)), n_children);

  for (guint i = 0; i < n_children; i++)
    {
      const EmberSymbol *symbol =
          ember_profile_symbol (ember_outline_get_profile (self->outline), children[i].symbol);

      g_array_index (rows, EmberHotSpot, i) =
          (EmberHotSpot){ i, symbol->name, symbol->label, children[i].self, children[i].total };
    }
  ember_hot_spots_sort (rows, self->order.sort);
  for (guint i = 0; i < n_children; i++)
    positions[i] = g_array_index (rows, EmberHotSpot, i).id;
}

/* The last child goes first, since they are taken from the end. */
static void
push_children (EmberCallRows *self, EmberBranch *branch, GPtrArray *pending)
{
  guint n_children;
  EmberBranch *children = ember_outline_get_children (self->outline, branch, &n_children);
  g_autofree guint *positions = g_new (guint, n_children);

  if (ember_profile_is_compared (ember_outline_get_profile (self->outline)))
    rank_by_change (self, children, n_children, positions);
  else
    rank_by_cost (self, children, n_children, positions);
  for (guint i = 0; i < n_children; i++)
    g_ptr_array_add (pending, &children[positions[self->order.is_reversed ? i : n_children - 1 - i]]);
}

static void
rebuild (EmberCallRows *self)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_set_size (self->rows, 0);
  self->depth = 0;
  push_children (self, ember_outline_get_root (self->outline), pending);
  while (pending->len > 0)
    {
      EmberBranch *branch = g_ptr_array_steal_index (pending, pending->len - 1);

      g_ptr_array_add (self->rows, branch);
      self->depth = MAX (self->depth, branch->depth);
      if (ember_call_rows_is_expanded (self, branch))
        push_children (self, branch, pending);
    }
}

static void
expand_above (EmberCallRows *self, const EmberBranch *branch)
{
  for (; branch->depth > 1; branch = branch->parent)
    g_hash_table_add (self->expanded, hash_path (branch->parent));
}

static gboolean
is_same_kind (const EmberOutline *outline, const EmberProfile *profile, gboolean is_inverted)
{
  const EmberProfile *shown = outline != NULL ? ember_outline_get_profile (outline) : NULL;

  return shown != NULL && ember_profiles_are_alike (shown, profile) &&
         ember_outline_is_inverted (outline) == is_inverted;
}

void
ember_call_rows_show (EmberCallRows *self, EmberProfile *profile, gboolean is_inverted)
{
  g_autoptr (EmberOutline) previous = self->outline;

  self->is_arranged_by_user &= is_same_kind (previous, profile, is_inverted);
  self->outline = ember_outline_new (profile, is_inverted);
  if (!self->is_arranged_by_user)
    {
      const EmberBranch *end =
          ember_outline_follow_change (self->outline, ember_outline_get_root (self->outline));

      /* Bottom up, the whole path to the root would push the other methods out of sight. */
      while (is_inverted && end->depth > 4)
        end = end->parent;
      g_hash_table_remove_all (self->expanded);
      expand_above (self, end);
    }
  rebuild (self);
}

void
ember_call_rows_sort (EmberCallRows *self, EmberRowOrder order)
{
  self->order = order;
  if (self->outline != NULL)
    rebuild (self);
}

void
ember_call_rows_set_expanded (EmberCallRows *self, const EmberBranch *branch, gboolean is_expanded)
{
  self->is_arranged_by_user = TRUE;
  if (is_expanded)
    g_hash_table_add (self->expanded, hash_path (branch));
  else
    g_hash_table_remove (self->expanded, hash_path (branch));
  rebuild (self);
}

guint
ember_call_rows_reveal (EmberCallRows *self, const EmberBranch *branch)
{
  guint row = 0;

  if (!g_ptr_array_find (self->rows, branch, &row))
    {
      expand_above (self, branch);
      rebuild (self);
      g_ptr_array_find (self->rows, branch, &row);
    }
  return row;
}
