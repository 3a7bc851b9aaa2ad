#include "ember-tree-cache.h"

/* One query asks for up to four shapes, and going back should find the previous query's. */
#define FILTERED_TREE_LIMIT 8

typedef struct
{
  EmberShape shape;
  char *terms;
  EmberCallTree *tree;
} Entry;

struct _EmberTreeCache
{
  const EmberIndex *index;
  GMutex lock;
  EmberSymbolTable *symbol_tables[EMBER_N_GROUPINGS];
  GQueue plain;
  GQueue filtered; /* the most recently used first */
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_free (entry->terms);
  ember_call_tree_unref (entry->tree);
  g_free (entry);
}

EmberTreeCache *
ember_tree_cache_new (const EmberIndex *index)
{
  EmberTreeCache *self = g_new0 (EmberTreeCache, 1);

  self->index = index;
  g_mutex_init (&self->lock);
  return self;
}

void
ember_tree_cache_free (EmberTreeCache *self)
{
  g_queue_clear_full (&self->plain, entry_free);
  g_queue_clear_full (&self->filtered, entry_free);
  for (guint grouping = 0; grouping < EMBER_N_GROUPINGS; grouping++)
    g_clear_pointer (&self->symbol_tables[grouping], ember_symbol_table_unref);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* Returns: (transfer full) (nullable) */
static Entry *
take_entry (GQueue *entries, EmberShape shape, const char *terms)
{
  for (GList *link = entries->head; link != NULL; link = link->next)
    {
      Entry *entry = link->data;

      if (ember_shape_equal (entry->shape, shape) && g_str_equal (entry->terms, terms))
        {
          g_queue_delete_link (entries, link);
          return entry;
        }
    }
  return NULL;
}

EmberCallTree *
ember_tree_cache_get (EmberTreeCache *self, EmberShape shape, EmberFilter *filter)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *terms = ember_filter_dup_text (filter, TRUE);
  GQueue *entries = terms[0] != '\0' ? &self->filtered : &self->plain;
  EmberSymbolTable **symbols = &self->symbol_tables[shape.grouping];
  Entry *entry = take_entry (entries, shape, terms);

  if (*symbols == NULL)
    *symbols = ember_symbol_table_new (self->index, shape.grouping);
  if (entry == NULL)
    entry = g_memdup2 (
        &(Entry){ shape, g_strdup (terms), ember_call_tree_new (self->index, *symbols, shape, filter) },
        sizeof *entry);
  g_queue_push_head (entries, entry);
  if (self->filtered.length > FILTERED_TREE_LIMIT)
    entry_free (g_queue_pop_tail (&self->filtered));
  return ember_call_tree_ref (entry->tree);
}
