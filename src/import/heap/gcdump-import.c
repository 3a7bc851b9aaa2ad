/* The .gcdump of dotnet-gcdump, dotnet-monitor and PerfView. */

#include <glib/gi18n.h>
#include <math.h>

#include "dotnet-heap-types.h"
#include "dotnet/dotnet-ownership.h"
#include "ember-error.h"
#include "ember-importers.h"
#include "gcdump-stream.h"

#define OLDEST_VERSION 9
#define NEWEST_VERSION 10
#define CLASS_NAME_END 128
/* dotnet-gcdump stops describing objects here, and still reports success. */
#define COLLECTOR_LIMIT 10000000
/* Sound dumps have a few nodes that were referred to and never described. */
#define UNDEFINED_TOLERANCE 50
#define MULTIPLIER_LIMIT 1e9
#define UNIX_EPOCH_SECONDS G_GINT64_CONSTANT (62135596800)
#define TICKS_PER_SECOND 10000000

/* One type may have several entries, for its instances of different sizes. */
typedef struct
{
  char *name;
  char *module;
  gint32 default_size;
  double count_multiplier;
  double size_multiplier;
  guint32 types[2]; /* of its objects, and of its pseudo-nodes */
  gint64 n_objects;
} Entry;

typedef struct
{
  GcdumpStream stream;
  EmberIndexWriter *writer;
  EmberHeapDraft *draft;
  GArray *entries;
  GBytes *offsets;
  GBytes *records;
  EmberHeapGraph graph;
  guint64 stated_size;
  guint32 n_undefined;
} Dump;

static gboolean
gcdump_recognise (EmberReader head)
{
  return ember_head_has_magic (head, 0, GCDUMP_SIGNATURE, sizeof GCDUMP_SIGNATURE - 1) &&
         (head.remaining < CLASS_NAME_END ||
          memmem (head.position, CLASS_NAME_END, "GCHeapDump", strlen ("GCHeapDump")) != NULL);
}

static void
refuse_unless (Dump *self, gboolean is_supported, const char *message)
{
  if (!is_supported && self->stream.error == NULL)
    g_set_error_literal (&self->stream.error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED, message);
}

/* Cuts off a suffix such as " (Bytes > 10K)" or " (NoPtrs,ElemSize=2)". */
static void
drop_size_note (char *name)
{
  char *note = g_strrstr (name, " (");

  if (note != NULL && g_str_has_suffix (note, ")") &&
      (g_str_has_prefix (note, " (Bytes > ") || g_str_has_prefix (note, " (Ptrs") ||
       g_str_has_prefix (note, " (NoPtrs")))
    *note = '\0';
}

static void
entry_clear (gpointer entry)
{
  g_free (((Entry *) entry)->name);
  g_free (((Entry *) entry)->module);
}

static void
read_entries (Dump *self)
{
  for (guint32 count = gcdump_read_count (&self->stream); count > 0 && self->stream.error == NULL; count--)
    {
      Entry entry = { .name = gcdump_read_text (&self->stream) };
      g_autofree char *path = NULL;

      drop_size_note (entry.name);
      entry.default_size = (gint32) gcdump_read_number (&self->stream, 4);
      path = gcdump_read_text (&self->stream);
      entry.module = dotnet_module_name (path);
      g_array_append_val (self->entries, entry);
    }
}

static void
read_graph (Dump *self)
{
  GcdumpStream *stream = &self->stream;
  GcdumpClass class = { 0 };
  gsize size;

  gcdump_require (stream, gcdump_begin_object (stream, &class), _ ("it has no graph"));
  refuse_unless (self, class.minimum_reader_version == 0,
                 _ ("This heap dump is of a .NET Native program, whose type names are in other files. It "
                    "cannot be read."));
  self->stated_size = gcdump_read_number (stream, 8);
  self->graph.root = (guint32) gcdump_read_number (stream, 4);
  read_entries (self);
  self->offsets = gcdump_read_array (stream, sizeof (guint32));
  self->records = gcdump_read_array (stream, 1);
  self->graph.address = g_bytes_unref_to_data (gcdump_read_array (stream, sizeof (guint64)), &size);
  self->graph.n_nodes = (guint32) (size / sizeof (guint64));
  gcdump_require (
      stream, g_bytes_get_size (self->offsets) == size / 2 && self->graph.n_nodes < EMBER_HEAP_LIMIT,
      _ ("its two counts of objects differ. Dumps in the “very large graph” mode cannot be read"));
  gcdump_require (stream, self->graph.root < self->graph.n_nodes, _ ("it has no root"));
  gcdump_end_object (stream);
}

static void
skip_heap_layout (GcdumpStream *stream)
{
  GcdumpClass class = { 0 };

  if (gcdump_begin_object (stream, &class)) /* JSHeapInfo, which has no fields */
    gcdump_end_object (stream);
  if (!gcdump_begin_object (stream, &class))
    return;
  gcdump_read_number (stream, 8);
  for (guint32 count = gcdump_read_count (stream); count > 0 && gcdump_begin_object (stream, &class); count--)
    {
      for (int bound = 0; bound < (class.version >= 1 ? 7 : 6); bound++)
        gcdump_read_number (stream, 8);
      gcdump_end_object (stream);
    }
  gcdump_end_object (stream);
}

/* Only PerfView fills these in. */
static void
read_process (Dump *self)
{
  EmberFacts *facts = ember_index_writer_get_facts (self->writer);
  g_autoptr (GDateTime) taken = NULL;
  g_autofree char *started = NULL;
  g_autofree char *process = NULL;
  gint64 seconds;

  gcdump_skip_text (&self->stream); /* the log */
  seconds = (gint64) (gcdump_read_number (&self->stream, 8) / TICKS_PER_SECOND) - UNIX_EPOCH_SECONDS;
  taken = seconds > 0 ? g_date_time_new_from_unix_utc (seconds) : NULL;
  /* It is the collector's local time, in a zone that is not recorded. */
  started = taken != NULL ? g_date_time_format (taken, "%Y-%m-%dT%H:%M:%S") : g_strdup ("");
  gcdump_skip_text (&self->stream); /* the machine */
  process = gcdump_read_text (&self->stream);

  facts->is_untimed = TRUE;
  facts->started = ember_index_writer_keep (self->writer, started);
  facts->process_name = ember_index_writer_keep (self->writer, process);
  facts->pid = (gint64) gcdump_read_number (&self->stream, 4);
  gcdump_read_number (&self->stream, 8); /* committed memory */
  gcdump_read_number (&self->stream, 8); /* the working set */
}

static double
check_multiplier (float multiplier)
{
  return isfinite (multiplier) && multiplier > 1 ? MIN (multiplier, MULTIPLIER_LIMIT) : 1;
}

static void
read_details (Dump *self)
{
  g_autoptr (GBytes) multipliers = NULL;
  EmberReader by_entry;
  float count_multiplier;
  float size_multiplier;

  gcdump_read_number (&self->stream, 1); /* whether pointers have 64 bits */
  count_multiplier = gcdump_read_float (&self->stream);
  size_multiplier = gcdump_read_float (&self->stream);
  skip_heap_layout (&self->stream);
  read_process (self);
  multipliers = gcdump_read_array (&self->stream, sizeof (float));

  by_entry = ember_reader_of_bytes (multipliers);
  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);

      if (by_entry.remaining > 0)
        count_multiplier = size_multiplier = ember_reader_float (&by_entry);
      entry->count_multiplier = check_multiplier (count_multiplier);
      entry->size_multiplier = check_multiplier (size_multiplier);
      if (entry->count_multiplier > 1 || entry->size_multiplier > 1)
        self->draft->snapshot.flaws |= EMBER_HEAP_SAMPLED;
    }
}

/* Signed, with the most significant seven bits first. */
static inline gint64
read_varint (EmberReader *record)
{
  guint8 byte = ember_reader_u8 (record);
  gint64 value = (byte & 0x3f) - (byte & 0x40);

  for (int length = 1; byte & 0x80; length++)
    {
      if (length == 5)
        ember_reader_fail (record);
      byte = ember_reader_u8 (record);
      value = value * 128 + (byte & 0x7f);
    }
  return value;
}

static guint32
intern_type (Dump *self, Entry *entry, gboolean is_root)
{
  const char *program = ember_index_writer_get_facts (self->writer)->process_name;
  guint32 id;

  if (is_root)
    return dotnet_heap_intern_root (self->draft, self->writer, entry->name);
  id = ember_heap_draft_intern_type (self->draft, entry->name, EMBER_ROOT_NONE);
  dotnet_heap_describe_type (ember_heap_draft_edit_type (self->draft, id), self->writer, entry->module,
                             program);
  self->draft->snapshot.n_unnamed_types += g_str_has_prefix (entry->name, "UNKNOWN 0x");
  return id;
}

/* Reads a record up to its children. Returns: the size that the file gives the node, or -1. */
static gint64
decode_node (Dump *self, guint32 node, EmberReader *record)
{
  EmberHeapGraph *graph = &self->graph;
  guint64 head = (guint64) read_varint (record);
  gboolean is_root;
  Entry *entry;
  gint64 size;

  if (head >> 1 >= self->entries->len)
    return -1;
  entry = &g_array_index (self->entries, Entry, head >> 1);
  size = head & 1 ? read_varint (record) : entry->default_size;
  graph->address[node] = GUINT64_FROM_LE (graph->address[node]);
  /* The first entry is UNDEFINED, for nodes that were referred to and never described. */
  is_root = graph->address[node] == 0 || head >> 1 == 0 || node == graph->root;
  self->n_undefined += head >> 1 == 0;
  entry->n_objects += !is_root;
  if (entry->types[is_root] == 0)
    entry->types[is_root] = intern_type (self, entry, is_root);
  graph->type[node] = entry->types[is_root];
  graph->size[node] = (guint64) ((double) CLAMP (size, 0, G_MAXINT32) * entry->size_multiplier + 0.5);
  return size;
}

static gboolean
decode_records (Dump *self, guint64 *total_size)
{
  EmberHeapGraph *graph = &self->graph;
  EmberReader offsets = ember_reader_of_bytes (self->offsets);
  const EmberReader records = ember_reader_of_bytes (self->records);
  /* An edge takes at least a byte, unless a damaged file has nodes share a record. */
  gsize capacity = MIN (records.remaining, EMBER_HEAP_LIMIT);
  guint32 n_edges = 0;

  graph->type = g_new0 (guint32, graph->n_nodes);
  graph->size = g_new0 (guint64, graph->n_nodes);
  graph->first_edge = g_new0 (guint32, graph->n_nodes + 1);
  graph->target = g_new0 (guint32, capacity + 1);
  for (guint32 node = 0; node < graph->n_nodes; node++)
    {
      EmberReader record = records;
      gint64 size;

      ember_reader_take (&record, ember_reader_u32 (&offsets));
      size = decode_node (self, node, &record);
      for (gint64 count = read_varint (&record); count != 0; count--)
        {
          guint64 target = (guint64) (node + read_varint (&record));

          if (target >= graph->n_nodes || n_edges == capacity || record.failed)
            return FALSE;
          graph->target[n_edges++] = (guint32) target;
        }
      if (size < 0 || record.failed)
        return FALSE;
      *total_size += (guint64) size;
      graph->first_edge[node + 1] = n_edges;
    }
  return TRUE;
}

static void
store (Dump *self)
{
  guint32 n_nodes = self->graph.n_nodes;

  for (guint i = 0; i < self->entries->len; i++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, i);

      ember_heap_draft_edit_type (self->draft, entry->types[FALSE])->count +=
          llround ((double) entry->n_objects * entry->count_multiplier);
    }
  if (n_nodes >= COLLECTOR_LIMIT &&
      (self->n_undefined > 1 || n_nodes < COLLECTOR_LIMIT + COLLECTOR_LIMIT / 100))
    self->draft->snapshot.flaws |= EMBER_HEAP_CAPPED;
  else if (self->n_undefined > UNDEFINED_TOLERANCE)
    self->draft->snapshot.flaws |= EMBER_HEAP_INCOMPLETE;
  ember_heap_draft_store_graph (self->draft, &self->graph);
  ember_heap_draft_store_types (self->draft);
}

static gboolean
read_dump (Dump *self)
{
  GcdumpStream *stream = &self->stream;
  GcdumpClass class = { 0 };
  guint64 total_size = 0;

  ember_source_skip (stream->source, sizeof GCDUMP_SIGNATURE - 1, &stream->error);
  gcdump_require (stream, gcdump_begin_object (stream, &class), _ ("it has no graph"));
  refuse_unless (
      self, class.version >= OLDEST_VERSION && class.minimum_reader_version <= NEWEST_VERSION,
      _ ("This heap dump is in a version that cannot be read. Emberline reads versions 9 and 10."));
  read_graph (self);
  read_details (self);
  return stream->error == NULL &&
         gcdump_require (stream, decode_records (self, &total_size),
                         _ ("an object has a type, a size or a reference that cannot be")) &&
         gcdump_require (stream, total_size == self->stated_size,
                         _ ("the sizes of its objects do not add up to the total that it states"));
}

static gboolean
gcdump_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (EmberHeapDraft) draft = ember_heap_draft_new (writer);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  Dump self = { { source }, writer, draft, entries };
  gboolean is_read;

  g_array_set_clear_func (entries, entry_clear);
  is_read = read_dump (&self);
  g_bytes_unref (self.offsets);
  g_bytes_unref (self.records);
  if (is_read)
    store (&self);
  else
    g_propagate_error (error, self.stream.error);
  ember_heap_graph_clear (&self.graph);
  return is_read;
}

const EmberImporter gcdump_importer = { "gcdump", N_ (".NET heap dump"), "*.gcdump", gcdump_recognise,
                                        gcdump_import };
