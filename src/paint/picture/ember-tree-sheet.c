#include <glib/gi18n.h>

#include "picture/ember-pins.h"
#include "picture/ember-scene-sheets.h"

#define SMALLEST_SHARE 0.005
#define LARGEST_SHARE 0.2
#define SHORTEST_FOLD 3

typedef struct
{
  EmberOutline *outline;
  const EmberProfile *profile;
  GHashTable *noted;  /* branches */
  GHashTable *needed; /* those, and all above them */
  double share;
} Pruning;

typedef struct
{
  EmberBranch *branch;
  guint depth;
} Pending;

static gboolean
is_shown (const Pruning *self, const EmberBranch *branch)
{
  const EmberProfile *profile = self->profile;

  return g_hash_table_contains (self->needed, branch) ||
         ember_profile_share (profile, branch->total.weight) >= self->share ||
         (ember_profile_is_compared (profile) &&
          (double) branch->other_total.weight > self->share * (double) profile->other_total[0].weight);
}

/* Returns: (nullable): the one child that is shown, if @branch is foreign code that only leads to it. */
static EmberBranch *
pass_through (const Pruning *self, EmberBranch *branch)
{
  guint count;
  EmberBranch *children = ember_outline_get_children (self->outline, branch, &count);
  EmberBranch *only = NULL;

  if (ember_outline_is_inverted (self->outline) || g_hash_table_contains (self->noted, branch) ||
      ember_profile_symbol (self->profile, branch->symbol)->owner == EMBER_OWNER_MINE ||
      ember_profile_share (self->profile, branch->self.weight) >= self->share)
    return NULL;
  for (guint i = 0; i < count; i++)
    if (is_shown (self, &children[i]))
      {
        if (only != NULL)
          return NULL;
        only = &children[i];
      }
  return only;
}

/* @n_folded is how many frames beneath it the row also stands for, and @own what they all cost by themselves.
 */
static void
add_row (EmberSheet *sheet, const EmberProfile *profile, Pending item, guint n_folded, gint64 own)
{
  const EmberBranch *branch = item.branch;
  const EmberSymbol *symbol = ember_profile_symbol (profile, branch->symbol);
  gboolean is_compared = ember_profile_is_compared (profile);
  EmberChange change =
      is_compared ? ember_profile_judge (profile, branch->total, branch->other_total) : (EmberChange){ 0 };

  ember_sheet_add_row (sheet, (EmberSheetRow){ item.depth,
                                               symbol,
                                               { .kind = EMBER_HIT_BRANCH, branch->symbol, branch },
                                               is_compared ? ember_change_grade (&change) : 0 });
  /* Translators: this follows the name of a method, whose row also stands for those that it calls. */
  ember_sheet_add_text (
      sheet, n_folded > 0 ? g_strdup_printf (ngettext ("%s, and %u frame", "%s, and %u frames", n_folded),
                                             symbol->label, n_folded)
                          : g_strdup (symbol->label));
  if (is_compared)
    {
      ember_sheet_add_change (sheet, profile->unit, profile->scales.per, &change);
      return;
    }
  ember_sheet_add_cost (sheet, profile, branch->total.weight);
  ember_sheet_add_cost (sheet, profile, own);
}

static void
queue_children (const Pruning *self, GArray *pending, EmberBranch *branch, guint depth)
{
  guint count;
  EmberBranch *children = ember_outline_get_children (self->outline, branch, &count);

  while (count-- > 0)
    if (is_shown (self, &children[count]))
      g_array_append_vals (pending, &(Pending){ &children[count], depth }, 1);
}

/* In a web service, the framework's frames alone would fill the picture. */
static void
add_branch (const Pruning *self, EmberSheet *sheet, GArray *pending, Pending item)
{
  EmberBranch *last = item.branch;
  gint64 own = last->self.weight;
  guint n_folded = 0;

  for (EmberBranch *next = pass_through (self, last); next != NULL && pass_through (self, next) != NULL;
       next = pass_through (self, next))
    {
      last = next;
      own += next->self.weight;
      n_folded++;
    }
  if (n_folded + 1 < SHORTEST_FOLD)
    add_row (sheet, self->profile, item, 0, (last = item.branch)->self.weight);
  else
    add_row (sheet, self->profile, item, n_folded, own);
  queue_children (self, pending, last, item.depth + 1);
}

static EmberSheet *
make_sheet (const Pruning *self)
{
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Pending));
  EmberSheet *sheet = ember_sheet_new ();

  ember_sheet_add_column (
      sheet, ember_profile_is_compared (self->profile) ? _ ("Inclusive cost of") : _ ("Method"), FALSE);
  ember_sheet_add_cost_columns (sheet, self->profile);
  queue_children (self, pending, ember_outline_get_root (self->outline), 0);
  while (pending->len > 0)
    {
      Pending item = g_array_index (pending, Pending, pending->len - 1);

      g_array_set_size (pending, pending->len - 1);
      add_branch (self, sheet, pending, item);
    }
  return sheet;
}

EmberSheet *
ember_sheet_of_tree (EmberScene *scene, EmberOutline *outline, guint limit)
{
  g_autoptr (GHashTable) noted = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) needed = g_hash_table_new (NULL, NULL);
  Pruning self = { outline, ember_outline_get_profile (outline), noted, needed, SMALLEST_SHARE };
  EmberSheet *sheet;

  for (guint i = 0; i < scene->review->notes->len; i++)
    {
      EmberBranch *branch = ember_note_find_branch (g_ptr_array_index (scene->review->notes, i), outline);

      g_hash_table_add (noted, branch);
      for (; branch != NULL; branch = branch->parent)
        g_hash_table_add (needed, branch);
    }
  for (sheet = make_sheet (&self); sheet->rows->len > limit && self.share < LARGEST_SHARE;
       sheet = make_sheet (&self))
    {
      ember_sheet_free (sheet);
      self.share *= 1.5;
    }
  return sheet;
}
