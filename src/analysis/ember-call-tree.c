#include "ember-call-tree.h"

#include "ember-id-map.h"

typedef struct
{
  guint32 parent;
  guint32 symbol;
} Node;

/* Where a stack has got to in the tree. */
typedef struct
{
  guint32 node;
  guint32 pending_marker; /* a cut marker, which appears only once an own frame needs it as parent */
  gboolean is_in_foreign_code;
} Place;

typedef struct
{
  EmberShape shape;
  GArray *nodes;
  EmberIdMap node_ids;
} Builder;

static guint32
intern_child (Builder *builder, guint32 parent, guint32 symbol)
{
  guint32 *id;

  /* A type or a module that calls itself is one box; only a method can be said to recurse. */
  if (builder->shape.grouping >= EMBER_BY_TYPE &&
      g_array_index (builder->nodes, Node, parent).symbol == symbol)
    return parent;

  id = ember_id_map_slot (&builder->node_ids, ember_id_pair (parent, symbol));
  if (*id == 0)
    *id = g_array_append_vals (builder->nodes, &(Node){ parent, symbol }, 1)->len - 1;
  return *id;
}

static Place
enter (Builder *builder, Place caller, const EmberFunction *function, guint32 symbol)
{
  EmberShape shape = builder->shape;
  gboolean is_foreign = function->owner != EMBER_OWNER_MINE;

  if (function->role == EMBER_ROLE_CUT_MARKER)
    {
      if (shape.is_raw)
        return caller;
      return shape.frames == EMBER_FRAMES_MINE ? (Place){ .pending_marker = symbol }
                                               : (Place){ intern_child (builder, 0, symbol) };
    }
  if (function->role == EMBER_ROLE_SAFE_POINT && !shape.is_raw && caller.node != 0)
    return caller;
  if (is_foreign && (shape.frames == EMBER_FRAMES_MINE ||
                     (shape.frames == EMBER_FRAMES_FOLDED && caller.is_in_foreign_code)))
    return caller;

  if (caller.pending_marker != 0)
    caller.node = intern_child (builder, 0, caller.pending_marker);
  return (Place){ intern_child (builder, caller.node, symbol), 0, is_foreign };
}

/* Parents come before their children, so sizes add up backwards and positions hand down forwards.
 * Returns: (transfer full): the new number of each of @nodes. */
static guint32 *
number_in_preorder (EmberCallTree *self, const Node *nodes)
{
  g_autofree guint32 *n_beneath = g_new0 (guint32, self->n_nodes);
  g_autofree guint32 *n_placed = g_new0 (guint32, self->n_nodes);
  guint32 *numbers = g_new0 (guint32, self->n_nodes);

  for (guint32 i = self->n_nodes - 1; i > 0; i--)
    n_beneath[nodes[i].parent] += n_beneath[i] + 1;

  self->end[0] = self->n_nodes;
  for (guint32 i = 1; i < self->n_nodes; i++)
    {
      guint32 parent = nodes[i].parent;
      guint32 number = numbers[parent] + 1 + n_placed[parent];

      numbers[i] = number;
      n_placed[parent] += n_beneath[i] + 1;
      self->parent[number] = numbers[parent];
      self->symbol[number] = nodes[i].symbol;
      self->end[number] = number + n_beneath[i] + 1;
    }
  return numbers;
}

EmberCallTree *
ember_call_tree_new (const EmberIndex *index, const EmberSymbolTable *symbols, EmberShape shape)
{
  EmberCallTree *self = g_new0 (EmberCallTree, 1);
  g_autoptr (GArray) nodes = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Node)), 1);
  g_autofree Place *places = g_new0 (Place, index->stacks->len);
  g_autofree guint32 *numbers = NULL;
  Builder builder = { shape, nodes };

  for (guint32 id = 1; id < index->stacks->len; id++)
    {
      const EmberStackNode *stack = ember_index_stack (index, id);

      places[id] = enter (&builder, places[stack->parent], ember_index_function (index, stack->function),
                          symbols->symbol_of_function[stack->function]);
    }
  ember_id_map_clear (&builder.node_ids);

  self->symbols = symbols;
  self->n_nodes = nodes->len;
  self->parent = g_new0 (guint32, nodes->len);
  self->symbol = g_new0 (guint32, nodes->len);
  self->end = g_new0 (guint32, nodes->len);
  self->node_of_stack = g_new (guint32, index->stacks->len);
  numbers = number_in_preorder (self, (const Node *) nodes->data);
  for (guint32 id = 0; id < index->stacks->len; id++)
    self->node_of_stack[id] = numbers[places[id].node];
  return self;
}

void
ember_call_tree_free (EmberCallTree *self)
{
  g_free (self->parent);
  g_free (self->symbol);
  g_free (self->end);
  g_free (self->node_of_stack);
  g_free (self);
}

GArray *
ember_call_tree_dup_path (const EmberCallTree *self, guint32 node)
{
  GArray *path = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (; node != 0; node = self->parent[node])
    g_array_prepend_val (path, self->symbol[node]);
  return path;
}
