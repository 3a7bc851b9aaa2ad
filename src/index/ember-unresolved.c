#include "ember-unresolved.h"

typedef struct
{
  GArray *functions;
  GStringChunk *texts;
  GHashTable *ids_by_name;
} Folder;

static guint32
intern_run (Folder *self, EmberFunction member, guint32 length)
{
  g_autofree char *name = g_strdup_printf ("%s (%u frames, no symbols)", member.module, length);
  guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (self->ids_by_name, name));

  if (id == 0)
    {
      member.name = member.label = g_string_chunk_insert (self->texts, name);
      member.short_label = member.module;
      id = g_array_append_val (self->functions, member)->len - 1;
      g_hash_table_insert (self->ids_by_name, (gpointer) member.name, GUINT_TO_POINTER (id));
    }
  return id;
}

GArray *
ember_fold_unresolved_runs (GArray *stacks, GArray *functions, GStringChunk *texts)
{
  g_autoptr (GHashTable) ids_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint32 *lengths = g_new0 (guint32, stacks->len);
  const EmberStackNode *nodes = (const EmberStackNode *) stacks->data;
  Folder folder = { functions, texts, ids_by_name };
  GArray *folded = NULL;

  for (guint32 id = 1; id < stacks->len; id++)
    {
      const EmberFunction *function = &g_array_index (functions, EmberFunction, nodes[id].function);
      guint32 parent = nodes[id].parent;

      if (function->role != EMBER_ROLE_UNRESOLVED)
        continue;
      lengths[id] = 1;
      if (lengths[parent] == 0 ||
          !g_str_equal (g_array_index (functions, EmberFunction, nodes[parent].function).module,
                        function->module))
        continue;

      if (folded == NULL)
        folded = g_array_copy (stacks);
      lengths[id] += lengths[parent];
      g_array_index (folded, EmberStackNode, id) =
          (EmberStackNode){ g_array_index (folded, EmberStackNode, parent).parent,
                            intern_run (&folder, *function, lengths[id]) };
    }
  return folded != NULL ? folded : g_array_ref (stacks);
}
