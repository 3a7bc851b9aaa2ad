#include "ember-retention.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-heap-caveats.h"

/* An object with more edges is a dictionary, whose keys would make a path each. */
#define FIELD_LIMIT 32
#define PASSES_TARGET (1u << 31)
#define N_SUGGESTIONS 5

typedef struct
{
  EmberRetention *result;
  const EmberHeap *heap;
  guint32 *step_of_node; /* with PASSES_TARGET where the path to it has one of the instances */
  guint32 *field_of_node;
  GArray *climb;
  EmberIdMap positions; /* of paths, plus 1 */
} Tracer;

static gboolean
is_target (const Tracer *self, guint32 node)
{
  return self->result->node != EMBER_NO_NODE ? node == self->result->node
                                             : self->heap->graph.type[node] == self->result->type;
}

static guint32
extend (Tracer *self, guint32 holder, guint32 node, guint32 field)
{
  const EmberHeapGraph *graph = &self->heap->graph;

  return ember_heap_trie_extend (
      &self->result->trie, self->step_of_node[holder] & ~PASSES_TARGET, graph->type[node], field,
      field != 0 && graph->first_edge[holder + 1] - graph->first_edge[holder] <= FIELD_LIMIT);
}

/* Climbs to a root or to a node that was met before, and comes down again. So each node is visited
 * once, however many instances hang on it. */
static guint32
trace (Tracer *self, guint32 start)
{
  const EmberHeap *heap = self->heap;
  guint32 node = start;

  for (; self->step_of_node[node] == 0 && ember_heap_is_object (heap, node); node = heap->holder[node])
    g_array_append_val (self->climb, node);
  if (self->step_of_node[node] == 0)
    self->step_of_node[node] =
        ember_heap_trie_extend (&self->result->trie, 0, heap->graph.type[node], 0, FALSE);

  for (guint i = self->climb->len; i-- > 0;)
    {
      guint32 holder = node;

      node = g_array_index (self->climb, guint32, i);
      self->step_of_node[node] =
          extend (self, holder, node, self->field_of_node != NULL ? self->field_of_node[node] : 0) |
          (is_target (self, node) ? PASSES_TARGET : self->step_of_node[holder] & PASSES_TARGET);
    }
  g_array_set_size (self->climb, 0);
  return self->step_of_node[start];
}

static void
add_instance (Tracer *self, guint32 step, guint32 node, gboolean is_alternative)
{
  GArray *paths = self->result->paths;
  guint32 *position = ember_id_map_slot (&self->positions, step);
  EmberHeapPath *path;

  if (*position == 0)
    *position = g_array_append_vals (paths, &(EmberHeapPath){ step, is_alternative }, 1)->len;
  path = &g_array_index (paths, EmberHeapPath, *position - 1);
  if (path->is_alternative != is_alternative)
    return;
  path->now.count++;
  path->now.bytes += (gint64) self->heap->graph.size[node];
  if (!self->heap->is_nested[node] || self->result->node != EMBER_NO_NODE)
    path->now.retained += self->heap->retained[node];
}

/* The runtime keeps the values of static fields in arrays of its own, under a handle. */
static gboolean
is_storage_of_static (const EmberHeap *heap, guint32 source, guint32 node)
{
  return ember_heap_type_of (heap, heap->holder[node])->root == EMBER_ROOT_STATIC &&
         ember_heap_type_of (heap, source)->role == EMBER_HEAP_ROLE_ARRAY &&
         !ember_heap_is_object (heap, heap->holder[source]);
}

/* Cutting the first path frees nothing while there is a second. Of a whole type each instance
 * counts on one such path at most. */
static void
add_alternatives (Tracer *self)
{
  const EmberHeap *heap = self->heap;
  const EmberHeapGraph *graph = &heap->graph;
  g_autofree guint8 *is_counted = g_malloc0 (graph->n_nodes);

  for (guint32 source = 0; source < graph->n_nodes; source++)
    for (guint32 edge = graph->first_edge[source]; edge < graph->first_edge[source + 1]; edge++)
      {
        guint32 node = graph->target[edge];
        guint32 step;

        if (!is_target (self, node) || is_counted[node] || source == heap->holder[node] ||
            !ember_heap_is_reachable (heap, source) || is_storage_of_static (heap, source, node) ||
            (trace (self, source) & PASSES_TARGET))
          continue;
        step = extend (self, source, node, graph->edge_name != NULL ? graph->edge_name[edge] : 0);
        /* The instance was counted when it was traced, and this edge adds no object. */
        ember_heap_trie_step (&self->result->trie, step)->n_nodes--;
        if (self->result->node == EMBER_NO_NODE || ember_id_map_lookup (&self->positions, step) == 0)
          add_instance (self, step, node, TRUE);
        is_counted[node] = self->result->node == EMBER_NO_NODE;
      }
}

/* Returns: (transfer full) (nullable): for each node, the name of the edge from its holder. */
static guint32 *
find_fields (const EmberHeap *heap)
{
  const EmberHeapGraph *graph = &heap->graph;
  guint32 *fields = graph->edge_name != NULL ? g_new0 (guint32, graph->n_nodes) : NULL;

  for (guint32 source = 0; fields != NULL && source < graph->n_nodes; source++)
    for (guint32 edge = graph->first_edge[source]; edge < graph->first_edge[source + 1]; edge++)
      if (graph->edge_name[edge] != 0 && heap->holder[graph->target[edge]] == source &&
          fields[graph->target[edge]] == 0)
        fields[graph->target[edge]] = graph->edge_name[edge];
  return fields;
}

static EmberRetention *
trace_all (const EmberHeapSide *side, guint32 type, guint32 node, gboolean with_alternatives)
{
  const EmberHeap *heap = side->heap;
  EmberRetention *self = g_atomic_rc_box_new0 (EmberRetention);
  g_autofree guint32 *step_of_node = g_new0 (guint32, heap->graph.n_nodes);
  g_autofree guint32 *field_of_node = find_fields (heap);
  g_autoptr (GArray) climb = g_array_new (FALSE, FALSE, sizeof (guint32));
  Tracer tracer = { self, heap, step_of_node, field_of_node, climb };

  *self = (EmberRetention){ ember_heap_side_copy (side), type, node,
                            .paths = g_array_new (FALSE, FALSE, sizeof (EmberHeapPath)) };
  ember_heap_trie_init (&self->trie, heap);
  for (guint32 instance = 0; instance < heap->graph.n_nodes; instance++)
    if (is_target (&tracer, instance) && ember_heap_is_reachable (heap, instance))
      add_instance (&tracer, trace (&tracer, instance) & ~PASSES_TARGET, instance, FALSE);
  self->n_main_paths = self->paths->len;
  if (with_alternatives)
    add_alternatives (&tracer);

  for (guint i = 0; i < self->paths->len; i++)
    {
      EmberHeapFigures *figures = &g_array_index (self->paths, EmberHeapPath, i).now;

      figures->count =
          ember_heap_type_scale (ember_heap_snapshot_type (heap->snapshot, type), figures->count);
    }
  ember_id_map_clear (&tracer.positions);
  return self;
}

static guint64
key_of (const EmberRetention *self, guint position)
{
  return ember_heap_trie_step (&self->trie, ember_retention_path (self, position)->last_step)->key;
}

/* Objects have no identity from one snapshot to the next, but a chain of types has. */
static void
match_baseline (EmberRetention *self, const EmberHeapSide *base)
{
  const char *name = ember_heap_snapshot_type (self->side.snapshot, self->type)->symbol.name;
  guint32 type = ember_heap_snapshot_find_type (base->snapshot, name);
  g_autoptr (EmberRetention) earlier = type != 0 ? trace_all (base, type, EMBER_NO_NODE, FALSE) : NULL;
  g_auto (EmberIdMap) positions = { 0 };

  self->has_baseline = TRUE;
  for (guint i = 0; earlier != NULL && i < earlier->paths->len; i++)
    *ember_id_map_slot (&positions, key_of (earlier, i)) = i + 1;
  for (guint i = 0; earlier != NULL && i < self->n_main_paths; i++)
    {
      guint32 position = ember_id_map_lookup (&positions, key_of (self, i));

      if (position != 0)
        g_array_index (self->paths, EmberHeapPath, i).base =
            ember_retention_path (earlier, position - 1)->now;
    }
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  const EmberHeapPath *first = a;
  const EmberHeapPath *second = b;
  gint64 difference = ember_heap_path_get_growth (second) - ember_heap_path_get_growth (first);

  if (first->is_alternative != second->is_alternative)
    return first->is_alternative - second->is_alternative;
  if (difference == 0)
    difference = ember_heap_figures_weigh (second->now) - ember_heap_figures_weigh (first->now);
  return (difference > 0) - (difference < 0);
}

EmberRetention *
ember_retention_new (const EmberHeapSide *side, const EmberHeapSide *base, guint32 type, guint32 node)
{
  EmberRetention *self = trace_all (side, type, node, TRUE);

  if (base->heap != NULL && node == EMBER_NO_NODE)
    match_baseline (self, base);
  g_array_sort (self->paths, compare_paths);
  return self;
}

guint32
ember_heap_snapshot_require_type (const EmberHeapSnapshot *snapshot, const char *name, GError **error)
{
  guint32 type = ember_heap_snapshot_find_type (snapshot, name);
  g_autoptr (GString) similar = g_string_new (NULL);

  for (guint32 id = 1, n_found = 0; type == 0 && id < snapshot->types->len && n_found < N_SUGGESTIONS; id++)
    {
      const EmberHeapType *other = ember_heap_snapshot_type (snapshot, id);

      if (other->count > 0 && strcasestr (other->symbol.name, name) != NULL)
        g_string_append_printf (similar, "%s%s", n_found++ > 0 ? ", " : "", other->symbol.name);
    }
  if (type == 0 && similar->len > 0)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("The snapshot has no type “%s”. Similar ones: %s"),
                 name, similar->str);
  else if (type == 0)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("The snapshot has no type “%s”"), name);
  return type;
}

EmberRetention *
ember_retention_new_for_trace (EmberTrace *trace,
                               EmberTrace *baseline,
                               const char *type_name,
                               GCancellable *cancellable,
                               GError **error)
{
  g_auto (EmberHeapSide) side = ember_heap_side_new (trace, -1);
  g_auto (EmberHeapSide) base = baseline != NULL
                                    ? ember_heap_side_new (baseline, -1)
                                    : ember_heap_side_new (trace->index->heaps->len > 1 ? trace : NULL, 0);
  g_autoptr (EmberHeapTable) table = NULL;
  const EmberHeapRow *suspect;
  guint32 type;

  if (side.snapshot == NULL || side.snapshot->n_objects == 0)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, ember_heap_get_absence ());
      return NULL;
    }
  if (!ember_heap_side_analyse (&side, cancellable, error) ||
      !ember_heap_side_analyse (&base, cancellable, error))
    return NULL;
  table = ember_heap_table_new (&side, &base, &(EmberHeapTableOptions){ 0 });
  suspect = type_name == NULL ? ember_heap_table_find_suspect (table) : NULL;
  type = suspect != NULL
             ? suspect->type
             : ember_heap_snapshot_require_type (side.snapshot, type_name != NULL ? type_name : "", error);
  return type != 0 ? ember_retention_new (&side, &base, type, EMBER_NO_NODE) : NULL;
}

EmberRetention *
ember_retention_ref (EmberRetention *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
retention_clear (gpointer data)
{
  EmberRetention *self = data;

  g_array_unref (self->paths);
  ember_heap_trie_clear (&self->trie);
  ember_heap_side_clear (&self->side);
}

void
ember_retention_unref (EmberRetention *self)
{
  g_atomic_rc_box_release_full (self, retention_clear);
}

GPtrArray *
ember_retention_list_steps (const EmberRetention *self, const EmberHeapPath *path)
{
  GPtrArray *steps = g_ptr_array_new ();

  for (guint32 id = path->last_step; id != 0; id = ember_heap_trie_step (&self->trie, id)->parent)
    g_ptr_array_insert (steps, 0, ember_heap_trie_step (&self->trie, id));
  return steps;
}

guint
ember_retention_count_internals (const EmberRetention *self, const GPtrArray *steps, guint position)
{
  const EmberHeapType *type = ember_retention_type_of (self, steps->pdata[position]);
  gboolean is_delegate =
      type->role == EMBER_HEAP_ROLE_DELEGATE || type->role == EMBER_HEAP_ROLE_EVENT_HANDLER;
  guint end = position + 1;

  /* A delegate with several subscribers has an array of one delegate for each. */
  if (is_delegate && position + 3 < steps->len &&
      ember_retention_type_of (self, steps->pdata[position + 2]) == type &&
      ember_retention_type_of (self, steps->pdata[position + 1])->role == EMBER_HEAP_ROLE_ARRAY)
    return 2;
  for (; type->role == EMBER_HEAP_ROLE_COLLECTION && end + 1 < steps->len; end++)
    {
      EmberHeapRole role = ember_retention_type_of (self, steps->pdata[end])->role;

      if (role != EMBER_HEAP_ROLE_ARRAY && role != EMBER_HEAP_ROLE_INTERNAL)
        break;
    }
  return end - position - 1;
}
