/* Gathers methods and modules from load and rundown events, and at the end gives frames and
 * threads their names. It has to wait, because most names come last in the file. */

#include "dotnet/dotnet-ownership.h"
#include "dotnet/dotnet-roles.h"
#include "ember-dotnet-name.h"
#include "ember-id-map.h"
#include "nettrace-tracker.h"

#define UNKNOWN_NAME "[unknown]"
#define CUT_NAME "[stack cut at 100 frames]"

enum
{
  METHOD_LOAD = 143,
  METHOD_UNLOAD = 144,
  MODULE_LOAD = 152,
  MODULE_UNLOAD = 153
};

enum
{
  RUNDOWN_EARLY_METHOD = 143,
  RUNDOWN_METHOD = 144,
  RUNDOWN_COMPLETE = 146,
  RUNDOWN_EARLY_MODULE = 153,
  RUNDOWN_MODULE = 154
};

/* All tiers of one method share a record. Its strings are interned, so their addresses identify it. */
typedef struct
{
  const char *type;
  const char *name;
  const char *signature;
  guint64 module;
  guint32 id;
  guint32 function;
  guint32 sampled_functions[2]; /* for the kernel's frames: as recorded, and inferred */
} Method;

typedef struct
{
  NettraceContext *context;
  GStringChunk *texts;
  GPtrArray *methods;
  GHashTable *distinct_methods;
  GPtrArray *module_names;
  EmberIdMap module_by_id;
  GArray *first_stacks; /* by thread */
  const char *entry_module;
  gboolean saw_rundown;
  gboolean saw_rundown_end;
} Methods;

static guint
method_hash (gconstpointer data)
{
  const Method *method = data;

  return (g_direct_hash (method->type) * 31 + g_direct_hash (method->name)) * 31 +
         g_direct_hash (method->signature);
}

static gboolean
method_equal (gconstpointer a, gconstpointer b)
{
  const Method *first = a;
  const Method *second = b;

  return first->type == second->type && first->name == second->name &&
         first->signature == second->signature && first->module == second->module;
}

static const char *
read_text (Methods *self, EmberReader *payload)
{
  g_autofree char *text = ember_reader_utf16 (payload);

  return g_string_chunk_insert_const (self->texts, text);
}

static guint64
read_address (const Methods *self, const NettraceEvent *event, EmberReader *payload)
{
  return nettrace_address_in_space (ember_reader_u64 (payload),
                                    nettrace_find_owner (self->context->owners, event->thread).space);
}

static gboolean
read_range (Methods *self, const NettraceEvent *event, EmberCodeRange *range)
{
  EmberReader payload = nettrace_event_payload (event);
  Method method = { .id = self->methods->len };
  Method *known;

  ember_reader_u64 (&payload); /* the runtime's own id, which it reuses */
  method.module = read_address (self, event, &payload);
  range->start = read_address (self, event, &payload);
  range->size = ember_reader_u32 (&payload);
  ember_reader_u64 (&payload); /* token and flags */
  method.type = read_text (self, &payload);
  method.name = read_text (self, &payload);
  method.signature = read_text (self, &payload);
  if (payload.failed)
    return FALSE;

  known = g_hash_table_lookup (self->distinct_methods, &method);
  if (known == NULL)
    {
      known = g_memdup2 (&method, sizeof method);
      g_ptr_array_add (self->methods, known);
      g_hash_table_add (self->distinct_methods, known);
    }
  range->method = known->id;
  return TRUE;
}

static void
on_method_load (gpointer state, const NettraceEvent *event)
{
  Methods *self = state;
  EmberCodeRange range;

  if (read_range (self, event, &range))
    ember_code_map_load (self->context->code, range, event->time);
}

static void
on_method_unload (gpointer state, const NettraceEvent *event)
{
  Methods *self = state;
  EmberCodeRange range;

  if (read_range (self, event, &range))
    ember_code_map_unload (self->context->code, range, event->time);
}

static void
on_rundown_method (gpointer state, const NettraceEvent *event)
{
  Methods *self = state;
  EmberCodeRange range;

  self->saw_rundown = TRUE;
  if (read_range (self, event, &range))
    ember_code_map_note_alive (self->context->code, range);
}

static void
on_rundown_complete (gpointer state, const NettraceEvent *event)
{
  ((Methods *) state)->saw_rundown_end = TRUE;
}

static void
on_module (gpointer state, const NettraceEvent *event)
{
  Methods *self = state;
  EmberReader payload = nettrace_event_payload (event);
  guint64 id = read_address (self, event, &payload);
  g_autofree char *path = NULL;

  ember_reader_take (&payload, 16); /* assembly, flags and a spare field */
  path = ember_reader_utf16 (&payload);
  *ember_id_map_slot (&self->module_by_id, id) = self->module_names->len;
  g_ptr_array_add (self->module_names, dotnet_module_name (path));
}

static void
on_sample (gpointer state, const NettraceEvent *event)
{
  guint32 *stack = nettrace_thread_state (((Methods *) state)->first_stacks, event->thread);

  if (*stack == 0)
    *stack = event->stack;
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceRoute routes[] = {
    { NETTRACE_PROVIDER_RUNTIME, METHOD_LOAD, on_method_load },
    { NETTRACE_PROVIDER_RUNTIME, METHOD_UNLOAD, on_method_unload },
    { NETTRACE_PROVIDER_RUNTIME, MODULE_LOAD, on_module },
    { NETTRACE_PROVIDER_RUNTIME, MODULE_UNLOAD, on_module },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_EARLY_METHOD, on_rundown_method },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_METHOD, on_rundown_method },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_COMPLETE, on_rundown_complete },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_EARLY_MODULE, on_module },
    { NETTRACE_PROVIDER_RUNDOWN, RUNDOWN_MODULE, on_module },
    { NETTRACE_PROVIDER_SAMPLER, 0, on_sample },
    { 0 },
  };

  return nettrace_route (routes, metadata);
}

static char *
full_name (const Method *method)
{
  return g_strconcat (method->type, method->type[0] != '\0' ? "." : "", method->name, NULL);
}

static const char *
module_of (const Methods *self, const Method *method)
{
  return g_ptr_array_index (self->module_names, ember_id_map_lookup (&self->module_by_id, method->module));
}

/* Returns: (nullable) */
static Method *
method_of_frame (const Methods *self, guint32 frame)
{
  const NettraceFrame *place =
      &g_array_index (nettrace_stacks_get_frames (self->context->stacks), NettraceFrame, frame);

  return g_ptr_array_index (self->methods,
                            ember_code_map_lookup (self->context->code,
                                                   nettrace_address_in_space (place->address, place->space),
                                                   place->time));
}

/* Returns: (nullable): the program's Main(), if @thread was in it. */
static const Method *
name_thread (Methods *self, guint32 thread, gboolean has_process_id)
{
  EmberIndexWriter *writer = self->context->writer;
  const Method *entry_point = NULL;
  const char *name = "";

  for (guint32 stack = g_array_index (self->first_stacks, guint32, thread); stack != 0;)
    {
      const Method *method = method_of_frame (self, ember_index_writer_split_stack (writer, stack, &stack));
      g_autofree char *method_name = method != NULL ? full_name (method) : g_strdup ("");
      const char *thread_name = dotnet_thread_name_of_method (method_name);

      if (thread_name != NULL)
        name = thread_name;
      if (entry_point == NULL && dotnet_is_entry_point (method_name))
        entry_point = method;
    }

  if (has_process_id || (entry_point != NULL && name[0] == '\0'))
    ember_index_writer_name_thread (writer, thread, "Main", TRUE);
  else
    ember_index_writer_name_thread (writer, thread, name, FALSE);
  return entry_point;
}

/* Returns: the module that has Main(), or an empty string. */
static const char *
name_threads (Methods *self)
{
  guint32 pid = self->context->header.pid;
  guint32 first_thread = pid != 0 ? ember_index_writer_intern_thread (self->context->writer, pid) : 0;
  const char *module = "";

  for (guint32 thread = 1; thread < self->first_stacks->len; thread++)
    {
      const Method *entry_point = name_thread (self, thread, thread == first_thread);

      if (entry_point != NULL)
        module = module_of (self, entry_point);
    }
  return module;
}

/* The command line names the entry assembly, unless a host of some other name loaded it. */
static const char *
find_entry_module (const Methods *self, const char *module_with_main)
{
  const char *program = self->context->facts->process_name;

  for (guint i = 1; program != NULL && i < self->module_names->len; i++)
    if (g_ascii_strcasecmp (g_ptr_array_index (self->module_names, i), program) == 0)
      return program;
  return module_with_main;
}

static guint32
add_function (const Methods *self, const Method *method, gboolean is_from_kernel, gboolean is_inferred)
{
  g_auto (EmberDotnetName) parts = ember_dotnet_name_parse (method->type, method->name, method->signature);
  g_autofree char *name = full_name (method);
  EmberFunction function = {
    .name = name,
    .signature = method->signature,
    .module = module_of (self, method),
    .name_space = parts.name_space,
    .type = parts.type,
    .label = parts.label,
    .short_label = parts.short_label,
    .owner = dotnet_owner_of_method (name, module_of (self, method), self->entry_module),
    .role = is_inferred ? EMBER_ROLE_INFERRED : dotnet_role_of_method (name),
  };

  /* The kernel stops a thread anywhere, so these cost what they are seen to cost. */
  if (is_from_kernel && function.role == EMBER_ROLE_SAFE_POINT)
    function.role = EMBER_ROLE_NONE;
  return ember_index_writer_add_function (self->context->writer, &function);
}

static guint32
add_placeholder (const Methods *self, const char *name, EmberOwner owner, EmberRole role)
{
  return ember_index_writer_add_function (self->context->writer,
                                          &(EmberFunction){ name, "", "", "", "", name, name, owner, role });
}

static void
name_frames (Methods *self)
{
  const GArray *frames = nettrace_stacks_get_frames (self->context->stacks);
  guint32 unknown = add_placeholder (self, UNKNOWN_NAME, EMBER_OWNER_NATIVE, EMBER_ROLE_UNNAMED);
  guint32 cut = add_placeholder (self, CUT_NAME, EMBER_OWNER_RUNTIME, EMBER_ROLE_CUT_MARKER);

  for (guint32 frame = 1; frame < frames->len; frame++)
    {
      gboolean is_cut_marker = g_array_index (frames, NettraceFrame, frame).is_cut_marker;
      Method *method = is_cut_marker ? NULL : method_of_frame (self, frame);

      if (method != NULL && method->function == 0)
        method->function =
            add_function (self, method, nettrace_stacks_are_native (self->context->stacks), FALSE);
      ember_index_writer_name_frame (self->context->writer, frame,
                                     method != NULL  ? method->function
                                     : is_cut_marker ? cut
                                                     : unknown);
    }
}

static void
finish (gpointer state)
{
  Methods *self = state;
  EmberFacts *facts = self->context->facts;
  const char *entry_module = find_entry_module (self, name_threads (self));
  gboolean has_frames =
      nettrace_stacks_get_frames (self->context->stacks)->len > 1 || self->context->schedule != NULL;

  if (entry_module[0] != '\0')
    facts->process_name = ember_index_writer_keep (self->context->writer, entry_module);
  self->entry_module = entry_module;
  name_frames (self);

  if (has_frames && !self->saw_rundown)
    facts->flaws[EMBER_FLAW_NO_NAMES] = 1;
  else if (has_frames && !self->saw_rundown_end)
    facts->flaws[EMBER_FLAW_LOST_NAMES] = 1;
}

guint32
nettrace_methods_find_function (gpointer state, guint64 address, gint64 time, gboolean is_inferred)
{
  Methods *self = state;
  Method *method =
      g_ptr_array_index (self->methods, ember_code_map_lookup (self->context->code, address, time));
  guint32 *function = method != NULL ? &method->sampled_functions[is_inferred != FALSE] : NULL;

  if (function != NULL && *function == 0)
    *function = add_function (self, method, TRUE, is_inferred);
  return function != NULL ? *function : 0;
}

static void
init (gpointer state)
{
  Methods *self = state;

  self->texts = g_string_chunk_new (1 << 16);
  self->methods = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->methods, NULL);
  self->distinct_methods = g_hash_table_new (method_hash, method_equal);
  self->module_names = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->module_names, g_strdup (""));
  self->first_stacks = g_array_new (FALSE, TRUE, sizeof (guint32));
}

static void
clear (gpointer state)
{
  Methods *self = state;

  g_string_chunk_free (self->texts);
  g_hash_table_unref (self->distinct_methods);
  g_ptr_array_unref (self->methods);
  g_ptr_array_unref (self->module_names);
  ember_id_map_clear (&self->module_by_id);
  g_array_unref (self->first_stacks);
}

const NettraceTracker nettrace_methods_tracker = { sizeof (Methods), init, choose, finish, clear };
