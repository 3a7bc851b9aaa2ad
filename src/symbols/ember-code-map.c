#include "ember-code-map.h"

#include "ember-id-map.h"

/* No method comes near this, and it bounds the work that a damaged size can cause. */
#define SIZE_LIMIT (16 << 20)
#define PAGE_BITS 12

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 reach; /* once sorted: the largest end up to here */
  gint64 loaded;
  gint64 unloaded;
  guint32 method;
} Lifetime;

struct _EmberCodeMap
{
  GArray *lifetimes;
  EmberIdMap latest_by_start; /* positions in lifetimes, plus 1 */
  GArray *unload_times;
  EmberIdMap unload_by_page; /* positions in unload_times, plus 1 */
  gboolean is_sorted;
};

EmberCodeMap *
ember_code_map_new (void)
{
  EmberCodeMap *self = g_new0 (EmberCodeMap, 1);

  self->lifetimes = g_array_new (FALSE, FALSE, sizeof (Lifetime));
  self->unload_times = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

static Lifetime *
find_alive (const EmberCodeMap *self, guint64 start)
{
  guint32 position = ember_id_map_lookup (&self->latest_by_start, start);
  Lifetime *lifetime = position > 0 ? &g_array_index (self->lifetimes, Lifetime, position - 1) : NULL;

  return lifetime != NULL && lifetime->unloaded == G_MAXINT64 ? lifetime : NULL;
}

static void
end_lifetime (EmberCodeMap *self, Lifetime *lifetime, gint64 time)
{
  lifetime->unloaded = time;
  g_array_append_val (self->unload_times, time);
  for (guint64 page = lifetime->start >> PAGE_BITS; page <= lifetime->end >> PAGE_BITS; page++)
    *ember_id_map_slot (&self->unload_by_page, page) = self->unload_times->len;
}

static Lifetime *
begin_lifetime (EmberCodeMap *self, EmberCodeRange range, gint64 time)
{
  Lifetime lifetime = { range.start, range.start + MIN (range.size, SIZE_LIMIT), 0, time, G_MAXINT64,
                        range.method };

  g_array_append_val (self->lifetimes, lifetime);
  *ember_id_map_slot (&self->latest_by_start, range.start) = self->lifetimes->len;
  return &g_array_index (self->lifetimes, Lifetime, self->lifetimes->len - 1);
}

void
ember_code_map_load (EmberCodeMap *self, EmberCodeRange range, gint64 time)
{
  Lifetime *previous = find_alive (self, range.start);

  g_return_if_fail (!self->is_sorted);

  if (previous != NULL && previous->method != range.method)
    end_lifetime (self, previous, time);
  begin_lifetime (self, range, time);
}

static Lifetime *
ensure_alive (EmberCodeMap *self, EmberCodeRange range)
{
  Lifetime *lifetime = find_alive (self, range.start);

  return lifetime != NULL && lifetime->method == range.method ? lifetime
                                                              : begin_lifetime (self, range, G_MININT64);
}

void
ember_code_map_unload (EmberCodeMap *self, EmberCodeRange range, gint64 time)
{
  g_return_if_fail (!self->is_sorted);

  end_lifetime (self, ensure_alive (self, range), time);
}

void
ember_code_map_note_alive (EmberCodeMap *self, EmberCodeRange range)
{
  g_return_if_fail (!self->is_sorted);

  ensure_alive (self, range);
}

guint
ember_code_map_count_unloads (const EmberCodeMap *self)
{
  return self->unload_times->len;
}

gboolean
ember_code_map_may_have_changed (const EmberCodeMap *self, guint64 address, gint64 time)
{
  guint32 position = ember_id_map_lookup (&self->unload_by_page, address >> PAGE_BITS);

  return position > 0 && g_array_index (self->unload_times, gint64, position - 1) >= time;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  const Lifetime *first = a;
  const Lifetime *second = b;

  return (first->start > second->start) - (first->start < second->start);
}

static void
sort (EmberCodeMap *self)
{
  guint64 reach = 0;

  g_array_sort (self->lifetimes, compare_starts);
  for (guint i = 0; i < self->lifetimes->len; i++)
    {
      Lifetime *lifetime = &g_array_index (self->lifetimes, Lifetime, i);

      reach = MAX (reach, lifetime->end);
      lifetime->reach = reach;
    }
  self->is_sorted = TRUE;
}

/* Of two that were not yet unloaded at @time, the first to go was there first. Code that is
 * loaded later still counts, last of all, since it can run before its event is written. */
static gboolean
is_likelier (const Lifetime *candidate, const Lifetime *best, gint64 time)
{
  if (candidate->unloaded != best->unloaded)
    return candidate->unloaded < best->unloaded;
  if (candidate->loaded <= time && best->loaded <= time)
    return candidate->loaded > best->loaded;
  return candidate->loaded < best->loaded;
}

guint32
ember_code_map_lookup (EmberCodeMap *self, guint64 address, gint64 time)
{
  const Lifetime *lifetimes = (const Lifetime *) self->lifetimes->data;
  const Lifetime *best = NULL;
  guint low = 0;

  if (!self->is_sorted)
    sort (self);

  for (guint high = self->lifetimes->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (lifetimes[middle].start <= address)
        low = middle + 1;
      else
        high = middle;
    }
  for (; low > 0 && lifetimes[low - 1].reach > address; low--)
    {
      const Lifetime *candidate = &lifetimes[low - 1];

      if (candidate->end > address && candidate->unloaded > time &&
          (best == NULL || is_likelier (candidate, best, time)))
        best = candidate;
    }
  return best != NULL ? best->method : 0;
}

void
ember_code_map_free (EmberCodeMap *self)
{
  g_array_unref (self->lifetimes);
  g_array_unref (self->unload_times);
  ember_id_map_clear (&self->latest_by_start);
  ember_id_map_clear (&self->unload_by_page);
  g_free (self);
}
