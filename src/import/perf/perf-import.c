/* Applies the records of a perf.data, in time order, to the processes, the threads and the profile. */

#include "perf-import.h"

#include <glib/gi18n.h>

#include <sys/utsname.h>

#include "ember-draft.h"
#include "perf-chain.h"
#include "perf-order.h"
#include "perf-records.h"

#define BUILD_ID_ROOM 20
#define KERNEL_PID G_MAXUINT32

typedef struct
{
  EmberIndexWriter *writer;
  EmberFacts *facts;
  PerfHeader *header;
  PerfProfile *profile;
  PerfModules *modules;
  PerfSpaces *spaces;
  PerfPlaces *places;
  PerfOrder *order;
  PerfSeal *seal; /* nullable */
  GCancellable *cancellable;
  const EmberArchitecture *architecture; /* nullable */
  GArray *chain;
  guint n_events_added;

  EmberIdMap counter_positions; /* by id, plus 1 */
  GArray *latest_counts;
  guint64 n_lost_records;
  guint64 n_lost_samples;
} Importer;

static PerfEventKind
kind_of (const PerfEvent *event)
{
  const struct perf_event_attr *attributes = &event->attributes;
  gboolean is_software = attributes->type == PERF_TYPE_SOFTWARE;

  if (is_software && attributes->config <= PERF_COUNT_SW_TASK_CLOCK)
    return PERF_KIND_CLOCK;
  if ((is_software && attributes->config == PERF_COUNT_SW_CONTEXT_SWITCHES) ||
      g_str_has_prefix (event->name, "sched:sched_switch"))
    return PERF_KIND_SWITCH;
  return PERF_KIND_COUNTER;
}

/* A piped file tells of these only as it goes. One that was cut short has lost its architecture. */
static void
adopt_header (Importer *self)
{
  struct utsname system = { 0 };

  for (; self->n_events_added < self->header->events->len; self->n_events_added++)
    {
      const PerfEvent *event = g_ptr_array_index (self->header->events, self->n_events_added);

      perf_profile_add_event (self->profile, event->name, kind_of (event),
                              event->attributes.exclude_kernel != 0);
    }
  uname (&system);
  self->architecture = ember_architecture_find (
      self->header->architecture[0] != '\0' ? self->header->architecture : system.machine);
}

static PerfMoment
moment_of (const PerfEntry *entry)
{
  return (PerfMoment){ entry->pid, entry->tid, entry->clock };
}

static void
add_sample (Importer *self, const PerfEntry *entry, const PerfEvent *event, guint64 period, guint32 stack)
{
  perf_profile_add_sample (self->profile, event->position + 1, moment_of (entry), period, stack);
  if (self->seal != NULL)
    perf_seal_add_sample (self->seal, entry, event, period, self->chain);
}

static guint64
guess_period (const PerfEvent *event)
{
  return kind_of (event) == PERF_KIND_CLOCK ? EMBER_SECOND / MAX (event->attributes.sample_freq, 1) : 1;
}

/* Returns: by how much the counter @id has grown. */
static guint64
update_count (Importer *self, guint64 id, guint64 count)
{
  guint32 *position = ember_id_map_slot (&self->counter_positions, id);
  guint64 *latest;
  guint64 growth;

  if (*position == 0)
    *position = g_array_set_size (self->latest_counts, self->latest_counts->len + 1)->len;
  latest = &g_array_index (self->latest_counts, guint64, *position - 1);
  growth = count - MIN (count, *latest);
  *latest = count;
  return growth;
}

static void
apply_sample (Importer *self, PerfEntry *entry)
{
  const PerfSpace *space = perf_spaces_get (self->spaces, entry->pid);
  guint64 id;
  guint64 count;
  guint32 stack;

  if (self->n_events_added < self->header->events->len)
    adopt_header (self);
  if (self->architecture == NULL && entry->stack.remaining > 0)
    self->facts->flaws[EMBER_FLAW_NOT_UNWOUND]++;
  perf_chain_build (self->chain, entry, self->places, space, self->architecture);
  stack = perf_places_intern_chain (self->places, space, perf_profile_time (self->profile, entry->clock),
                                    self->chain);

  if (entry->counts.remaining == 0)
    add_sample (self, entry, entry->event, entry->period > 0 ? entry->period : guess_period (entry->event),
                stack);
  while (entry->counts.remaining > 0 && perf_entry_next_count (entry, &id, &count))
    {
      const PerfEvent *member = perf_header_find_event (self->header, id);
      guint64 period = update_count (self, id, count);

      if (member != NULL && period > 0)
        add_sample (self, entry, member, period, stack);
    }
}

/* Reads what MMAP2 has more than MMAP. Returns: (transfer full): the build id, which may be empty. */
static char *
read_file_identity (const PerfRecord *record, EmberReader *body, guint64 *inode)
{
  EmberReader identity = ember_reader_slice (body, sizeof (guint32) + BUILD_ID_ROOM);
  guint8 size;

  ember_reader_u64 (body); /* protection and flags */
  if (identity.failed || !(record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
    {
      ember_reader_u64 (&identity); /* the device */
      *inode = ember_reader_u64 (&identity);
      return g_strdup ("");
    }
  size = (guint8) ember_reader_u32 (&identity);
  return ember_build_id_to_text (identity.position, MIN (size, BUILD_ID_ROOM));
}

static void
apply_mapping (Importer *self, const PerfRecord *record)
{
  EmberReader body = record->body;
  guint32 pid = (guint32) ember_reader_u64 (&body);
  PerfMapping mapping = { ember_reader_u64 (&body) };
  EmberBinaryIdentity file = { 0 };
  g_autofree char *build_id = NULL;

  mapping.end = mapping.start + ember_reader_u64 (&body);
  file.code_offset = ember_reader_u64 (&body);
  file.build_id = build_id =
      record->type == PERF_RECORD_MMAP2 ? read_file_identity (record, &body, &file.inode) : g_strdup ("");
  file.path = perf_read_text (&body);
  if (body.failed || (record->misc & PERF_RECORD_MISC_MMAP_DATA))
    return;
  if (pid == KERNEL_PID)
    {
      perf_modules_map_kernel (self->modules, &file);
      return;
    }
  mapping.module = perf_modules_intern (self->modules, pid, &file);
  mapping.offset = mapping.module->kind == PERF_MODULE_JIT ? mapping.start : file.code_offset;
  perf_spaces_map (self->spaces, pid, mapping);
}

static void
apply_name (Importer *self, const PerfEntry *entry)
{
  EmberReader body = entry->record.body;
  guint64 ids = ember_reader_u64 (&body);

  perf_profile_name_task (self->profile, (PerfMoment){ (guint32) ids, ids >> 32 }, perf_read_text (&body));
  if (entry->record.misc & PERF_RECORD_MISC_COMM_EXEC)
    perf_spaces_exec (self->spaces, (guint32) ids);
}

static void
apply_fork_or_exit (Importer *self, const PerfEntry *entry)
{
  EmberReader body = entry->record.body;
  guint64 pids = ember_reader_u64 (&body);
  guint64 tids = ember_reader_u64 (&body);
  PerfMoment task = { (guint32) pids, (guint32) tids, entry->clock };

  if (entry->record.type == PERF_RECORD_EXIT)
    {
      perf_profile_end_task (self->profile, task);
      return;
    }
  perf_profile_fork_task (self->profile, task, tids >> 32);
  /* The flag is on forks that perf makes up for running processes, whose own mappings follow. */
  if (task.pid != pids >> 32 && !(entry->record.misc & PERF_RECORD_MISC_FORK_EXEC))
    perf_spaces_fork (self->spaces, task.pid, pids >> 32);
}

static NativeSwitch
switch_of (guint16 misc)
{
  if (!(misc & PERF_RECORD_MISC_SWITCH_OUT))
    return NATIVE_SWITCH_IN;
  return misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? NATIVE_SWITCH_PREEMPTED : NATIVE_SWITCH_BLOCKED;
}

static guint32
read_lost_count (EmberReader body, gsize position)
{
  guint64 count;

  ember_reader_take (&body, position);
  count = ember_reader_u64 (&body);
  return MIN (count, G_MAXUINT32);
}

static void
apply_other (Importer *self, const PerfEntry *entry)
{
  switch (entry->record.type)
    {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      apply_mapping (self, &entry->record);
      break;
    case PERF_RECORD_COMM:
      apply_name (self, entry);
      break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
      apply_fork_or_exit (self, entry);
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      perf_profile_switch_task (self->profile, moment_of (entry), switch_of (entry->record.misc));
      break;
    case PERF_RECORD_LOST:
      self->n_lost_records += read_lost_count (entry->record.body, sizeof (guint64));
      break;
    case PERF_RECORD_LOST_SAMPLES:
      self->n_lost_samples += read_lost_count (entry->record.body, 0);
      break;
    case PERF_RECORD_THROTTLE:
      self->facts->flaws[EMBER_FLAW_SLOWED_SAMPLER]++;
      break;
    default:
      return;
    }
  if (self->seal != NULL)
    perf_seal_add_entry (self->seal, entry);
}

static void
apply (const PerfRecord *record, gpointer user_data)
{
  Importer *self = user_data;
  PerfEntry entry;

  if (g_cancellable_is_cancelled (self->cancellable) || !perf_entry_parse (&entry, self->header, record))
    return;
  if (record->type == PERF_RECORD_SAMPLE)
    apply_sample (self, &entry);
  else
    apply_other (self, &entry);
}

static void
recall_module (Importer *self, EmberReader body)
{
  guint32 state = ember_reader_u32 (&body);
  PerfModule *module;

  /* These come last, and are about the modules that all the samples have used. */
  perf_order_finish (self->order);
  module = perf_modules_find (self->modules, perf_read_text (&body));
  if (module == NULL || state >= EMBER_N_MODULE_STATES)
    return;
  if (module->binary != NULL && module->summary.state < MIN (state, EMBER_MODULE_NOT_FOUND))
    return; /* This machine has more of its symbols. */
  module->summary.state = state;
  module->summary.build_id = perf_modules_keep (self->modules, perf_read_text (&body));
  module->summary.file = perf_modules_keep (self->modules, perf_read_text (&body));
}

static void
recall_flaws (Importer *self, EmberReader body)
{
  static const EmberFlaw flaws[] = { EMBER_FLAW_TRUNCATED, EMBER_FLAW_DAMAGED };

  for (gsize i = 0; i < G_N_ELEMENTS (flaws); i++)
    {
      gint64 offset = (gint64) (ember_reader_u64 (&body) % (guint64) EMBER_TIME_LIMIT);

      self->facts->flaws[flaws[i]] = MAX (self->facts->flaws[flaws[i]], offset);
    }
}

static gboolean
receive (const PerfRecord *record, gpointer user_data, GError **error)
{
  Importer *self = user_data;
  PerfEntry entry;

  switch (record->type)
    {
    case PERF_RECORD_FINISHED_ROUND:
      perf_order_end_round (self->order);
      return ember_index_writer_check (self->writer, error);
    case PERF_RECORD_SEALED:
      perf_modules_set_sealed (self->modules);
      return TRUE;
    case PERF_RECORD_SEALED_PLACE:
      perf_places_learn (self->places, record->body);
      return TRUE;
    case PERF_RECORD_SEALED_MODULE:
      recall_module (self, record->body);
      return TRUE;
    case PERF_RECORD_SEALED_FLAWS:
      recall_flaws (self, record->body);
      return TRUE;
    default:
      break;
    }
  if (record->type >= PERF_RECORD_FIRST_OF_TOOL)
    return perf_header_take_record (self->header, record) || perf_record_refuse (record, error);
  if (!perf_entry_parse (&entry, self->header, record))
    return perf_record_refuse (record, error);
  perf_order_add (self->order, record, entry.clock);
  return TRUE;
}

static void
offer_fact (Importer *self, const char **fact, const char *prefix, const char *text)
{
  g_autofree char *whole = g_strconcat (prefix, text, NULL);

  if (text != NULL && text[0] != '\0' && (*fact == NULL || (*fact)[0] == '\0'))
    *fact = ember_index_writer_keep (self->writer, whole);
}

static void
write_facts (Importer *self)
{
  const PerfHeader *header = self->header;
  guint64 utc = perf_profile_get_origin (self->profile) + (guint64) header->clock_to_utc;
  g_autoptr (GDateTime) start =
      header->clock_to_utc != 0 ? g_date_time_new_from_unix_utc ((gint64) (utc / EMBER_SECOND)) : NULL;
  g_autofree char *started = start != NULL ? g_date_time_format_iso8601 (start) : NULL;

  offer_fact (self, &self->facts->command_line, "", header->command_line);
  offer_fact (self, &self->facts->system, "Linux ", header->release);
  offer_fact (self, &self->facts->architecture, "", header->architecture);
  offer_fact (self, &self->facts->started, "", started);
  if (self->facts->n_processors == 0)
    self->facts->n_processors = header->n_processors;
  /* perf ends by asking the kernel for the total, which includes what the kernel reported on the way. */
  self->facts->flaws[EMBER_FLAW_LOST_SAMPLES] += (gint64) MAX (self->n_lost_records, self->n_lost_samples);
}

static gboolean
read_all (Importer *self, EmberSource *source, GError **error)
{
  EmberDatabase *database = ember_index_writer_get_database (self->writer);
  g_autoptr (GError) cause = NULL;
  guint64 offset = 0;

  ember_native_code_create_tables (database);
  perf_read_records (source, self->header, receive, self, &offset, &cause);
  perf_order_finish (self->order);
  write_facts (self);
  if (g_cancellable_set_error_if_cancelled (self->cancellable, error) ||
      !perf_profile_finish (self->profile, cause, offset, error))
    return FALSE;
  perf_modules_store (self->modules, database);
  return self->seal == NULL || perf_seal_finish (self->seal, self->modules, self->facts, error);
}

static gboolean
import_with_header (EmberSource *source,
                    PerfHeader *header,
                    EmberIndexWriter *writer,
                    const PerfImportHooks *hooks,
                    GError **error)
{
  GCancellable *cancellable = ember_source_get_cancellable (source);
  g_autoptr (PerfProfile) profile = perf_profile_new (writer, hooks);
  g_autoptr (PerfModules) modules = perf_modules_new (
      header, ember_file_finder_new (ember_source_get_file (source), hooks->root, cancellable));
  g_autoptr (PerfSpaces) spaces = perf_spaces_new ();
  g_autoptr (PerfSeal) seal =
      hooks->sealed != NULL ? perf_seal_new (hooks->sealed, header, cancellable) : NULL;
  g_autoptr (PerfPlaces) places =
      perf_places_new (writer, perf_profile_get_functions (profile), modules, hooks, seal);
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GArray) latest_counts = g_array_new (FALSE, TRUE, sizeof (guint64));
  Importer self = { writer,
                    ember_index_writer_get_facts (writer),
                    header,
                    profile,
                    modules,
                    spaces,
                    places,
                    .seal = seal,
                    .cancellable = cancellable,
                    .chain = chain,
                    .latest_counts = latest_counts };
  g_autoptr (PerfOrder) order = perf_order_new (apply, &self);
  gboolean is_read;

  self.order = order;
  is_read = read_all (&self, source, error);
  ember_id_map_clear (&self.counter_positions);
  return is_read;
}

/* A file that is not of the piped kind must be read twice, which a pipe does not allow. */
static gboolean
needs_copy (EmberSource *source)
{
  EmberReader head = ember_source_get_head (source);

  ember_reader_take (&head, strlen (PERF_MAGIC));
  return ember_reader_u64 (&head) != PERF_PIPED_HEADER_SIZE &&
         g_file_query_file_type (ember_source_get_file (source), 0, NULL) == G_FILE_TYPE_SPECIAL;
}

gboolean
perf_import_with (EmberSource *source, EmberIndexWriter *writer, const PerfImportHooks *hooks, GError **error)
{
  g_autoptr (EmberDraft) copy = NULL;
  g_autoptr (EmberSource) copied = NULL;
  g_autoptr (PerfHeader) header = NULL;

  if (needs_copy (source))
    {
      if ((copy = ember_draft_new_scratch (error)) == NULL ||
          !ember_draft_append_source (copy, source, error) ||
          (copied = ember_source_open_part (source, ember_draft_get_file (copy), error)) == NULL)
        return FALSE;
      source = copied;
    }
  header = perf_header_read (source, error);
  return header != NULL && import_with_header (source, header, writer, hooks, error);
}

gboolean
perf_seal (EmberSource *source, const char *root, GOutputStream *sealed, GError **error)
{
  g_autoptr (EmberDatabase) scratch = ember_database_create (NULL);
  g_autoptr (EmberIndexWriter) writer = ember_index_writer_new (scratch);

  return perf_import_with (source, writer, &(PerfImportHooks){ .root = root, .sealed = sealed }, error);
}

static gboolean
recognise (EmberReader head)
{
  static const char *const magics[] = { PERF_MAGIC, "2ELIFREP", "PERFFILE" };

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (ember_head_has_magic (head, 0, magics[i], strlen (PERF_MAGIC)))
      return TRUE;
  return FALSE;
}

static gboolean
import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  return perf_import_with (source, writer, &(PerfImportHooks){ 0 }, error);
}

const EmberImporter perf_data_importer = { "perf", N_ ("Linux perf recording"), "*.data *.data.old",
                                           recognise, import };
