#include "ember-call-rows.h"

#define FNV_PRIME G_GUINT64_CONSTANT (0x100000001b3)

EmberCallRows *
ember_call_rows_new (void)
{
  EmberCallRows *self = g_new0 (EmberCallRows, 1);

  self->rows = g_ptr_array_new ();
  self->expanded = g_hash_table_new (NULL, NULL);
  self->sort = EMBER_SORT_TOTAL;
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

/* The last child goes first, since they are taken from the end. */
static void
push_children (EmberCallRows *self, EmberBranch *branch, GPtrArray *pending)
{
  const EmberProfile *profile = ember_outline_get_profile (self->outline);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (EmberHotSpot));
  guint n_children;
  EmberBranch *children = ember_outline_get_children (self->outline, branch, &n_children);

  for (guint i = 0; i < n_children; i++)
    {
      const EmberSymbol *symbol = ember_profile_symbol (profile, children[i].symbol);

      g_array_append_vals (
          order, &(EmberHotSpot){ i, symbol->name, symbol->label, children[i].self, children[i].total }, 1);
    }
  ember_hot_spots_sort (order, self->sort);
  for (guint i = 0; i < n_children; i++)
    g_ptr_array_add (
        pending,
        &children[g_array_index (order, EmberHotSpot, self->is_reversed ? i : n_children - 1 - i).id]);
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

  return shown != NULL && shown->tree == profile->tree && shown->series == profile->series &&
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
          ember_outline_follow_hot_path (self->outline, ember_outline_get_root (self->outline));

      /* Bottom up, the whole path to the root would push the other methods out of sight. */
      while (is_inverted && end->depth > 4)
        end = end->parent;
      g_hash_table_remove_all (self->expanded);
      expand_above (self, end);
    }
  rebuild (self);
}

void
ember_call_rows_sort (EmberCallRows *self, EmberSort sort, gboolean is_reversed)
{
  self->sort = sort;
  self->is_reversed = is_reversed;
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
