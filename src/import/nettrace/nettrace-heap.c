/* Walks of the heap. Each becomes a snapshot when its collection ends. Its types are described at the
 * end of the trace, where the rundown names their modules and the methods whose locals are roots. */

#include "nettrace-heap.h"

#include "dotnet/dotnet-ownership.h"
#include "ember-dotnet-name.h"
#include "ember-id-map.h"
#include "heap/dotnet-heap-types.h"
#include "heap/dotnet-heap-walk.h"

enum
{
  GC_STOP = 2,
  BULK_TYPE = 15,
  BULK_ROOTS = 16,
  BULK_DEPENDENTS = 17,
  BULK_NODES = 18,
  BULK_EDGES = 19,
  BULK_STATICS = 38,
  MODULE_LOAD = 152,
  RUNDOWN_METHOD = 144,
  RUNDOWN_MODULE = 154
};

/* A type of a draft that waits for the name of its module, or a root for that of its method. */
typedef struct
{
  EmberHeapDraft *draft;
  guint32 type;
  guint64 id;
} Pending;

/* Texts by the runtime's ids. */
typedef struct
{
  EmberIdMap positions; /* plus 1 */
  GArray *entries;
} Names;

typedef struct
{
  const char *text;
  guint64 module;
} Name;

typedef struct
{
  NettraceContext *context;
  GStringChunk *texts;
  /* The runtime names a type only once while a session lasts, so these outlive each walk. */
  Names types;
  Names modules;
  Names methods;
  GPtrArray *drafts;
  GArray *pending;

  DotnetHeapWalk *walk; /* the one in progress; nullable */
  NettraceEvent first;  /* its first event, without the pointers */
  gboolean has_lost;
} Walks;

static void
set_name (Walks *self, Names *names, guint64 id, const char *text, guint64 module)
{
  Name name = { g_string_chunk_insert_const (self->texts, text), module };

  *ember_id_map_slot (&names->positions, id) = g_array_append_val (names->entries, name)->len;
}

static Name
get_name (const Names *names, guint64 id)
{
  guint32 position = ember_id_map_lookup (&names->positions, id);

  return position > 0 ? g_array_index (names->entries, Name, position - 1) : (Name){ "" };
}

static char *
dup_type_name (const Walks *self, guint64 id)
{
  const char *name = get_name (&self->types, id).text;

  return name[0] != '\0' ? dotnet_heap_respell (name)
                         : g_strdup_printf ("UNKNOWN 0x%" G_GINT64_MODIFIER "x", id);
}

static EmberHeapDraft *
latest_draft (const Walks *self)
{
  return g_ptr_array_index (self->drafts, self->drafts->len - 1);
}

static guint32
intern_type (gpointer user_data, guint64 id)
{
  Walks *self = user_data;
  EmberHeapDraft *draft = latest_draft (self);
  Name known = get_name (&self->types, id);
  g_autofree char *name = dup_type_name (self, id);
  Pending pending = { draft, ember_heap_draft_intern_type (draft, name, EMBER_ROOT_NONE), known.module };

  ember_heap_draft_edit_type (draft, pending.type)->symbol.signature = known.text;
  draft->snapshot.n_unnamed_types += known.text[0] == '\0';
  g_array_append_val (self->pending, pending);
  return pending.type;
}

static guint32
intern_variable (gpointer user_data, guint64 id, const char *field)
{
  Walks *self = user_data;
  g_autofree char *type = field != NULL ? dup_type_name (self, id) : NULL;
  g_autofree char *name = field != NULL
                              ? g_strdup_printf ("[static var %s.%s]", type, field)
                              : g_strdup_printf ("[local vars of method 0x%" G_GINT64_MODIFIER "x]", id);
  Pending pending = { latest_draft (self),
                      dotnet_heap_intern_root (latest_draft (self), self->context->writer, name), id };

  if (field == NULL)
    g_array_append_val (self->pending, pending);
  return pending.type;
}

static void
end_walk (Walks *self, gboolean is_whole)
{
  g_autoptr (DotnetHeapWalk) walk = g_steal_pointer (&self->walk);
  EmberHeapDraft *draft;

  if (walk == NULL || !dotnet_heap_walk_has_objects (walk))
    return;
  draft = ember_heap_draft_new (self->context->writer);
  draft->snapshot.time = self->first.time;
  draft->snapshot.flaws = is_whole && !self->has_lost ? 0 : EMBER_HEAP_INCOMPLETE;
  g_ptr_array_add (self->drafts, draft);
  dotnet_heap_walk_store (walk, draft, self->context->writer,
                          (DotnetHeapNamer){ intern_type, intern_variable, self });
}

static void
follow_walk (Walks *self, const NettraceEvent *event)
{
  if (self->walk == NULL)
    {
      self->walk = dotnet_heap_walk_new (self->context->header.pointer_size);
      self->first =
          (NettraceEvent){ .time = event->time, .thread = event->thread, .n_losses = event->n_losses };
      self->has_lost = FALSE;
    }
  self->has_lost |= event->thread == self->first.thread && event->n_losses != self->first.n_losses;
}

static void
on_batch (gpointer state, const NettraceEvent *event)
{
  Walks *self = state;
  DotnetBatchKind kind = event->metadata->id - BULK_ROOTS;

  if (self->walk != NULL && dotnet_heap_walk_is_over (self->walk, kind, nettrace_event_payload (event)))
    end_walk (self, FALSE);
  follow_walk (self, event);
  dotnet_heap_walk_add_batch (self->walk, kind, nettrace_event_payload (event));
}

static void
on_statics (gpointer state, const NettraceEvent *event)
{
  follow_walk (state, event);
  dotnet_heap_walk_add_statics (((Walks *) state)->walk, nettrace_event_payload (event));
}

static void
on_collection_stop (gpointer state, const NettraceEvent *event)
{
  if (((Walks *) state)->walk != NULL)
    follow_walk (state, event);
  end_walk (state, TRUE);
}

static void
on_types (gpointer state, const NettraceEvent *event)
{
  Walks *self = state;
  EmberReader payload = nettrace_event_payload (event);
  guint32 count = ember_reader_u32 (&payload);

  for (ember_reader_u16 (&payload); count > 0 && !payload.failed; count--)
    {
      guint64 id = ember_reader_u64 (&payload);
      guint64 module = ember_reader_u64 (&payload);
      g_autofree char *name = NULL;

      ember_reader_take (&payload, 9); /* token, flags and element type */
      name = ember_reader_utf16 (&payload);
      ember_reader_take (&payload, ember_reader_u32 (&payload) * sizeof (guint64));
      if (!payload.failed && name[0] != '\0')
        set_name (self, &self->types, id, name, module);
    }
}

static void
on_module (gpointer state, const NettraceEvent *event)
{
  Walks *self = state;
  EmberReader payload = nettrace_event_payload (event);
  guint64 id = ember_reader_u64 (&payload);
  g_autofree char *path = NULL;
  g_autofree char *name = NULL;

  ember_reader_take (&payload, 16); /* assembly, flags and a spare field */
  path = ember_reader_utf16 (&payload);
  name = dotnet_module_name (path);
  set_name (self, &self->modules, id, name, 0);
}

static void
on_method (gpointer state, const NettraceEvent *event)
{
  Walks *self = state;
  EmberReader payload = nettrace_event_payload (event);
  guint64 id = ember_reader_u64 (&payload);
  g_auto (EmberDotnetName) parts = { 0 };
  g_autofree char *type = NULL;
  g_autofree char *method = NULL;

  if (self->drafts->len == 0)
    return;
  ember_reader_take (&payload, 28); /* module, address, size, token and flags */
  type = ember_reader_utf16 (&payload);
  method = ember_reader_utf16 (&payload);
  parts = ember_dotnet_name_parse (type, method, "");
  set_name (self, &self->methods, id, parts.label, 0);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, GC_STOP, on_collection_stop },
    { NETTRACE_PROVIDER_RUNTIME, BULK_TYPE, on_types },
    { NETTRACE_PROVIDER_RUNTIME, BULK_ROOTS, on_batch },
    { NETTRACE_PROVIDER_RUNTIME, BULK_DEPENDENTS, on_batch },
    { NETTRACE_PROVIDER_RUNTIME, BULK_NODES, on_batch },
    { NETTRACE_PROVIDER_RUNTIME, BULK_EDGES, on_batch },
    { NETTRACE_PROVIDER_RUNTIME, BULK_STATICS, on_statics },
    { NETTRACE_PROVIDER_RUNTIME, MODULE_LOAD, on_module },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_METHOD, on_method },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_MODULE, on_module },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

static void
describe (Walks *self, const Pending *pending)
{
  EmberIndexWriter *writer = self->context->writer;
  EmberHeapType *type = ember_heap_draft_edit_type (pending->draft, pending->type);
  const char *program = self->context->facts->process_name;
  const char *method = get_name (&self->methods, pending->id).text;

  if (type->root == EMBER_ROOT_NONE)
    dotnet_heap_describe_type (type, writer, get_name (&self->modules, pending->id).text,
                               program != NULL ? program : "");
  else if (method[0] != '\0')
    {
      g_autofree char *name = g_strdup_printf ("[local vars of %s]", method);

      type->symbol.name = ember_index_writer_keep (writer, name);
      type->symbol.label = method;
    }
}

static void
finish (gpointer state)
{
  Walks *self = state;

  end_walk (self, FALSE);
  for (guint i = 0; i < self->pending->len; i++)
    describe (self, &g_array_index (self->pending, Pending, i));
  for (guint i = 0; i < self->drafts->len; i++)
    ember_heap_draft_store_types (g_ptr_array_index (self->drafts, i));
}

static void
init (gpointer state)
{
  Walks *self = state;

  self->texts = g_string_chunk_new (1 << 16);
  self->types.entries = g_array_new (FALSE, FALSE, sizeof (Name));
  self->modules.entries = g_array_new (FALSE, FALSE, sizeof (Name));
  self->methods.entries = g_array_new (FALSE, FALSE, sizeof (Name));
  self->drafts = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_heap_draft_free);
  self->pending = g_array_new (FALSE, FALSE, sizeof (Pending));
}

static void
clear (gpointer state)
{
  Walks *self = state;
  Names *names[] = { &self->types, &self->modules, &self->methods };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      ember_id_map_clear (&names[i]->positions);
      g_array_unref (names[i]->entries);
    }
  g_clear_pointer (&self->walk, dotnet_heap_walk_free);
  g_ptr_array_unref (self->drafts);
  g_array_unref (self->pending);
  g_string_chunk_free (self->texts);
}

const NettraceTracker nettrace_heap_tracker = { sizeof (Walks), init, choose, finish, clear };
