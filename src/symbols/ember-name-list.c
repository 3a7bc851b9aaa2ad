#include "ember-name-list.h"

#include <string.h>

struct _EmberNameList
{
  GArray *ranges;
  gboolean is_sorted;
};

EmberNameList *
ember_name_list_new (void)
{
  EmberNameList *self = g_new0 (EmberNameList, 1);

  self->ranges = g_array_new (FALSE, FALSE, sizeof (EmberNamedRange));
  return self;
}

void
ember_name_list_add (EmberNameList *self, const EmberNamedRange *range)
{
  g_return_if_fail (!self->is_sorted);

  g_array_append_vals (self->ranges, range, 1);
}

/* The lower the better: "malloc" before "__libc_malloc" before "__GI___libc_malloc". */
static gsize
rank (const EmberNamedRange *range)
{
  return (gsize) !range->has_size << 24 | MIN (strspn (range->name, "_"), 7) << 20 |
         (gsize) !range->is_global << 16 | MIN (strlen (range->name), G_MAXUINT16);
}

static int
compare (gconstpointer a, gconstpointer b)
{
  const EmberNamedRange *first = a;
  const EmberNamedRange *second = b;

  if (first->start != second->start)
    return first->start > second->start ? 1 : -1;
  if (rank (first) != rank (second))
    return rank (first) > rank (second) ? 1 : -1;
  return strcmp (first->name, second->name);
}

/* Keeps the best name of each address, and no label that lies inside a function. */
static void
sort (EmberNameList *self)
{
  EmberNamedRange *ranges = (EmberNamedRange *) self->ranges->data;
  guint n_kept = 0;

  g_array_sort (self->ranges, compare);
  for (guint i = 0; i < self->ranges->len; i++)
    {
      const EmberNamedRange *last = n_kept > 0 ? &ranges[n_kept - 1] : NULL;

      if (last == NULL || (ranges[i].start != last->start &&
                           !(last->has_size &&
                             MAX (ranges[i].start + 1, ranges[i].has_size ? ranges[i].end : 0) <= last->end)))
        ranges[n_kept++] = ranges[i];
    }
  g_array_set_size (self->ranges, n_kept);
  self->is_sorted = TRUE;
}

const char *
ember_name_list_lookup (EmberNameList *self, guint64 address)
{
  const EmberNamedRange *ranges = (const EmberNamedRange *) self->ranges->data;
  guint low = 0;

  if (!self->is_sorted)
    sort (self);
  for (guint high = self->ranges->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (ranges[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && address < ranges[low - 1].end ? ranges[low - 1].name : NULL;
}

void
ember_name_list_free (EmberNameList *self)
{
  g_array_unref (self->ranges);
  g_free (self);
}
