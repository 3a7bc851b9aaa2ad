#include "nettrace-import.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-importers.h"
#include "nettrace-heap.h"
#include "nettrace-order.h"
#include "nettrace-pairs.h"
#include "nettrace-tables.h"

/* They finish in this order: naming methods needs to know the process. */
static const NettraceTracker *const trackers[] = {
  &nettrace_process_tracker,    &nettrace_methods_tracker,
  &nettrace_sampler_tracker,    &nettrace_gc_tracker,
  &nettrace_waits_tracker,      &nettrace_objects_tracker,
  &nettrace_jit_tracker,        &nettrace_pool_tracker,
  &nettrace_activities_tracker, &nettrace_diagnostic_source_tracker,
  &nettrace_counters_tracker,   &nettrace_heap_tracker,
  &nettrace_universal_tracker,
};

#define N_TRACKERS G_N_ELEMENTS (trackers)
#define METHODS_TRACKER 1

/* What a sequence point of version 6 ends, besides stacks and labels. */
enum
{
  FORGETS_THREADS = 1 << 0,
  FORGETS_METADATA = 1 << 1
};

typedef struct
{
  NettraceMetadata metadata; /* first, so that an event leads back here */
  guint32 type;              /* the index's id */
  gboolean is_bookkeeping;
  guint n_listeners;
  struct
  {
    NettraceHandler handler;
    gpointer state;
  } listeners[N_TRACKERS];
} EventKind;

/* Each thread that writes events numbers them from 1, dropped ones included. */
typedef struct
{
  guint32 last_sequence;
  guint32 n_losses;
} Numbering;

struct _NettraceImport
{
  NettraceContext context;
  gpointer states[N_TRACKERS];
  NettraceOrder *order;
  double nanoseconds_per_tick;
  GPtrArray *kinds;
  EmberIdMap kind_by_metadata_id; /* positions, plus 1 */
  GArray *numberings;
  EmberIdMap numbering_by_thread; /* likewise */
  const EmberIdMap *outer_ids;
  NettraceTables tables;
  EmberIdMap space_by_pid;
  gboolean wants_only_names;
};

static gboolean
nettrace_recognise (EmberReader head)
{
  const guint8 *magic = ember_reader_take (&head, strlen (NETTRACE_MAGIC));

  return magic != NULL && memcmp (magic, NETTRACE_MAGIC, strlen (NETTRACE_MAGIC)) == 0;
}

static void
event_kind_free (gpointer kind)
{
  nettrace_metadata_clear (kind);
  g_free (kind);
}

static gboolean
add_event_kind (NettraceImport *self, EmberReader payload)
{
  EventKind *kind = g_new0 (EventKind, 1);
  const NettraceMetadata *metadata = &kind->metadata;

  g_ptr_array_add (self->kinds, kind);
  if (!nettrace_metadata_read (&kind->metadata, payload, &self->context.header))
    return FALSE;

  *ember_id_map_slot (&self->kind_by_metadata_id, metadata->metadata_id) = self->kinds->len;
  kind->type = ember_index_writer_add_event_type (self->context.writer, metadata->provider_name,
                                                  metadata->name, metadata->layout);
  if (g_str_has_prefix (metadata->provider_name, "Universal."))
    nettrace_stacks_set_native (self->context.stacks);
  kind->is_bookkeeping = metadata->provider == NETTRACE_PROVIDER_RUNDOWN ||
                         g_str_equal (metadata->provider_name, "Microsoft-DotNETCore-EventPipe");
  for (gsize i = 0; i < N_TRACKERS; i++)
    {
      NettraceHandler handler = trackers[i]->choose (metadata);

      if (handler != NULL)
        {
          kind->listeners[kind->n_listeners].handler = handler;
          kind->listeners[kind->n_listeners++].state = self->states[i];
        }
    }
  return TRUE;
}

static gboolean
has_tables (const NettraceImport *self)
{
  return self->context.header.version >= NETTRACE_TABLES_VERSION;
}

static gboolean
read_metadata_table (NettraceImport *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);

  ember_reader_take (&reader, ember_reader_u16 (&reader));
  while (reader.remaining > 0)
    if (!add_event_kind (self, ember_reader_slice (&reader, ember_reader_u16 (&reader))))
      return FALSE;
  return !reader.failed;
}

static gboolean
read_metadata (NettraceImport *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);
  NettraceRow row;

  for (nettrace_rows_begin (&reader, self->context.header.version, &row); nettrace_rows_next (&reader, &row);)
    if (!add_event_kind (self, ember_reader (row.payload, row.payload_size)))
      return FALSE;
  return !reader.failed;
}

/* Counts what @thread lost, given that it has numbered @n_written events by now. */
static Numbering *
count_losses (NettraceImport *self, guint64 thread, guint32 n_written)
{
  guint32 *position = ember_id_map_slot (&self->numbering_by_thread, thread);
  Numbering *numbering;

  if (*position == 0)
    *position = g_array_set_size (self->numberings, self->numberings->len + 1)->len;
  numbering = &g_array_index (self->numberings, Numbering, *position - 1);

  /* A smaller number is a new thread with an old id. */
  if (n_written > numbering->last_sequence)
    {
      self->context.facts->flaws[EMBER_FLAW_LOST_EVENTS] += n_written - numbering->last_sequence;
      numbering->last_sequence = n_written;
      numbering->n_losses++;
    }
  return numbering;
}

static gint64
time_of_ticks (const NettraceImport *self, guint64 ticks)
{
  double time = (double) (gint64) (ticks - self->context.header.start_ticks) * self->nanoseconds_per_tick;

  return (gint64) CLAMP (time, 0, (double) EMBER_TIME_LIMIT);
}

static guint32
intern_thread (NettraceImport *self, guint64 id)
{
  guint32 outer_id = self->outer_ids != NULL ? ember_id_map_lookup (self->outer_ids, id) : 0;

  return ember_index_writer_intern_thread (self->context.writer, (gint64) (outer_id != 0 ? outer_id : id));
}

/* Events about a whole process name no thread, and go to its first. */
static void
introduce_thread (NettraceImport *self, NettraceThread *thread)
{
  guint32 pid = thread->pid != 0 ? thread->pid : self->context.header.pid;
  guint32 space = ember_id_map_lookup (&self->space_by_pid, pid);
  NettraceOwner *owner;

  if (space == 0 && pid != self->context.header.pid && self->space_by_pid.n_used < NETTRACE_SPACE_LIMIT)
    {
      space = self->space_by_pid.n_used + 1;
      *ember_id_map_slot (&self->space_by_pid, pid) = space;
    }
  thread->id = intern_thread (self, thread->tid != 0 ? thread->tid : pid);
  owner = nettrace_thread_state (self->context.owners, thread->id);
  *owner = (NettraceOwner){ space, pid, thread->tid != 0 ? thread->tid : pid, owner->name };
  if (thread->name != NULL)
    {
      owner->name = ember_index_writer_keep (self->context.writer, thread->name);
      ember_index_writer_name_thread (self->context.writer, thread->id, thread->name, FALSE);
    }
}

/* Returns: the index's id for the thread of @row, or 0 if the file has not told of it. */
static guint32
resolve_row (NettraceImport *self, NettraceRow *row)
{
  NettraceThread *thread;

  if (!row->has_labels)
    return intern_thread (self, row->thread);
  nettrace_tables_apply_labels (&self->tables, row);
  thread = nettrace_tables_find_thread (&self->tables, row->thread);
  if (thread != NULL && thread->id == 0)
    introduce_thread (self, thread);
  return thread != NULL ? thread->id : 0;
}

static gboolean
queue_event (NettraceImport *self, NettraceRow *row)
{
  guint32 kind = ember_id_map_lookup (&self->kind_by_metadata_id, row->metadata_id);
  guint32 thread = kind != 0 ? resolve_row (self, row) : 0;
  Numbering *numbering;

  if (self->wants_only_names &&
      (thread == 0 || !((EventKind *) g_ptr_array_index (self->kinds, kind - 1))->is_bookkeeping))
    return TRUE;
  if (thread == 0)
    return FALSE;
  numbering = count_losses (self, row->capture_thread, row->sequence - (row->sequence > 0));
  numbering->last_sequence = row->sequence;
  nettrace_order_add (self->order, &(NettraceEvent){
                                       .metadata = g_ptr_array_index (self->kinds, kind - 1),
                                       .time = time_of_ticks (self, row->ticks),
                                       .thread = thread,
                                       .stack = row->stack_id,
                                       .payload_size = row->payload_size,
                                       .n_losses = numbering->n_losses,
                                       .payload = row->payload,
                                       .activity = row->activity,
                                       .related_activity = row->related_activity,
                                   });
  return TRUE;
}

static void
dispatch_event (NettraceEvent *event, gpointer user_data)
{
  NettraceContext *context = &((NettraceImport *) user_data)->context;
  const EventKind *kind = (const EventKind *) event->metadata;

  /* Only a damaged file steps back here, and all that follows relies on the order. */
  event->time = MAX (event->time, context->facts->duration);
  context->facts->duration = event->time;
  if (!kind->is_bookkeeping)
    context->facts->end = event->time;

  event->stack = nettrace_stacks_resolve (
      context->stacks, event->stack, nettrace_find_owner (context->owners, event->thread).space, event->time);
  ember_index_writer_add_event (context->writer,
                                &(EmberEvent){ event->time, kind->type, event->thread, event->stack,
                                               event->payload_size, event->payload, event->activity,
                                               event->related_activity });
  for (guint i = 0; i < kind->n_listeners; i++)
    kind->listeners[i].handler (kind->listeners[i].state, event);
}

static gboolean
read_events (NettraceImport *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);
  NettraceRow row;

  if (nettrace_order_is_full (self->order))
    nettrace_order_flush (self->order, dispatch_event, self);
  nettrace_order_hold (self->order, block);
  for (nettrace_rows_begin (&reader, self->context.header.version, &row); nettrace_rows_next (&reader, &row);)
    if (!queue_event (self, &row))
      return FALSE;
  return !reader.failed;
}

static gboolean
read_removed_threads (NettraceImport *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);

  while (reader.remaining > 0)
    {
      guint64 thread = ember_reader_varint (&reader);

      count_losses (self, thread, ember_reader_varint (&reader))->last_sequence = 0;
    }
  return !reader.failed;
}

static gboolean
read_sequence_point (NettraceImport *self, GBytes *block)
{
  EmberReader reader = ember_reader_of_bytes (block);
  guint32 flags;

  nettrace_order_flush (self->order, dispatch_event, self);
  nettrace_stacks_forget (self->context.stacks);
  nettrace_tables_forget_labels (&self->tables);

  ember_reader_u64 (&reader); /* its time */
  flags = has_tables (self) ? ember_reader_u32 (&reader) : 0;
  for (guint32 count = ember_reader_u32 (&reader); count > 0 && !reader.failed; count--)
    {
      guint64 thread = has_tables (self) ? ember_reader_varint (&reader) : ember_reader_u64 (&reader);

      count_losses (self, thread,
                    has_tables (self) ? ember_reader_varint (&reader) : ember_reader_u32 (&reader));
    }
  if (flags & FORGETS_THREADS)
    nettrace_tables_forget_threads (&self->tables);
  if (flags & FORGETS_METADATA)
    ember_id_map_clear (&self->kind_by_metadata_id);
  return !reader.failed;
}

/* Returns: whether @block was sound. */
static gboolean
read_block (NettraceImport *self, NettraceBlockKind kind, GBytes *block)
{
  switch (kind)
    {
    case NETTRACE_BLOCK_EVENTS:
      return read_events (self, block);
    case NETTRACE_BLOCK_METADATA:
      return has_tables (self) ? read_metadata_table (self, block) : read_metadata (self, block);
    case NETTRACE_BLOCK_THREADS:
      return nettrace_tables_add_threads (&self->tables, block);
    case NETTRACE_BLOCK_REMOVED_THREADS:
      return read_removed_threads (self, block);
    case NETTRACE_BLOCK_LABELS:
      return nettrace_tables_add_labels (&self->tables, block);
    case NETTRACE_BLOCK_STACKS:
      return nettrace_stacks_add_block (self->context.stacks, block);
    case NETTRACE_BLOCK_SEQUENCE_POINT:
      return read_sequence_point (self, block);
    default:
      return TRUE;
    }
}

/* A file that stops making sense is a flaw and not an error, so that what came before is shown. */
static gboolean
read_blocks (NettraceImport *self, EmberSource *source, GError **error)
{
  NettraceBlockKind kind = NETTRACE_BLOCK_UNKNOWN;
  gint64 *flaws = self->context.facts->flaws;

  while (kind != NETTRACE_BLOCK_END)
    {
      gint64 offset = (gint64) ember_source_get_offset (source);
      g_autoptr (GBytes) block = NULL;
      g_autoptr (GError) cause = NULL;

      if (!ember_index_writer_check (self->context.writer, error))
        return FALSE;
      if (nettrace_read_block (source, &self->context.header, &kind, &block, &cause) &&
          read_block (self, kind, block))
        continue;
      if (cause != NULL && !ember_error_is_flaw (cause))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return FALSE;
        }
      flaws[g_error_matches (cause, EMBER_ERROR, EMBER_ERROR_TRUNCATED) ? EMBER_FLAW_TRUNCATED
                                                                        : EMBER_FLAW_DAMAGED] = offset;
      break;
    }
  return TRUE;
}

/* Most names come last in the file, and the first samples say little without them. */
static gboolean
read_names_for_glimpse (NettraceImport *self, EmberSource *source, GError **error)
{
  if (!ember_source_is_glimpse (source) || self->context.facts->flaws[EMBER_FLAW_TRUNCATED] == 0 ||
      !nettrace_jump_to_tail (source, &self->context.header))
    return TRUE;
  nettrace_order_flush (self->order, dispatch_event, self);
  self->wants_only_names = TRUE;
  return read_blocks (self, source, error);
}

static void
importer_init (NettraceImport *self, EmberIndexWriter *writer)
{
  NettraceContext *context = &self->context;

  context->writer = writer;
  context->facts = ember_index_writer_get_facts (writer);
  context->code = ember_code_map_new ();
  context->stacks = nettrace_stacks_new (writer, context->code, context->header.pointer_size);
  context->pairs = nettrace_pairs_new (context);
  context->fields = g_string_new (NULL);
  context->owners = g_array_new (FALSE, TRUE, sizeof (NettraceOwner));
  nettrace_tables_init (&self->tables);
  self->order = nettrace_order_new ();
  self->nanoseconds_per_tick = (double) EMBER_SECOND / (double) context->header.ticks_per_second;
  self->kinds = g_ptr_array_new_with_free_func (event_kind_free);
  self->numberings = g_array_new (FALSE, TRUE, sizeof (Numbering));

  for (gsize i = 0; i < N_TRACKERS; i++)
    {
      self->states[i] = g_malloc0 (trackers[i]->state_size);
      *(NettraceContext **) self->states[i] = context;
      if (trackers[i]->init != NULL)
        trackers[i]->init (self->states[i]);
    }
}

static void
importer_finish (NettraceImport *self)
{
  nettrace_order_flush (self->order, dispatch_event, self);
  nettrace_pairs_finish (self->context.pairs);
  for (gsize i = 0; i < N_TRACKERS; i++)
    if (trackers[i]->finish != NULL)
      trackers[i]->finish (self->states[i]);
}

void
nettrace_import_free (NettraceImport *self)
{
  for (gsize i = 0; i < N_TRACKERS; i++)
    {
      if (trackers[i]->clear != NULL)
        trackers[i]->clear (self->states[i]);
      g_free (self->states[i]);
    }
  ember_id_map_clear (&self->kind_by_metadata_id);
  ember_id_map_clear (&self->numbering_by_thread);
  g_array_unref (self->numberings);
  g_ptr_array_unref (self->kinds);
  nettrace_order_free (self->order);
  g_string_free (self->context.fields, TRUE);
  nettrace_pairs_free (self->context.pairs);
  nettrace_stacks_free (self->context.stacks);
  ember_code_map_free (self->context.code);
  g_array_unref (self->context.owners);
  nettrace_tables_clear (&self->tables);
  ember_id_map_clear (&self->space_by_pid);
  g_free (self);
}

NettraceImport *
nettrace_import_shared (EmberSource *source,
                        EmberIndexWriter *writer,
                        const NettraceSharing *sharing,
                        GError **error)
{
  g_autoptr (NettraceImport) self = NULL;
  NettraceHeader header;

  if (!nettrace_read_header (source, &header, error))
    return NULL;
  if (sharing->origin != 0)
    header.start_ticks = sharing->origin;
  if (sharing->outer_ids != NULL && ember_id_map_lookup (sharing->outer_ids, header.pid) != 0)
    header.pid = ember_id_map_lookup (sharing->outer_ids, header.pid);

  self = g_new0 (NettraceImport, 1);
  self->context.header = header;
  self->context.schedule = sharing->schedule;
  self->outer_ids = sharing->outer_ids;
  importer_init (self, writer);
  if (!read_blocks (self, source, error) || !read_names_for_glimpse (self, source, error))
    return NULL;
  importer_finish (self);
  return g_steal_pointer (&self);
}

guint64
nettrace_import_get_origin (const NettraceImport *self)
{
  return self->context.header.start_ticks;
}

guint32
nettrace_import_find_function (NettraceImport *self, guint64 address, gint64 time, gboolean is_inferred)
{
  return nettrace_methods_find_function (self->states[METHODS_TRACKER], address, time, is_inferred);
}

static gboolean
nettrace_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (NettraceImport) self = nettrace_import_shared (source, writer, &(NettraceSharing){ 0 }, error);

  return self != NULL;
}

const EmberImporter nettrace_importer = { "nettrace", N_ (".NET trace"), "*.nettrace", nettrace_recognise,
                                          nettrace_import };
