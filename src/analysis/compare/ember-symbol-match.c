#include "compare/ember-symbol-match.h"

#include <string.h>

#define AMBIGUOUS G_MAXUINT32

typedef char *(*KeyFunc) (const EmberSymbol *symbol);

typedef struct
{
  const EmberSymbolTable *shared;
  const EmberSymbolTable *other;
  guint32 *matches;
  guint8 *is_taken;
} Matcher;

static char *
dup_name (const EmberSymbol *symbol)
{
  return g_strdup (symbol->name);
}

/* Returns: (nullable): the label of a lambda without its number, which shifts when one is added before it. */
static char *
dup_unnumbered_label (const EmberSymbol *symbol)
{
  static const char marker[] = "(lambda ";
  char *label = strstr (symbol->label, marker) != NULL ? ember_symbol_dup_qualified_label (symbol) : NULL;

  if (label != NULL)
    *strstr (label, marker) = '\0';
  return label;
}

static gboolean
is_representative (const EmberSymbolTable *table, guint32 id)
{
  return id >= table->n_functions || table->symbol_of_function[id] == id;
}

static void
add_key (GHashTable *ids, char *key, guint32 id)
{
  if (key != NULL)
    g_hash_table_insert (ids, key, GUINT_TO_POINTER (g_hash_table_contains (ids, key) ? AMBIGUOUS : id));
}

/* Pairs the symbols that are still single, where a key names exactly one on each side. */
static void
match_by (Matcher *self, KeyFunc dup_key)
{
  g_autoptr (GHashTable) ours = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) theirs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iterator;
  gpointer key;
  gpointer id;

  for (guint32 i = 1; i < self->shared->symbols->len; i++)
    if (is_representative (self->shared, i) && !self->is_taken[i])
      add_key (ours, dup_key (ember_symbol_table_get (self->shared, i)), i);
  for (guint32 i = 1; i < self->other->symbols->len; i++)
    if (is_representative (self->other, i) && self->matches[i] == 0)
      add_key (theirs, dup_key (ember_symbol_table_get (self->other, i)), i);

  g_hash_table_iter_init (&iterator, theirs);
  while (g_hash_table_iter_next (&iterator, &key, &id))
    {
      guint32 match = GPOINTER_TO_UINT (g_hash_table_lookup (ours, key));

      if (match != 0 && match != AMBIGUOUS && GPOINTER_TO_UINT (id) != AMBIGUOUS)
        {
          self->matches[GPOINTER_TO_UINT (id)] = match;
          self->is_taken[match] = TRUE;
        }
    }
}

guint32 *
ember_symbols_match (EmberSymbolTable *shared, const EmberSymbolTable *other)
{
  g_autofree guint8 *is_taken = g_malloc0 (shared->symbols->len);
  Matcher matcher = { shared, other, g_new0 (guint32, other->symbols->len), is_taken };

  /* Labels come first: they lack the ordinals that a compiler gives to async methods and closures. */
  match_by (&matcher, ember_symbol_dup_qualified_label);
  match_by (&matcher, dup_name);
  match_by (&matcher, dup_unnumbered_label);

  for (guint32 id = 1; id < other->symbols->len; id++)
    if (is_representative (other, id) && matcher.matches[id] == 0)
      matcher.matches[id] =
          g_array_append_vals (shared->symbols, ember_symbol_table_get (other, id), 1)->len - 1;
  return matcher.matches;
}
