#include "ember-heap-trie.h"

/* Beyond this depth every step is taken for a part of some chain, which bounds the work and the output. */
#define DEPTH_LIMIT 64
#define FNV_PRIME G_GUINT64_CONSTANT (0x100000001b3)

void
ember_heap_trie_init (EmberHeapTrie *self, const EmberHeap *heap)
{
  *self = (EmberHeapTrie){ g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberHeapStep)), 1), heap };
}

void
ember_heap_trie_clear (EmberHeapTrie *self)
{
  g_clear_pointer (&self->steps, g_array_unref);
  ember_id_map_clear (&self->children);
  ember_id_map_clear (&self->labels);
}

static guint64
hash_text (guint64 hash, const char *text)
{
  do
    hash = (hash ^ (guint8) *text) * FNV_PRIME;
  while (*text++ != '\0');
  return hash;
}

/* A type that follows itself is a chain, and so is one that follows the same type a second time.
 * That does not go for collections and delegates: two of them on a path are rarely related, and
 * folding them would hide the object in between. Returns: the step to fold onto, or 0. */
static guint32
find_repetition (const EmberHeapTrie *self, const EmberHeapStep *parent, guint32 type, guint32 field)
{
  EmberHeapRole role = ember_heap_snapshot_type (self->heap->snapshot, type)->role;
  gboolean is_too_deep = parent->depth >= DEPTH_LIMIT;

  if (parent->type == type && (field == 0 || field == parent->field))
    return parent->id;
  if (role != EMBER_HEAP_ROLE_NONE && !is_too_deep)
    return 0;
  for (const EmberHeapStep *step = parent; step->parent != 0;
       step = ember_heap_trie_step (self, step->parent))
    if (step->type == type &&
        (is_too_deep || (ember_heap_trie_step (self, step->parent)->type == parent->type &&
                         (field == 0 || field == step->field))))
      return step->id;
  return 0;
}

static guint32
add_step (EmberHeapTrie *self, guint32 parent_id, guint32 type, guint32 field, guint32 parting_field)
{
  const EmberHeapStep *parent = ember_heap_trie_step (self, parent_id);
  guint32 earlier = find_repetition (self, parent, type, parting_field);
  EmberHeapStep step = { self->steps->len, parent_id, type, field, parent->depth + 1 };

  if (earlier != 0)
    {
      ember_heap_trie_step (self, earlier)->repeats = TRUE;
      return earlier;
    }
  /* Past the limit, a new type takes the place of the last, which is then marked as standing for more. */
  if (parent->depth > DEPTH_LIMIT)
    {
      step.parent = parent->parent;
      step.depth = parent->depth;
      ember_heap_trie_step (self, step.parent)->repeats = TRUE;
    }
  step.key = hash_text (parent->key, ember_heap_snapshot_type (self->heap->snapshot, type)->symbol.name);
  if (parting_field != 0)
    step.key = hash_text (step.key, ember_index_string (self->heap->index, parting_field));
  g_array_append_val (self->steps, step);
  return step.id;
}

guint32
ember_heap_trie_extend (EmberHeapTrie *self,
                        guint32 parent,
                        guint32 type,
                        guint32 field,
                        gboolean parts_by_field)
{
  guint32 parting_field = parts_by_field && field != EMBER_DEPENDENT_EDGE ? field : 0;
  guint32 label = type;
  guint32 *id;
  EmberHeapStep *step;

  /* A type with a field is numbered after the plain types, so that the pair fits half of a key. */
  if (parting_field != 0)
    {
      guint32 *known = ember_id_map_slot (&self->labels, ember_id_pair (type, field));

      if (*known == 0)
        *known = self->heap->snapshot->types->len + (guint32) self->labels.n_used;
      label = *known;
    }
  id = ember_id_map_slot (&self->children, ember_id_pair (parent, label));
  if (*id == 0)
    *id = add_step (self, parent, type, field, parting_field);

  step = ember_heap_trie_step (self, *id);
  step->n_nodes++;
  if (step->parent == parent && step->field != field)
    step->field = 0;
  return *id;
}
