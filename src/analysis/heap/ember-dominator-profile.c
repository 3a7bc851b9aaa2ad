#include "ember-dominator-profile.h"

#include <glib/gi18n.h>

#include "ember-heap-trie.h"
#include "ember-index-writer.h"
#include "ember-retention-words.h"

/* Branches with less than one part in so many of the heap are shown together. */
#define SMALLEST_PARTS 100000

/* A pseudo-node seldom dominates anything, since the runtime also holds a static field's value. So an
 * object that no other dominates goes beneath the root that points to it, or else beneath a step of
 * type 0, for what is shared. Returns: (transfer full): the bytes of each step. */
static GArray *
merge_by_type (const EmberHeap *heap, EmberHeapTrie *trie)
{
  g_autofree guint32 *step_of_node = g_new0 (guint32, heap->graph.n_nodes);
  GArray *bytes = g_array_new (FALSE, TRUE, sizeof (gint64));

  for (guint32 i = 1; i < heap->dominators.n_reachable; i++)
    {
      guint32 node = heap->dominators.preorder[i];
      guint32 holder = heap->holder[node];
      guint32 parent = step_of_node[heap->dominators.parent[node]];

      if (!ember_heap_is_object (heap, node))
        continue;
      if (parent == 0)
        parent = ember_heap_trie_extend (
            trie, 0, ember_heap_is_object (heap, holder) ? 0 : heap->graph.type[holder], 0, FALSE);
      step_of_node[node] = ember_heap_trie_extend (trie, parent, heap->graph.type[node], 0, FALSE);
      if (bytes->len < trie->steps->len)
        g_array_set_size (bytes, trie->steps->len);
      g_array_index (bytes, gint64, step_of_node[node]) += (gint64) heap->graph.size[node];
    }
  return g_array_set_size (bytes, trie->steps->len);
}

static guint32
add_frame (EmberIndexWriter *writer, EmberFunction symbol, const char *label)
{
  guint32 frame = ember_index_writer_add_frame (writer, 0);

  symbol.label = symbol.short_label = label;
  ember_index_writer_name_frame (writer, frame, ember_index_writer_add_function (writer, &symbol));
  return frame;
}

static guint32
add_note_frame (EmberIndexWriter *writer, const char *label)
{
  return add_frame (writer, (EmberFunction){ label, "", "", "", "", .owner = EMBER_OWNER_RUNTIME }, label);
}

static void
write_stacks (const EmberHeap *heap, const EmberHeapTrie *trie, const gint64 *bytes, EmberIndexWriter *writer)
{
  guint n_steps = trie->steps->len;
  g_autofree gint64 *totals = g_memdup2 (bytes, n_steps * sizeof (gint64));
  g_autofree guint32 *stacks = g_new0 (guint32, n_steps);
  g_autofree guint32 *frames = g_new0 (guint32, heap->snapshot->types->len);
  guint32 metric = ember_index_writer_add_metric (writer, EMBER_RETAINED_METRIC, EMBER_UNIT_BYTES);
  guint32 thread = ember_index_writer_intern_thread (writer, 0);
  guint32 small = add_note_frame (writer, _ ("Smaller objects"));

  frames[0] = add_note_frame (writer, _ ("Shared by several roots"));
  for (guint32 id = n_steps - 1; id > 0; id--)
    totals[ember_heap_trie_step (trie, id)->parent] += totals[id];

  for (guint32 id = 1; id < n_steps; id++)
    {
      const EmberHeapStep *step = ember_heap_trie_step (trie, id);
      const EmberHeapType *type = ember_heap_snapshot_type (heap->snapshot, step->type);
      gboolean is_small = totals[id] < totals[0] / SMALLEST_PARTS;

      if (totals[step->parent] < totals[0] / SMALLEST_PARTS)
        continue;
      if (!is_small && frames[step->type] == 0)
        {
          g_autofree char *title = ember_heap_type_dup_title (type);

          frames[step->type] = add_frame (writer, type->symbol, title);
        }
      stacks[id] = ember_index_writer_intern_stack (writer, stacks[step->parent],
                                                    is_small ? small : frames[step->type]);
      ember_index_writer_add_sample (
          writer, metric, &(EmberSample){ 0, is_small ? totals[id] : bytes[id], stacks[id], thread });
    }
}

EmberProfile *
ember_dominator_profile_new (const EmberHeap *heap, GError **error)
{
  g_autoptr (EmberDatabase) database = ember_database_create (":memory:");
  g_autoptr (EmberIndexWriter) writer = ember_index_writer_new (database);
  g_auto (EmberHeapTrie) trie = { 0 };
  g_autoptr (GArray) bytes = NULL;
  g_autoptr (EmberTrace) trace = NULL;
  EmberQuery query = EMBER_QUERY_INIT;
  EmberIndex *index;

  ember_heap_trie_init (&trie, heap);
  bytes = merge_by_type (heap, &trie);
  write_stacks (heap, &trie, (const gint64 *) bytes->data, writer);
  index = ember_index_writer_finish (writer, error) ? ember_index_load (g_steal_pointer (&database), error)
                                                    : NULL;
  if (index == NULL)
    return NULL;
  trace = ember_trace_new (index);
  query.metric = EMBER_RETAINED_METRIC;
  return ember_profile_new (trace, &query);
}
