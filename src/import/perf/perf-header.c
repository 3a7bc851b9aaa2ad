#include "perf-header.h"

#include <glib/gi18n.h>

#include "ember-elf.h"
#include "ember-error.h"

#define FILE_HEADER_SIZE 104
#define SECTION_SIZE 16
/* Of all that comes before the data, and of all that comes after it. */
#define HEADER_LIMIT (64 << 20)
#define READ_STEP (1 << 16)
#define EVENT_LIMIT 4096
#define BUILD_ID_ROOM 20
#define MISC_BUILD_ID_HAS_SIZE 0x8000

enum
{
  FEATURE_BUILD_ID = 2,
  FEATURE_RELEASE = 4,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_PROCESSORS = 7,
  FEATURE_COMMAND_LINE = 11,
  FEATURE_EVENT_NAMES = 12,
  FEATURE_FOLDER = 24,
  FEATURE_CLOCK = 29,
  N_FEATURES = 64, /* of 256, but perf has used half of these */
};

/* The file without its data. */
typedef struct
{
  GByteArray *front;
  GByteArray *back;
  guint64 back_offset;
} Covers;

const char *
perf_read_text (EmberReader *reader)
{
  const guint8 *end = reader->remaining > 0 ? memchr (reader->position, 0, reader->remaining) : NULL;
  const guint8 *text =
      ember_reader_take (reader, end != NULL ? (gsize) (end - reader->position) + 1 : G_MAXSIZE);

  return text != NULL ? (const char *) text : "";
}

static const char *
read_sized_text (PerfHeader *self, EmberReader *reader)
{
  EmberReader room = ember_reader_slice (reader, ember_reader_u32 (reader));
  g_autofree char *text = g_utf8_make_valid (perf_read_text (&room), -1);

  return g_string_chunk_insert (self->texts, text);
}

static char *
guess_name (const struct perf_event_attr *attributes)
{
  static const char *const hardware[] = { "cycles",       "instructions", "cache-references",
                                          "cache-misses", "branches",     "branch-misses" };
  static const char *const software[] = { "cpu-clock",      "task-clock",   "page-faults", "context-switches",
                                          "cpu-migrations", "minor-faults", "major-faults" };

  if (attributes->type == PERF_TYPE_HARDWARE && attributes->config < G_N_ELEMENTS (hardware))
    return g_strdup (hardware[attributes->config]);
  if (attributes->type == PERF_TYPE_SOFTWARE && attributes->config < G_N_ELEMENTS (software))
    return g_strdup (software[attributes->config]);
  return g_strdup_printf ("event-%u-%llx", attributes->type, attributes->config);
}

/* The kernel's structure has grown over the years, and says how large it is. */
static gboolean
add_event (PerfHeader *self, EmberReader attributes, EmberReader ids)
{
  PerfEvent *event;

  if (attributes.remaining < PERF_ATTR_SIZE_VER0 || ids.failed || self->events->len == EVENT_LIMIT)
    return FALSE;
  event = g_new0 (PerfEvent, 1);
  ember_reader_copy (&attributes, &event->attributes, MIN (attributes.remaining, sizeof event->attributes));
  event->name = guess_name (&event->attributes);
  event->position = self->events->len;
  g_ptr_array_add (self->events, event);
  while (ids.remaining >= sizeof (guint64))
    *ember_id_map_slot (&self->events_by_id, ember_reader_u64 (&ids)) = self->events->len;
  return TRUE;
}

static void
name_event (PerfHeader *self, guint position, const char *name)
{
  PerfEvent *event = position < self->events->len ? g_ptr_array_index (self->events, position) : NULL;

  if (event != NULL && name[0] != '\0')
    {
      g_free (event->name);
      event->name = g_utf8_make_valid (name, -1);
    }
}

static void
read_event_names (PerfHeader *self, EmberReader content)
{
  guint32 count = ember_reader_u32 (&content);
  guint32 attributes_size = ember_reader_u32 (&content);

  for (guint32 i = 0; i < count && !content.failed; i++)
    {
      gsize n_ids;

      ember_reader_take (&content, attributes_size);
      n_ids = ember_reader_u32 (&content);
      name_event (self, i, read_sized_text (self, &content));
      ember_reader_take (&content, n_ids * sizeof (guint64));
    }
}

static void
read_build_id (PerfHeader *self, guint16 misc, EmberReader body)
{
  const guint8 *id = (ember_reader_u32 (&body), ember_reader_take (&body, BUILD_ID_ROOM));
  guint8 size = (guint8) ember_reader_u32 (&body);
  const char *path = perf_read_text (&body);

  if (!body.failed)
    g_hash_table_insert (self->build_ids, g_strdup (path),
                         ember_build_id_to_text (id, misc & MISC_BUILD_ID_HAS_SIZE ? MIN (size, BUILD_ID_ROOM)
                                                                                   : BUILD_ID_ROOM));
}

static void
read_build_ids (PerfHeader *self, EmberReader content)
{
  while (content.remaining > 0)
    {
      guint16 misc = (ember_reader_u32 (&content), ember_reader_u16 (&content));
      gsize size = ember_reader_u16 (&content);

      read_build_id (self, misc, ember_reader_slice (&content, size - sizeof (struct perf_event_header)));
    }
}

/* It is perf's own, of which the part after "--" is the program's. */
static void
read_command_line (PerfHeader *self, EmberReader content)
{
  g_autoptr (GString) line = g_string_new (NULL);
  gboolean is_in_program = FALSE;

  for (guint32 n_left = ember_reader_u32 (&content); n_left > 0 && content.remaining > 0; n_left--)
    {
      const char *word = read_sized_text (self, &content);

      g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", word);
      if (!is_in_program && g_str_equal (word, "--"))
        {
          is_in_program = TRUE;
          g_string_truncate (line, 0);
        }
    }
  self->command_line = g_string_chunk_insert (self->texts, line->str);
}

static void
read_clock (PerfHeader *self, EmberReader content)
{
  guint64 utc = (ember_reader_u64 (&content), ember_reader_u64 (&content));

  self->clock_to_utc = (gint64) (utc - ember_reader_u64 (&content));
}

static void
keep_feature (PerfHeader *self, guint64 number, EmberReader content)
{
  GByteArray *bytes = g_byte_array_append (g_byte_array_new (), (const guint8 *) &number, sizeof number);

  g_ptr_array_add (self->features, g_byte_array_free_to_bytes (
                                       g_byte_array_append (bytes, content.position, content.remaining)));
}

static void
read_feature (PerfHeader *self, guint64 number, EmberReader content)
{
  EmberReader whole = content;

  switch (number)
    {
    case FEATURE_BUILD_ID:
      read_build_ids (self, content);
      return;
    case FEATURE_EVENT_NAMES:
      read_event_names (self, content);
      return;
    case FEATURE_RELEASE:
      self->release = read_sized_text (self, &content);
      break;
    case FEATURE_ARCHITECTURE:
      self->architecture = read_sized_text (self, &content);
      break;
    case FEATURE_PROCESSORS:
      self->n_processors = ember_reader_u64 (&content) >> 32;
      break; /* those online */
    case FEATURE_COMMAND_LINE:
      read_command_line (self, content);
      break;
    case FEATURE_CLOCK:
      read_clock (self, content);
      break;
    default:
      return;
    }
  keep_feature (self, number, whole);
}

gboolean
perf_header_take_record (PerfHeader *self, const PerfRecord *record)
{
  EmberReader body = record->body;
  EmberReader peek = body;
  guint64 first_word = ember_reader_u64 (&peek);

  if (record->type == PERF_RECORD_HEADER_ATTR)
    {
      EmberReader attributes = ember_reader_slice (&body, MAX (first_word >> 32, PERF_ATTR_SIZE_VER0));

      return add_event (self, attributes, body);
    }
  if (record->type == PERF_RECORD_HEADER_BUILD_ID)
    read_build_id (self, record->misc, body);
  else if (record->type == PERF_RECORD_HEADER_FEATURE)
    read_feature (self, first_word, peek);
  else if (record->type == PERF_RECORD_EVENT_UPDATE && first_word == PERF_EVENT_UPDATE_NAME)
    {
      guint32 position = ember_id_map_lookup (&self->events_by_id, ember_reader_u64 (&peek)) - 1;

      name_event (self, position, perf_read_text (&peek));
    }
  return TRUE;
}

/* Reads an offset and a size from @table. Returns: a reader of those bytes, which fails if they are not at
 * hand. */
static EmberReader
read_section (const Covers *covers, EmberReader *table)
{
  guint64 offset = ember_reader_u64 (table);
  guint64 size = ember_reader_u64 (table);
  gboolean is_at_back = covers->back->len > 0 && offset >= covers->back_offset;
  const GByteArray *cover = is_at_back ? covers->back : covers->front;
  EmberReader reader = ember_reader (cover->data, cover->len);

  if (table->failed)
    return *table;
  if (size > 0)
    ember_reader_take (&reader, offset - (is_at_back ? covers->back_offset : 0));
  return ember_reader_slice (&reader, size);
}

static gboolean
read_events (PerfHeader *self, const Covers *covers, EmberReader entries, guint64 entry_size)
{
  while (entries.remaining > 0)
    {
      EmberReader attributes = ember_reader_slice (&entries, entry_size - SECTION_SIZE);

      if (!add_event (self, attributes, read_section (covers, &entries)))
        return FALSE;
    }
  return self->events->len > 0;
}

static void
read_features (PerfHeader *self, const Covers *covers, guint64 mask)
{
  EmberReader table = ember_reader (covers->back->data, covers->back->len);

  for (guint number = 0; number < N_FEATURES; number++)
    if (mask >> number & 1)
      {
        EmberReader content = read_section (covers, &table);

        if (!content.failed)
          read_feature (self, number, content);
        else if (covers->back->len < HEADER_LIMIT)
          self->is_unfinished = TRUE;
      }
}

/* The build ids are there, and are needed before the first sample is unwound. */
static void
read_back_cover (EmberSource *source, Covers *covers)
{
  g_autoptr (EmberSource) ahead =
      ember_source_open (ember_source_get_file (source), ember_source_get_cancellable (source), NULL);
  gsize n_read = READ_STEP;

  if (ahead == NULL || !ember_source_skip (ahead, covers->back_offset, NULL))
    return;
  while (n_read == READ_STEP && covers->back->len < HEADER_LIMIT)
    {
      guint length = covers->back->len;

      ember_source_read_up_to (ahead, g_byte_array_set_size (covers->back, length + READ_STEP)->data + length,
                               READ_STEP, &n_read, NULL);
      g_byte_array_set_size (covers->back, length + n_read);
    }
}

static gboolean
read_front_to (EmberSource *source, GByteArray *front, guint size, GError **error)
{
  guint length = front->len;

  return ember_source_read (source, g_byte_array_set_size (front, size)->data + length, size - length, error);
}

static gboolean
refuse (GError **error, EmberError code, const char *message)
{
  g_set_error_literal (error, EMBER_ERROR, (int) code, message);
  return FALSE;
}

static gboolean
read_covers (PerfHeader *self, EmberSource *source, GError **error)
{
  g_autoptr (GByteArray) front = g_byte_array_set_size (g_byte_array_new (), FILE_HEADER_SIZE);
  g_autoptr (GByteArray) back = g_byte_array_new ();
  Covers covers = { front, back };
  struct
  {
    guint64 entry_size;
    guint64 events[2];
    guint64 data_offset;
    guint64 data_size;
    guint64 unused[2];
    guint64 features[4];
  } fields;
  EmberReader events = ember_reader (fields.events, sizeof fields.events);

  if (!ember_source_read (source, &fields, sizeof fields, error))
    return FALSE;
  if (fields.features[0] >> FEATURE_FOLDER & 1)
    return refuse (error, EMBER_ERROR_UNSUPPORTED,
                   _ ("This is part of a recording made with “perf record --threads”. Join the parts with "
                      "“perf inject -i FOLDER -o FILE”."));
  if (fields.data_offset < FILE_HEADER_SIZE || fields.data_offset > HEADER_LIMIT ||
      fields.data_size > G_MAXINT64)
    return refuse (error, EMBER_ERROR_DAMAGED, _ ("The header of this perf.data is damaged"));
  if (!read_front_to (source, front, fields.data_offset, error))
    return FALSE;

  /* perf fills the size in last of all, so it is 0 if perf was killed. */
  self->is_unfinished = fields.data_size == 0;
  if (!self->is_unfinished)
    {
      covers.back_offset = self->data_end = fields.data_offset + fields.data_size;
      read_back_cover (source, &covers);
    }
  if (!read_events (self, &covers, read_section (&covers, &events), fields.entry_size))
    return refuse (error, EMBER_ERROR_DAMAGED, _ ("The list of events in this perf.data is damaged"));
  read_features (self, &covers, fields.features[0]);
  return TRUE;
}

static void
event_free (gpointer event)
{
  g_free (((PerfEvent *) event)->name);
  g_free (event);
}

PerfHeader *
perf_header_read (EmberSource *source, GError **error)
{
  g_autoptr (PerfHeader) self = g_new0 (PerfHeader, 1);
  struct
  {
    char magic[8];
    guint64 size;
  } start;

  self->events = g_ptr_array_new_with_free_func (event_free);
  self->features = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  self->build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->texts = g_string_chunk_new (1 << 10);
  self->release = self->architecture = self->command_line = "";
  if (!ember_source_read (source, &start, sizeof start, error))
    return NULL;
  if (memcmp (start.magic, PERF_MAGIC, sizeof start.magic) != 0)
    {
      refuse (error, EMBER_ERROR_UNSUPPORTED,
              _ ("This perf.data is from a big-endian machine, or from before Linux 3.4. Open the output of "
                 "“perf script” instead."));
      return NULL;
    }
  self->is_piped = start.size == PERF_PIPED_HEADER_SIZE;
  return self->is_piped || read_covers (self, source, error) ? g_steal_pointer (&self) : NULL;
}

void
perf_header_free (PerfHeader *self)
{
  g_ptr_array_unref (self->events);
  g_ptr_array_unref (self->features);
  g_hash_table_unref (self->build_ids);
  g_string_chunk_free (self->texts);
  ember_id_map_clear (&self->events_by_id);
  g_free (self);
}

const PerfEvent *
perf_header_find_event (const PerfHeader *self, guint64 id)
{
  guint32 position = ember_id_map_lookup (&self->events_by_id, id);

  /* What perf makes up itself, such as the mappings of a running process, has the id 0. */
  if (position == 0 && self->events->len > 0 && (id == 0 || self->events->len == 1))
    position = 1;
  return position > 0 ? g_ptr_array_index (self->events, position - 1) : NULL;
}

const char *
perf_header_find_build_id (const PerfHeader *self, const char *path)
{
  const char *id = g_hash_table_lookup (self->build_ids, path);

  return id != NULL ? id : "";
}
