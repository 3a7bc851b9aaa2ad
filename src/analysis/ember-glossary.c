#include "ember-glossary.h"

#include <math.h>
#include <string.h>

#include "ember-hot-spots.h"
#include "ember-scorecard.h"
#include "ember-vocabulary.h"

#define NAMESPACE_DEPTH_LIMIT 12

typedef struct _Namespace Namespace;

struct _Namespace
{
  char *name;
  Namespace *parent;
  GPtrArray *children;
  gint64 weight;
  guint32 counted_until;
  gboolean is_mine;
};

static Namespace *
namespace_new (Namespace *parent, char *name)
{
  return g_memdup2 (&(Namespace){ name, parent, g_ptr_array_new () }, sizeof (Namespace));
}

static void
namespace_free (gpointer data)
{
  Namespace *self = data;

  g_free (self->name);
  g_ptr_array_unref (self->children);
  g_free (self);
}

static Namespace *
intern_namespace (GHashTable *all, const char *name)
{
  Namespace *current = g_hash_table_lookup (all, "");
  gsize length = 0;

  for (guint depth = 0; depth < NAMESPACE_DEPTH_LIMIT && name[length] != '\0'; depth++)
    {
      g_autofree char *prefix = NULL;
      Namespace *child;

      length += strspn (name + length, ".:/");
      length += strcspn (name + length, ".:/");
      prefix = g_strndup (name, length);
      child = g_hash_table_lookup (all, prefix);
      if (child == NULL)
        {
          child = namespace_new (current, g_steal_pointer (&prefix));
          g_hash_table_insert (all, child->name, child);
          g_ptr_array_add (current->children, child);
        }
      current = child;
    }
  return current;
}

static int
compare_lightest_first (gconstpointer a, gconstpointer b)
{
  const Namespace *first = *(Namespace *const *) a;
  const Namespace *second = *(Namespace *const *) b;

  return first->weight != second->weight ? (first->weight > second->weight ? 1 : -1)
                                         : strcmp (second->name, first->name);
}

static void
list_namespaces (GArray *entries, const EmberProfile *profile, Namespace *root)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_add (pending, root);
  while (pending->len > 0)
    {
      Namespace *next = g_ptr_array_steal_index (pending, pending->len - 1);
      guint depth = 0;

      for (const Namespace *above = next; above != root; above = above->parent)
        depth++;
      if (depth > 0)
        g_array_append_vals (entries,
                             &(EmberGlossaryEntry){ EMBER_SUBJECT_NAMESPACE, g_strdup (next->name),
                                                    ember_profile_share (profile, next->weight), depth - 1,
                                                    next->is_mine },
                             1);
      g_ptr_array_sort (next->children, compare_lightest_first);
      g_ptr_array_extend (pending, next->children, NULL, NULL);
    }
}

/* A stack counts once towards a namespace, however many of its frames lie within. */
static void
add_namespaces (GArray *entries, const EmberProfile *profile)
{
  const EmberCallTree *tree = profile->tree;
  g_autoptr (GHashTable) all = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, namespace_free);
  g_autofree Namespace **of_symbol = g_new0 (Namespace *, tree->symbols->symbols->len);
  Namespace *root = namespace_new (NULL, g_strdup (""));

  g_hash_table_insert (all, root->name, root);
  for (guint32 node = 1; node < tree->n_nodes; node++)
    {
      const EmberSymbol *symbol = ember_profile_symbol (profile, tree->symbol[node]);
      Namespace **innermost = &of_symbol[tree->symbol[node]];

      if (profile->total[node].weight == 0)
        continue;
      if (*innermost == NULL)
        *innermost = intern_namespace (all, symbol->name_space);
      for (Namespace *space = *innermost; space != root && node >= space->counted_until;
           space = space->parent)
        {
          space->weight += profile->total[node].weight;
          space->counted_until = tree->end[node];
          space->is_mine |= symbol->owner == EMBER_OWNER_MINE;
        }
    }
  list_namespaces (entries, profile, root);
}

static void
add_entry (GArray *entries, EmberSubject subject, const char *name, double share)
{
  if (name[0] != '\0' && share != 0)
    g_array_append_vals (entries, &(EmberGlossaryEntry){ subject, g_strdup (name), share }, 1);
}

static void
add_modules (GArray *entries, const EmberProfile *profile)
{
  g_autoptr (EmberProfile) by_module = ember_profile_reshape (profile, (EmberShape){ EMBER_BY_MODULE });
  g_autoptr (GArray) rows = ember_hot_spots_of_symbols (by_module, EMBER_SORT_TOTAL);

  for (guint i = 0; i < rows->len; i++)
    {
      const EmberHotSpot *row = &g_array_index (rows, EmberHotSpot, i);

      if (g_str_equal (ember_profile_symbol (by_module, row->id)->module, row->name))
        add_entry (entries, EMBER_SUBJECT_MODULE, row->name,
                   ember_profile_share (profile, row->total.weight));
    }
}

static void
add_owners (GArray *entries, const EmberProfile *profile)
{
  guint n_symbols = profile->tree->symbols->symbols->len;
  g_autofree guint8 *is_owned = g_malloc0 (n_symbols);

  for (EmberOwner owner = 0; owner < EMBER_N_OWNERS; owner++)
    {
      for (guint32 id = 1; id < n_symbols; id++)
        is_owned[id] = ember_profile_symbol (profile, id)->owner == owner;
      add_entry (entries, EMBER_SUBJECT_KIND, ember_owner_names[owner],
                 ember_profile_share (profile, ember_profile_measure (profile, is_owned).weight));
    }
}

/* Threads of one name are one entry, as they are one term. */
static void
add_threads (GArray *entries, const EmberProfile *profile)
{
  g_autoptr (GArray) costs =
      ember_trace_sum_by_thread (profile->trace, &profile->query, profile->query.metric);
  g_autoptr (GHashTable) positions = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 id = 1; id < costs->len; id++)
    {
      const EmberThread *thread = ember_index_thread (profile->trace->index, id);
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, thread->system_id);
      double share = ember_profile_share (profile, g_array_index (costs, EmberCost, id).weight);
      guint position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, thread->name));

      if (position > 0)
        g_array_index (entries, EmberGlossaryEntry, position - 1).share += share;
      else
        add_entry (entries, EMBER_SUBJECT_THREAD, thread->name[0] != '\0' ? thread->name : number, share);
      if (position == 0 && share > 0 && thread->name[0] != '\0')
        g_hash_table_insert (positions, (gpointer) thread->name, GUINT_TO_POINTER (entries->len));
    }
}

static void
entry_clear (gpointer entry)
{
  g_free (((EmberGlossaryEntry *) entry)->name);
}

GArray *
ember_glossary_new (const EmberProfile *profile)
{
  g_autoptr (EmberProfile) plain =
      ember_profile_new (profile->trace, &(EmberQuery){ profile->query.metric, profile->query.range,
                                                        profile->query.threads, profile->query.object_type });
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (EmberGlossaryEntry));

  g_array_set_clear_func (entries, entry_clear);
  add_namespaces (entries, plain);
  add_modules (entries, plain);
  add_owners (entries, plain);
  add_threads (entries, plain);
  for (EmberSpanKind kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (plain->trace->spans[kind]->len > 0 && (EMBER_KIND (kind) & EMBER_TIMELINE_KINDS))
      add_entry (entries, EMBER_SUBJECT_EVENT, ember_span_kinds[kind].id, NAN);
  return entries;
}

static void
completion_clear (gpointer data)
{
  EmberCompletion *completion = data;

  g_free (completion->text);
  g_free (completion->term);
}

static int
compare_largest_first (gconstpointer a, gconstpointer b)
{
  double first = ((const EmberCompletion *) a)->share;
  double second = ((const EmberCompletion *) b)->share;

  return (isnan (first) || first < second) - (isnan (second) || first > second);
}

/* Returns: how much of @word is its action. */
static gsize
measure_action (const char *word)
{
  if (g_ascii_strncasecmp (word, "fold:", 5) == 0 || g_ascii_strncasecmp (word, "from:", 5) == 0)
    return 5;
  return word[0] == '-';
}

static gboolean
is_meant (const EmberGlossaryEntry *entry, const char *typed)
{
  g_autofree char *prefix = g_strconcat (ember_subject_names[entry->subject], ":", NULL);

  return strcasestr (entry->name,
                     typed + (g_ascii_strncasecmp (typed, prefix, strlen (prefix)) == 0 ? strlen (prefix)
                                                                                        : 0)) != NULL ||
         (typed[0] != '\0' && g_str_has_prefix (prefix, typed));
}

GArray *
ember_glossary_complete (const GArray *glossary, const char *text, guint limit)
{
  const char *word = strrchr (text, ' ') != NULL ? strrchr (text, ' ') + 1 : text;
  gsize action_length = measure_action (word);
  g_autofree char *head = g_strndup (text, word + action_length - text);
  GArray *completions = g_array_new (FALSE, FALSE, sizeof (EmberCompletion));

  g_array_set_clear_func (completions, completion_clear);
  for (guint i = 0; i < glossary->len; i++)
    {
      const EmberGlossaryEntry *entry = &g_array_index (glossary, EmberGlossaryEntry, i);
      char *term;

      if (!is_meant (entry, word + action_length) ||
          (action_length > 1 && entry->subject > EMBER_SUBJECT_KIND))
        continue;
      term = ember_term_spell (EMBER_TERM_KEEP, entry->subject, entry->name);
      g_array_append_vals (completions,
                           &(EmberCompletion){ g_strconcat (head, term, NULL), term, entry->share }, 1);
    }
  g_array_sort (completions, compare_largest_first);
  return g_array_set_size (completions, MIN (completions->len, limit));
}
