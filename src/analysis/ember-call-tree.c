#include "ember-call-tree.h"
#include "ember-large.h"

/* A million stacks do not fit the processor's cache, so what is needed next is asked for ahead. */
#define LOOK_AHEAD 32
#define STACKS_PER_FORK 5

typedef struct _EmberDraftNode
{
  guint32 parent;
  guint32 symbol;
  guint32 first_child; /* most nodes have only one, which then needs no look-up */
} Node;

/* Where a stack has got to in the tree. */
typedef struct
{
  guint32 node;
  guint32 pending_marker; /* a cut marker, which appears only once an own frame needs it as parent */
  guint32 unresolved_module : 31;
  guint32 is_in_foreign_code : 1;
} Place;

/* All that building needs of a function, small enough to stay in the processor's cache. */
typedef struct
{
  guint32 symbol;
  guint32 starts;                 /* a bit for each `from:` term that it meets */
  guint32 unresolved_module : 24; /* a number for its module, if it has no name */
  guint32 role : 6;
  guint32 is_foreign : 1;
  guint32 is_folded : 1;
} Callee;

typedef struct
{
  EmberShape shape;
  EmberTreeDraft draft;
} Builder;

static Node *
get_nodes (EmberTreeDraft *self)
{
  if (self->n_nodes < self->capacity)
    return self->nodes;
  self->capacity = MAX (self->capacity * 2, 2);
  self->nodes = g_renew (Node, self->nodes, self->capacity);
  if (self->n_nodes == 0)
    self->nodes[self->n_nodes++] = (Node){ 0 };
  return self->nodes;
}

guint32
ember_tree_draft_intern (EmberTreeDraft *self, guint32 parent, guint32 symbol)
{
  Node *nodes = get_nodes (self);
  guint32 *slot = &nodes[parent].first_child;

  if (*slot != 0 && nodes[*slot].symbol != symbol)
    slot = ember_id_map_slot (&self->node_ids, ember_id_pair (parent, symbol));
  if (*slot != 0)
    return *slot;
  nodes[self->n_nodes] = (Node){ parent, symbol };
  *slot = self->n_nodes++;
  return *slot;
}

/* Parents come before their children, so sizes add up backwards and positions hand down forwards.
 * Returns: (transfer full): the new number of each of @nodes. */
static guint32 *
number_in_preorder (EmberCallTree *self, const Node *nodes)
{
  /* For each node, first how many are beneath it, and then the number for its next child. */
  g_autofree guint32 *counts = ember_large_new0 (guint32, self->n_nodes);
  guint32 *numbers = ember_large_new (guint32, self->n_nodes);
  guint32 last = self->n_nodes - 1;

  for (guint32 i = last; i > 0; i--)
    {
      __builtin_prefetch (&counts[nodes[i - MIN (i, LOOK_AHEAD)].parent], 1);
      counts[nodes[i].parent] += counts[i] + 1;
    }

  numbers[0] = self->parent[0] = self->symbol[0] = 0;
  self->end[0] = self->n_nodes;
  counts[0] = 1;
  for (guint32 i = 1; i <= last; i++)
    {
      guint32 parent = nodes[i].parent;
      guint32 far = nodes[MIN (i + LOOK_AHEAD, last)].parent;
      guint32 near = MIN (counts[nodes[MIN (i + LOOK_AHEAD / 2, last)].parent], last);
      guint32 number = counts[parent];

      __builtin_prefetch (&counts[far], 1);
      __builtin_prefetch (&numbers[far]);
      __builtin_prefetch (&self->parent[near], 1);
      __builtin_prefetch (&self->symbol[near], 1);
      __builtin_prefetch (&self->end[near], 1);
      numbers[i] = number;
      self->parent[number] = numbers[parent];
      self->symbol[number] = nodes[i].symbol;
      self->end[number] = counts[parent] = number + counts[i] + 1;
      counts[i] = number + 1;
    }
  return numbers;
}

EmberCallTree *
ember_tree_draft_finish (EmberTreeDraft *self, EmberSymbolTable *symbols, guint32 **numbers)
{
  EmberCallTree *tree = g_atomic_rc_box_new0 (EmberCallTree);
  const Node *nodes = get_nodes (self);

  ember_id_map_clear (&self->node_ids);
  tree->symbols = ember_symbol_table_ref (symbols);
  tree->n_nodes = self->n_nodes;
  tree->parent = ember_large_new (guint32, tree->n_nodes);
  tree->symbol = ember_large_new (guint32, tree->n_nodes);
  tree->end = ember_large_new (guint32, tree->n_nodes);
  *numbers = number_in_preorder (tree, nodes);
  g_clear_pointer (&self->nodes, g_free);
  return tree;
}

static guint32
intern_child (Builder *builder, guint32 parent, guint32 symbol)
{
  /* A type or a module that calls itself is one box; only a method can be said to recurse. */
  if ((builder->shape.collapses_recursion || builder->shape.grouping >= EMBER_BY_TYPE) &&
      get_nodes (&builder->draft)[parent].symbol == symbol)
    return parent;
  return ember_tree_draft_intern (&builder->draft, parent, symbol);
}

static Place
enter (Builder *builder, Place caller, Callee callee)
{
  EmberShape shape = builder->shape;

  if (callee.role == EMBER_ROLE_CUT_MARKER)
    {
      if (shape.is_raw)
        return caller;
      return shape.frames == EMBER_FRAMES_MINE ? (Place){ .pending_marker = callee.symbol }
                                               : (Place){ intern_child (builder, 0, callee.symbol) };
    }
  if (callee.role == EMBER_ROLE_INFERRED && shape.is_raw)
    return caller;
  if (callee.role == EMBER_ROLE_SAFE_POINT && !shape.is_raw && caller.node != 0)
    return caller;
  /* A run of bare offsets in one foreign module says no more than the one by which it was entered. */
  if (callee.unresolved_module != 0 && callee.unresolved_module == caller.unresolved_module && !shape.is_raw)
    return caller;
  if (callee.is_foreign && (shape.frames == EMBER_FRAMES_MINE ||
                            (shape.frames == EMBER_FRAMES_FOLDED && caller.is_in_foreign_code)))
    return caller;

  if (caller.pending_marker != 0)
    caller.node = intern_child (builder, 0, caller.pending_marker);
  return (Place){ intern_child (builder, caller.node, callee.symbol), 0, callee.unresolved_module,
                  callee.is_foreign };
}

/* Returns: (transfer full): a Callee for each function. */
static Callee *
describe_callees (const EmberIndex *index, const EmberSymbolTable *symbols, EmberFilter *filter)
{
  g_autoptr (GHashTable) modules = g_hash_table_new (g_str_hash, g_str_equal);
  Callee *callees = g_new (Callee, index->functions->len);

  for (guint32 id = 0; id < index->functions->len; id++)
    {
      const EmberFunction *function = ember_index_function (index, id);
      gboolean is_unresolved = function->role == EMBER_ROLE_UNRESOLVED && function->owner != EMBER_OWNER_MINE;

      if (is_unresolved && !g_hash_table_contains (modules, function->module))
        g_hash_table_insert (modules, (char *) function->module,
                             GUINT_TO_POINTER (g_hash_table_size (modules) + 1));
      callees[id] =
          (Callee){ symbols->symbol_of_function[id],
                    ember_filter_match (filter, EMBER_TERM_FROM, id),
                    is_unresolved ? GPOINTER_TO_UINT (g_hash_table_lookup (modules, function->module)) : 0,
                    function->role,
                    function->owner != EMBER_OWNER_MINE,
                    ember_filter_match (filter, EMBER_TERM_FOLD, id) != 0 };
    }
  return callees;
}

static inline void
look_ahead (const Builder *builder,
            const EmberIndex *index,
            const Place *places,
            const Callee *callees,
            guint32 id)
{
  const EmberStackNode *far = ember_index_stack (index, MIN (id + LOOK_AHEAD, index->stacks->len - 1));
  const EmberStackNode *near = ember_index_stack (index, MIN (id + LOOK_AHEAD / 2, index->stacks->len - 1));

  __builtin_prefetch (&places[far->parent]);
  __builtin_prefetch (&callees[far->function]);
  if (near->parent >= id)
    return;
  __builtin_prefetch (&builder->draft.nodes[places[near->parent].node]);
  ember_id_map_prefetch (&builder->draft.node_ids,
                         ember_id_pair (places[near->parent].node, callees[near->function].symbol));
}

/* A stack begins at the frame by which it has met every `from:` term. Returns: (transfer full) */
static Place *
place_stacks (Builder *builder, const EmberIndex *index, const EmberSymbolTable *symbols, EmberFilter *filter)
{
  guint32 starts = filter != NULL ? filter->terms_that[EMBER_TERM_FROM] : 0;
  g_autofree guint32 *met = starts != 0 ? ember_large_new0 (guint32, index->stacks->len) : NULL;
  g_autofree Callee *callees = describe_callees (index, symbols, filter);
  Place *places = ember_large_new (Place, index->stacks->len);

  places[0] = (Place){ 0 };
  for (guint32 id = 1; id < index->stacks->len; id++)
    {
      const EmberStackNode *stack = ember_index_stack (index, id);
      Callee callee = callees[stack->function];

      look_ahead (builder, index, places, callees, id);
      if (met != NULL)
        met[id] = met[stack->parent] | callee.starts;
      places[id] = places[stack->parent];
      if ((met == NULL || met[id] == starts) && !callee.is_folded)
        places[id] = enter (builder, places[id], callee);
    }
  return places;
}

static EmberTreeDraft
draft_new (guint32 n_stacks)
{
  EmberTreeDraft draft = { ember_large_new (Node, n_stacks + 1), 1, n_stacks + 1 };

  draft.nodes[0] = (Node){ 0 };
  ember_id_map_reserve (&draft.node_ids, n_stacks / STACKS_PER_FORK);
  return draft;
}

EmberCallTree *
ember_call_tree_new (const EmberIndex *index,
                     EmberSymbolTable *symbols,
                     EmberShape shape,
                     EmberFilter *filter)
{
  Builder builder = { shape, draft_new (index->stacks->len) };
  g_autofree Place *places = place_stacks (&builder, index, symbols, filter);
  g_autofree guint32 *numbers = NULL;
  EmberCallTree *self = ember_tree_draft_finish (&builder.draft, symbols, &numbers);

  self->node_of_stack = ember_large_new (guint32, index->stacks->len);
  for (guint32 id = 0; id < index->stacks->len; id++)
    self->node_of_stack[id] = numbers[places[id].node];
  return self;
}

EmberCallTree *
ember_call_tree_ref (EmberCallTree *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
tree_clear (gpointer data)
{
  EmberCallTree *self = data;

  ember_symbol_table_unref (self->symbols);
  g_free (self->parent);
  g_free (self->symbol);
  g_free (self->end);
  g_free (self->node_of_stack);
}

void
ember_call_tree_unref (EmberCallTree *self)
{
  g_atomic_rc_box_release_full (self, tree_clear);
}

GArray *
ember_call_tree_dup_path (const EmberCallTree *self, guint32 node)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (; node != 0; node = self->parent[node])
    g_array_prepend_val (path, self->symbol[node]);
  return path;
}
