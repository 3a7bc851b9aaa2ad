/* The Universal providers, with which “dotnet-trace collect-linux” records the whole machine:
 * the kernel's samples, and the processes, mappings and symbols that give them names.
 * See UniversalProviders.md in microsoft/perfview. */

#include "native/native-functions.h"
#include "nettrace-tracker.h"

#define SYSTEM_PROVIDER "Universal.System"
#define EVENTS_PROVIDER "Universal.Events"
#define JIT_MAPPING "/memfd:doublemapper"
/* The kernel allows a process fewer, and this bounds the searches. */
#define MAPPING_LIMIT 65536
#define WEIGHT_LIMIT (3600 * EMBER_SECOND)

/* Ends are inclusive here, as in the file. */
typedef struct
{
  guint64 id;
  guint64 start;
  guint64 end;
  guint64 offset;
  const char *path; /* NULL for an unloading, which hides that much of an earlier mapping */
  gint64 time;
} Mapping;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 mapping;
  const char *name;
} Symbol;

typedef struct
{
  const char *name;
  guint32 pid;
  GArray *mappings; /* in time order; NULL until it has any */
  GArray *symbols;
  gint64 cpu_time;
} Process;

typedef struct
{
  NettraceContext *context;
  GStringChunk *texts;
  GArray *processes; /* by space */
  guint32 cpu_metric;
  GArray *absences; /* of EmberSample */
  gboolean is_universal;
} Universal;

static Process *
get_process (Universal *self, guint space)
{
  Process *process = nettrace_thread_state (self->processes, space);

  if (process->mappings == NULL)
    {
      process->mappings = g_array_new (FALSE, FALSE, sizeof (Mapping));
      process->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
    }
  return process;
}

static Process *
process_of_event (Universal *self, const NettraceEvent *event)
{
  NettraceOwner owner = nettrace_find_owner (self->context->owners, event->thread);
  Process *process = get_process (self, owner.space);

  self->is_universal = TRUE;
  process->pid = owner.pid;
  return process;
}

static const char *
read_text (Universal *self, EmberReader *payload)
{
  EmberReader bytes = ember_reader_slice (payload, ember_reader_u16 (payload));
  g_autofree char *text =
      g_utf8_make_valid (bytes.remaining > 0 ? (const char *) bytes.position : "", (gssize) bytes.remaining);

  return g_string_chunk_insert_const (self->texts, text);
}

static void
on_process (gpointer state, const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);

  ember_reader_varint (&payload); /* its id within its container */
  process_of_event (state, event)->name = read_text (state, &payload);
}

static gboolean
overlaps_earlier (const GArray *mappings, const Mapping *added)
{
  for (guint i = 0; i < mappings->len; i++)
    {
      const Mapping *other = &g_array_index (mappings, Mapping, i);

      if (other->start <= added->end && added->start <= other->end && other->path != added->path)
        return TRUE;
    }
  return FALSE;
}

static Mapping
read_range (const NettraceEvent *event, EmberReader *payload)
{
  Mapping mapping = { .id = ember_reader_varint (payload), .time = event->time };

  mapping.start = ember_reader_varint (payload);
  mapping.end = ember_reader_varint (payload);
  return mapping;
}

static void
add_mapping (Universal *self, const NettraceEvent *event, const Mapping *mapping)
{
  GArray *mappings = process_of_event (self, event)->mappings;

  if (mappings->len >= MAPPING_LIMIT)
    return;
  if (overlaps_earlier (mappings, mapping))
    nettrace_stacks_expire (self->context->stacks,
                            nettrace_find_owner (self->context->owners, event->thread).space, event->time);
  g_array_append_vals (mappings, mapping, 1);
}

static void
on_mapping (gpointer state, const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);
  Mapping mapping = read_range (event, &payload);

  mapping.offset = ember_reader_varint (&payload);
  mapping.path = read_text (state, &payload);
  if (!payload.failed)
    add_mapping (state, event, &mapping);
}

static void
on_unload (gpointer state, const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);
  Mapping unloading = read_range (event, &payload);

  if (!payload.failed)
    add_mapping (state, event, &unloading);
}

static void
on_symbol (gpointer state, const NettraceEvent *event)
{
  EmberReader payload = nettrace_event_payload (event);
  Symbol symbol;

  ember_reader_varint (&payload); /* its own id */
  symbol.mapping = ember_reader_varint (&payload);
  symbol.start = ember_reader_varint (&payload);
  symbol.end = ember_reader_varint (&payload);
  symbol.name = read_text (state, &payload);
  if (!payload.failed)
    g_array_append_val (process_of_event (state, event)->symbols, symbol);
}

static gint64
read_value (const NettraceEvent *event, double nanoseconds_each)
{
  EmberReader payload = nettrace_event_payload (event);
  double value = (double) ember_reader_varint (&payload) * nanoseconds_each;

  return (gint64) MIN (value, (double) WEIGHT_LIMIT);
}

/* The value counts sampling periods. Process 0 is a processor with nothing to do. */
static void
on_cpu (gpointer state, const NettraceEvent *event)
{
  Universal *self = state;
  guint32 period = self->context->header.nominal_sample_period;
  Process *process = process_of_event (self, event);
  EmberSample sample = { event->time, read_value (event, period > 0 ? period : (double) EMBER_MILLISECOND),
                         event->stack, event->thread };

  if (process->pid == 0 && nettrace_find_owner (self->context->owners, event->thread).tid == 0)
    return;
  process->cpu_time += sample.weight;
  ember_index_writer_add_sample (self->context->writer, self->cpu_metric, &sample);
}

/* The value is ticks off the processor. Microsoft's recorder stamps the event with their start. */
static void
on_switch (gpointer state, const NettraceEvent *event)
{
  Universal *self = state;
  gint64 length = read_value (event, (double) EMBER_SECOND / (double) self->context->header.ticks_per_second);

  self->is_universal = TRUE;
  g_array_append_vals (
      self->absences,
      &(EmberSample){ MIN (event->time + length, EMBER_TIME_LIMIT), length, event->stack, event->thread }, 1);
}

static NettraceHandler
choose (const NettraceMetadata *metadata)
{
  static const NettraceNamedRoute routes[] = {
    { SYSTEM_PROVIDER, "ExistingProcess", on_process },
    { SYSTEM_PROVIDER, "ProcessCreate", on_process },
    { SYSTEM_PROVIDER, "ProcessMapping", on_mapping },
    { SYSTEM_PROVIDER, "ProcessMappingUnload", on_unload },
    { SYSTEM_PROVIDER, "ProcessSymbol", on_symbol },
    { EVENTS_PROVIDER, "cpu", on_cpu },
    { EVENTS_PROVIDER, "cswitch", on_switch },
    { NULL },
  };

  return nettrace_route_by_name (routes, metadata);
}

/* Returns: (nullable): the latest mapping at the frame's address and time that was still loaded. */
static const Mapping *
find_mapping (const GArray *mappings, const NettraceFrame *frame)
{
  g_autoptr (GArray) unloaded = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = mappings->len; i-- > 0;)
    {
      const Mapping *mapping = &g_array_index (mappings, Mapping, i);
      gboolean is_loaded = mapping->path != NULL;

      if (mapping->time > frame->time || frame->address < mapping->start || frame->address > mapping->end)
        continue;
      for (guint j = 0; is_loaded && j < unloaded->len; j++)
        is_loaded = g_array_index (unloaded, guint64, j) != mapping->id;
      if (is_loaded)
        return mapping;
      if (mapping->path == NULL)
        g_array_append_val (unloaded, mapping->id);
    }
  return NULL;
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const Symbol *first = a;
  const Symbol *second = b;

  if (first->mapping != second->mapping)
    return first->mapping > second->mapping ? 1 : -1;
  return (first->start > second->start) - (first->start < second->start);
}

/* Returns: (nullable) */
static const char *
find_symbol (const GArray *symbols, guint64 mapping, guint64 address)
{
  const Symbol wanted = { .start = address, .mapping = mapping };
  const Symbol *found;
  guint low = 0;

  for (guint high = symbols->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (compare_symbols (&g_array_index (symbols, Symbol, middle), &wanted) <= 0)
        low = middle + 1;
      else
        high = middle;
    }
  found = low > 0 ? &g_array_index (symbols, Symbol, low - 1) : NULL;
  return found != NULL && found->mapping == mapping && address <= found->end ? found->name : NULL;
}

/* The runtime's own events name a method best, so this leaves alone the frames that they cover. */
static void
name_frames (Universal *self, NativeFunctions *functions)
{
  const GArray *frames = nettrace_stacks_get_frames (self->context->stacks);

  for (guint32 id = 1; id < frames->len; id++)
    {
      const NettraceFrame *frame = &g_array_index (frames, NettraceFrame, id);
      const Process *process = get_process (self, frame->space);
      const Mapping *mapping = frame->is_cut_marker ? NULL : find_mapping (process->mappings, frame);

      if (mapping != NULL &&
          ember_code_map_lookup (self->context->code,
                                 nettrace_address_in_space (frame->address, frame->space), frame->time) == 0)
        native_functions_name_frame (
            functions, id, find_symbol (process->symbols, mapping->id, frame->address),
            mapping->path[0] == '\0' || g_str_has_prefix (mapping->path, JIT_MAPPING) ? "[generated code]"
                                                                                      : mapping->path,
            frame->address - mapping->start + mapping->offset);
    }
}

/* The index has no processes, so a thread goes by the name of its own. */
static void
name_threads (Universal *self, const Process *busiest)
{
  for (guint32 thread = 1; thread < self->context->owners->len; thread++)
    {
      NettraceOwner owner = nettrace_find_owner (self->context->owners, thread);
      const char *process = get_process (self, owner.space)->name;
      g_autofree char *both =
          process != NULL && owner.name != NULL ? g_strconcat (process, ": ", owner.name, NULL) : NULL;

      if (process != NULL)
        ember_index_writer_name_thread (self->context->writer, thread, both != NULL ? both : process,
                                        owner.pid == busiest->pid && owner.tid == owner.pid);
    }
}

static void
write_absences (Universal *self)
{
  EmberFacts *facts = self->context->facts;
  guint32 metric = ember_index_writer_add_metric (self->context->writer, "off-cpu", EMBER_UNIT_TIME);

  ember_samples_sort (self->absences);
  for (guint i = 0; i < self->absences->len; i++)
    {
      const EmberSample *sample = &g_array_index (self->absences, EmberSample, i);

      ember_index_writer_add_sample (self->context->writer, metric, sample);
      facts->end = MAX (facts->end, sample->time);
    }
  facts->duration = MAX (facts->duration, facts->end);
}

static void
finish (gpointer state)
{
  Universal *self = state;
  EmberFacts *facts = self->context->facts;
  g_autoptr (NativeFunctions) functions = native_functions_new (self->context->writer);
  Process busiest = { 0 };

  if (!self->is_universal)
    return;
  for (guint space = 0; space < self->processes->len; space++)
    {
      const Process *process = get_process (self, space);

      g_array_sort (process->symbols, compare_symbols);
      if (process->cpu_time > busiest.cpu_time)
        busiest = *process;
    }
  name_frames (self, functions);
  native_functions_finish (functions);
  name_threads (self, &busiest);
  write_absences (self);

  /* The symbols take the place of a rundown. */
  facts->flaws[EMBER_FLAW_NO_NAMES] = facts->flaws[EMBER_FLAW_LOST_NAMES] = 0;
  if (facts->pid == 0 && busiest.name != NULL)
    {
      facts->pid = busiest.pid;
      facts->process_name = ember_index_writer_keep (self->context->writer, busiest.name);
    }
}

static void
process_clear (gpointer data)
{
  Process *process = data;

  g_clear_pointer (&process->mappings, g_array_unref);
  g_clear_pointer (&process->symbols, g_array_unref);
}

static void
init (gpointer state)
{
  Universal *self = state;

  self->texts = g_string_chunk_new (1 << 12);
  self->processes = g_array_new (FALSE, TRUE, sizeof (Process));
  g_array_set_clear_func (self->processes, process_clear);
  self->absences = g_array_new (FALSE, FALSE, sizeof (EmberSample));
  self->cpu_metric = ember_index_writer_add_metric (self->context->writer, "cpu", EMBER_UNIT_TIME);
}

static void
clear (gpointer state)
{
  Universal *self = state;

  g_string_chunk_free (self->texts);
  g_array_unref (self->processes);
  g_array_unref (self->absences);
}

const NettraceTracker nettrace_universal_tracker = { sizeof (Universal), init, choose, finish, clear };
