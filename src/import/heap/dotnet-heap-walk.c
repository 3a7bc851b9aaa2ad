#include "dotnet-heap-walk.h"

#include "dotnet-heap-types.h"
#include "ember-id-map.h"

#define GOLDEN_RATIO G_GUINT64_CONSTANT (0x9e3779b97f4a7c15)
/* Of objects, references and roots, each. Together they stay within EMBER_HEAP_LIMIT. */
#define RECORD_LIMIT (EMBER_HEAP_LIMIT / 4)

enum
{
  KIND_STACK,
  KIND_FINALIZER,
  KIND_HANDLE
};

enum
{
  FLAG_PINNING = 1,
  FLAG_WEAK = 2,
  FLAG_REFERENCE_COUNTED = 8
};

typedef struct
{
  guint64 address;
  const char *group;
  const char *heading; /* beneath the group; nullable */
  guint64 id;          /* see DotnetHeapNamer; 0 for none */
  const char *field;
} Root;

typedef struct
{
  guint64 key;
  guint64 value;
} Dependent;

/* An edge that is not one of the runtime's references. */
typedef struct
{
  guint32 source;
  guint32 target;
} Link;

struct _DotnetHeapWalk
{
  guint pointer_size;
  guint32 next_index[DOTNET_N_BATCH_KINDS];
  gboolean has_lost;
  /* Objects own their references by position, so a gap in either list spoils the pairing from there on. */
  guint n_paired_nodes;
  guint n_paired_edges;

  GArray *addresses;
  GArray *sizes;
  GArray *types; /* positions in type_ids, then the draft's types */
  GArray *edge_counts;
  GArray *targets; /* addresses */
  GArray *type_ids;
  EmberIdMap type_positions; /* plus 1 */
  GArray *roots;
  GArray *dependents;
  GStringChunk *fields;

  /* Nodes plus 1, hashed by address. An EmberIdMap would take four times the memory. */
  guint32 *slots;
  gsize slot_mask;
  GArray *links;
  EmberIdMap pseudo_nodes; /* by type, plus 1 */
};

DotnetHeapWalk *
dotnet_heap_walk_new (guint pointer_size)
{
  DotnetHeapWalk self = {
    .pointer_size = pointer_size,
    .n_paired_nodes = G_MAXUINT,
    .n_paired_edges = G_MAXUINT,
    .addresses = g_array_new (FALSE, FALSE, sizeof (guint64)),
    .sizes = g_array_new (FALSE, TRUE, sizeof (guint64)),
    .types = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .edge_counts = g_array_new (FALSE, TRUE, sizeof (guint32)),
    .targets = g_array_new (FALSE, FALSE, sizeof (guint64)),
    .type_ids = g_array_new (FALSE, FALSE, sizeof (guint64)),
    .roots = g_array_new (FALSE, FALSE, sizeof (Root)),
    .dependents = g_array_new (FALSE, FALSE, sizeof (Dependent)),
    .fields = g_string_chunk_new (1 << 12),
    .links = g_array_new (FALSE, FALSE, sizeof (Link)),
  };

  return g_memdup2 (&self, sizeof self);
}

void
dotnet_heap_walk_free (DotnetHeapWalk *self)
{
  GArray *arrays[] = { self->addresses, self->sizes, self->types,      self->edge_counts, self->targets,
                       self->type_ids,  self->roots, self->dependents, self->links };

  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_unref (arrays[i]);
  ember_id_map_clear (&self->type_positions);
  ember_id_map_clear (&self->pseudo_nodes);
  g_string_chunk_free (self->fields);
  g_free (self->slots);
  g_free (self);
}

gboolean
dotnet_heap_walk_is_over (const DotnetHeapWalk *self, DotnetBatchKind kind, EmberReader payload)
{
  return ember_reader_u32 (&payload) < self->next_index[kind];
}

gboolean
dotnet_heap_walk_has_objects (const DotnetHeapWalk *self)
{
  return self->addresses->len > 0;
}

static void
read_root (DotnetHeapWalk *self, EmberReader *payload)
{
  Root root = { ember_reader_unsigned (payload, self->pointer_size), "[other roots]" };
  guint8 kind = ember_reader_u8 (payload);
  guint32 flags = ember_reader_u32 (payload);
  guint64 method = ember_reader_unsigned (payload, self->pointer_size);

  if (kind == KIND_STACK)
    root = (Root){ root.address, "[local vars]", NULL, method };
  else if (flags & FLAG_REFERENCE_COUNTED)
    root.heading = "[COM/WinRT Objects]";
  else if (kind == KIND_HANDLE)
    root.heading = flags & FLAG_PINNING ? "[pinning Handles]" : "[strong Handles]";
  else
    root.heading = kind == KIND_FINALIZER ? "[finalizer Handles]" : "[other Handles]";
  if (!(flags & FLAG_WEAK))
    g_array_append_val (self->roots, root);
}

static void
read_dependent (DotnetHeapWalk *self, EmberReader *payload)
{
  Dependent dependent = { ember_reader_unsigned (payload, self->pointer_size) };

  dependent.value = ember_reader_unsigned (payload, self->pointer_size);
  ember_reader_take (payload, self->pointer_size);
  if (dependent.key != 0)
    g_array_append_val (self->dependents, dependent);
}

static void
read_node (DotnetHeapWalk *self, EmberReader *payload)
{
  guint64 address = ember_reader_unsigned (payload, self->pointer_size);
  guint64 size = ember_reader_u64 (payload);
  guint64 type_id = ember_reader_u64 (payload);
  guint64 n_edges = ember_reader_u64 (payload);
  guint32 *position = ember_id_map_slot (&self->type_positions, type_id);

  if (*position == 0)
    *position = g_array_append_val (self->type_ids, type_id)->len;
  g_array_append_val (self->addresses, address);
  g_array_append_val (self->sizes, size);
  g_array_append_vals (self->types, &(guint32){ *position - 1 }, 1);
  g_array_append_vals (self->edge_counts, &(guint32){ MIN (n_edges, RECORD_LIMIT) }, 1);
}

static void
read_edge (DotnetHeapWalk *self, EmberReader *payload)
{
  guint64 target = ember_reader_unsigned (payload, self->pointer_size);

  ember_reader_u32 (payload); /* a field id, which the runtime leaves at 0 */
  g_array_append_val (self->targets, target);
}

static void
note_gap (DotnetHeapWalk *self, DotnetBatchKind kind)
{
  self->has_lost = TRUE;
  if (kind == DOTNET_BATCH_NODES)
    self->n_paired_nodes = MIN (self->n_paired_nodes, self->addresses->len);
  if (kind == DOTNET_BATCH_EDGES)
    self->n_paired_edges = MIN (self->n_paired_edges, self->targets->len);
}

void
dotnet_heap_walk_add_batch (DotnetHeapWalk *self, DotnetBatchKind kind, EmberReader payload)
{
  const struct
  {
    void (*read) (DotnetHeapWalk *self, EmberReader *payload);
    gsize size;
    const GArray *records;
  } kinds[DOTNET_N_BATCH_KINDS] = {
    { read_root, 2 * self->pointer_size + 5, self->roots },
    { read_dependent, 3 * (gsize) self->pointer_size, self->dependents },
    { read_node, self->pointer_size + 24, self->addresses },
    { read_edge, self->pointer_size + 4, self->targets },
  };
  guint32 index = ember_reader_u32 (&payload);
  guint32 count = ember_reader_u32 (&payload);
  gboolean is_sound;

  ember_reader_u16 (&payload);
  is_sound = count <= payload.remaining / kinds[kind].size && kinds[kind].records->len + count < RECORD_LIMIT;
  if (index != self->next_index[kind] || !is_sound)
    note_gap (self, kind);
  self->next_index[kind] = index + 1;
  for (; is_sound && count > 0; count--)
    kinds[kind].read (self, &payload);
}

void
dotnet_heap_walk_add_statics (DotnetHeapWalk *self, EmberReader payload)
{
  guint32 count = ember_reader_u32 (&payload);

  ember_reader_take (&payload, 10); /* the application domain and the runtime instance */
  for (; count > 0 && !payload.failed && self->roots->len < RECORD_LIMIT; count--)
    {
      Root root = { .group = "[static vars]" };
      g_autofree char *field = NULL;

      ember_reader_u64 (&payload); /* the address of the variable */
      root.address = ember_reader_u64 (&payload);
      root.id = ember_reader_u64 (&payload);
      ember_reader_u32 (&payload); /* flags */
      field = ember_reader_utf16 (&payload);
      root.field = g_string_chunk_insert_const (self->fields, field);
      if (!payload.failed)
        g_array_append_val (self->roots, root);
    }
  self->has_lost |= payload.failed;
}

static guint32 *
find_slot (const DotnetHeapWalk *self, guint64 address)
{
  gsize i = (gsize) ((address * GOLDEN_RATIO) >> 32) & self->slot_mask;

  while (self->slots[i] != 0 && g_array_index (self->addresses, guint64, self->slots[i] - 1) != address)
    i = (i + 1) & self->slot_mask;
  return &self->slots[i];
}

/* Returns: the object at @address, or EMBER_NO_NODE. */
static guint32
find_node (const DotnetHeapWalk *self, guint64 address)
{
  return *find_slot (self, address) - 1;
}

static void
hash_addresses (DotnetHeapWalk *self)
{
  self->slot_mask = ((gsize) 1 << g_bit_storage (self->addresses->len + self->addresses->len / 2)) - 1;
  self->slots = g_new0 (guint32, self->slot_mask + 1);
  for (guint32 node = 0; node < self->addresses->len; node++)
    *find_slot (self, g_array_index (self->addresses, guint64, node)) = node + 1;
}

static void
add_link (DotnetHeapWalk *self, guint32 source, guint32 target)
{
  g_array_append_vals (self->links, &(Link){ source, target }, 1);
}

static guint32
intern_pseudo_node (DotnetHeapWalk *self, guint32 parent, guint32 type)
{
  guint32 *node = ember_id_map_slot (&self->pseudo_nodes, type);

  if (*node == 0)
    {
      *node = g_array_append_val (self->types, type)->len;
      if (parent != EMBER_NO_NODE)
        add_link (self, parent, *node - 1);
    }
  return *node - 1;
}

/* Roots are named and nested as dotnet-gcdump has them. Returns: the root of them all. */
static guint32
link_roots (DotnetHeapWalk *self, EmberHeapDraft *draft, EmberIndexWriter *writer, DotnetHeapNamer namer)
{
  guint32 top =
      intern_pseudo_node (self, EMBER_NO_NODE, dotnet_heap_intern_root (draft, writer, "[.NET Roots]"));

  for (guint i = 0; i < self->roots->len; i++)
    {
      const Root *root = &g_array_index (self->roots, Root, i);
      guint32 object = find_node (self, root->address);
      guint32 holder;

      if (object == EMBER_NO_NODE)
        continue;
      holder = intern_pseudo_node (self, top, dotnet_heap_intern_root (draft, writer, root->group));
      if (root->heading != NULL)
        holder = intern_pseudo_node (self, holder, dotnet_heap_intern_root (draft, writer, root->heading));
      else if (root->id != 0 || root->field != NULL)
        holder =
            intern_pseudo_node (self, holder, namer.intern_variable (namer.user_data, root->id, root->field));
      add_link (self, holder, object);
    }

  for (guint i = 0; i < self->dependents->len; i++)
    {
      guint32 key = find_node (self, g_array_index (self->dependents, Dependent, i).key);
      guint32 value = find_node (self, g_array_index (self->dependents, Dependent, i).value);

      if (value != EMBER_NO_NODE && key == EMBER_NO_NODE)
        key = intern_pseudo_node (self, top, dotnet_heap_intern_root (draft, writer, "[Dependent Handles]"));
      if (value != EMBER_NO_NODE)
        add_link (self, key, value);
    }
  return top;
}

static int
compare_sources (gconstpointer a, gconstpointer b)
{
  return (int) ((const Link *) a)->source - (int) ((const Link *) b)->source;
}

/* A buffer that overflows drops the tail without a gap in the numbering, so the only sign is that
 * the references do not add up, or lead nowhere. */
static void
resolve_edges (DotnetHeapWalk *self, EmberHeapGraph *graph, guint32 n_objects)
{
  guint n_usable = MIN (self->targets->len, self->n_paired_edges);
  guint64 position = 0;
  guint32 n_edges = 0;
  guint next_link = 0;

  g_array_sort (self->links, compare_sources);
  for (guint32 node = 0; node < graph->n_nodes; node++)
    {
      guint64 end = position + (node < MIN (n_objects, self->n_paired_nodes)
                                    ? g_array_index (self->edge_counts, guint32, node)
                                    : 0);

      for (; position < MIN (end, n_usable); position++)
        {
          graph->target[n_edges] = find_node (self, g_array_index (self->targets, guint64, position));
          self->has_lost |= graph->target[n_edges] == EMBER_NO_NODE;
          n_edges += graph->target[n_edges] != EMBER_NO_NODE;
        }
      position = end;
      for (; next_link < self->links->len && g_array_index (self->links, Link, next_link).source == node;
           next_link++)
        {
          if (node < n_objects)
            graph->edge_name[n_edges] = EMBER_DEPENDENT_EDGE;
          graph->target[n_edges++] = g_array_index (self->links, Link, next_link).target;
        }
      graph->first_edge[node + 1] = n_edges;
    }
  self->has_lost |= position != self->targets->len;
}

void
dotnet_heap_walk_store (DotnetHeapWalk *self,
                        EmberHeapDraft *draft,
                        EmberIndexWriter *writer,
                        DotnetHeapNamer namer)
{
  g_autofree guint32 *type_at_position = g_new0 (guint32, self->type_ids->len);
  g_auto (EmberHeapGraph) graph = { 0 };
  guint32 n_objects = self->addresses->len;

  for (guint i = 0; i < self->type_ids->len; i++)
    type_at_position[i] = namer.intern_type (namer.user_data, g_array_index (self->type_ids, guint64, i));
  for (guint32 node = 0; node < n_objects; node++)
    g_array_index (self->types, guint32, node) = type_at_position[g_array_index (self->types, guint32, node)];

  hash_addresses (self);
  graph.root = link_roots (self, draft, writer, namer);
  graph.n_nodes = self->types->len;
  graph.first_edge = g_new0 (guint32, graph.n_nodes + 1);
  graph.target = g_new0 (guint32, self->targets->len + self->links->len + 1);
  graph.edge_name = g_new0 (guint32, self->targets->len + self->links->len + 1);
  resolve_edges (self, &graph, n_objects);
  if (self->dependents->len == 0)
    g_clear_pointer (&graph.edge_name, g_free);

  while (self->addresses->len < graph.n_nodes)
    g_array_append_vals (self->addresses, &(guint64){ 0 }, 1);
  graph.address = g_array_steal (self->addresses, NULL);
  graph.size = g_array_steal (g_array_set_size (self->sizes, graph.n_nodes), NULL);
  graph.type = g_array_steal (self->types, NULL);
  if (self->has_lost || self->roots->len == 0)
    draft->snapshot.flaws |= EMBER_HEAP_INCOMPLETE;
  ember_heap_draft_store_graph (draft, &graph);
}
