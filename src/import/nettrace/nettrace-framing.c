#include "nettrace-framing.h"

#include <glib/gi18n.h>

#include "ember-error.h"

#define SERIALIZER_NAME "!FastSerialization.1"
#define NEWEST_SERIALIZED_VERSION 5
#define OLDEST_VERSION 4
#define TRACE_FIELDS_SIZE 48
#define NAME_LIMIT 64
/* Runtimes write about 100 KB. */
#define BLOCK_LIMIT (32 << 20)
/* Holds the rundown of about 100,000 methods. */
#define TAIL_SIZE (48 << 20)
#define BLOCK_SIZE_BITS 24
#define NUMBERED_TRACE_BLOCK 1

enum
{
  TAG_NULL = 1,
  TAG_BEGIN_OBJECT = 5,
  TAG_END_OBJECT = 6
};

typedef struct
{
  char name[NAME_LIMIT + 1]; /* empty at the end of the stream */
  guint32 version;
  guint32 oldest_reader;
} ObjectType;

static const char *const block_names[] = {
  [NETTRACE_BLOCK_END] = "",
  [NETTRACE_BLOCK_EVENTS] = "EventBlock",
  [NETTRACE_BLOCK_METADATA] = "MetadataBlock",
  [NETTRACE_BLOCK_STACKS] = "StackBlock",
  [NETTRACE_BLOCK_SEQUENCE_POINT] = "SPBlock",
};

static const NettraceBlockKind numbered_blocks[] = {
  NETTRACE_BLOCK_END,      NETTRACE_BLOCK_UNKNOWN,         NETTRACE_BLOCK_EVENTS,
  NETTRACE_BLOCK_METADATA, NETTRACE_BLOCK_SEQUENCE_POINT,  NETTRACE_BLOCK_STACKS,
  NETTRACE_BLOCK_THREADS,  NETTRACE_BLOCK_REMOVED_THREADS, NETTRACE_BLOCK_LABELS,
};

EmberReader
nettrace_skip_text (EmberReader *reader)
{
  return ember_reader_slice (reader, ember_reader_varint (reader));
}

char *
nettrace_read_text (EmberReader *reader)
{
  EmberReader text = nettrace_skip_text (reader);

  return text.remaining > 0 ? g_utf8_make_valid ((const char *) text.position, (gssize) text.remaining)
                            : g_strdup ("");
}

static gboolean
expect (gboolean condition, EmberSource *source, GError **error)
{
  if (!condition)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED, _ ("The trace is damaged just before byte %llu"),
                 (unsigned long long) ember_source_get_offset (source));
  return condition;
}

static gboolean
refuse_version (guint32 version, GError **error)
{
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
               _ ("This is version %u of the nettrace format. Emberline reads versions 4 to 6."), version);
  return FALSE;
}

static gboolean
read_u32 (EmberSource *source, guint32 *value, GError **error)
{
  if (!ember_source_read (source, value, sizeof *value, error))
    return FALSE;
  *value = GUINT32_FROM_LE (*value);
  return TRUE;
}

static gboolean
read_tag (EmberSource *source, guint8 expected, GError **error)
{
  guint8 tag;

  return ember_source_read (source, &tag, 1, error) && expect (tag == expected, source, error);
}

static gboolean
read_object_type (EmberSource *source, ObjectType *type, GError **error)
{
  guint32 name_length;
  guint8 tag;

  *type = (ObjectType){ 0 };
  if (!ember_source_read (source, &tag, 1, error))
    return FALSE;
  if (tag == TAG_NULL)
    return TRUE;

  return expect (tag == TAG_BEGIN_OBJECT, source, error) && read_tag (source, TAG_BEGIN_OBJECT, error) &&
         read_tag (source, TAG_NULL, error) && read_u32 (source, &type->version, error) &&
         read_u32 (source, &type->oldest_reader, error) && read_u32 (source, &name_length, error) &&
         expect (name_length > 0 && name_length <= NAME_LIMIT, source, error) &&
         ember_source_read (source, type->name, name_length, error) &&
         read_tag (source, TAG_END_OBJECT, error);
}

static gboolean
read_numbered_block (EmberSource *source, guint *number, GBytes **content, GError **error)
{
  g_autofree guint8 *data = NULL;
  guint32 size;

  if (!read_u32 (source, &size, error))
    return FALSE;
  *number = size >> BLOCK_SIZE_BITS;
  size &= (1 << BLOCK_SIZE_BITS) - 1;
  data = g_malloc (size + 1);
  if (!ember_source_read (source, data, size, error))
    return FALSE;
  *content = g_bytes_new_take (g_steal_pointer (&data), size);
  return TRUE;
}

static void
read_clock (EmberReader *fields, NettraceHeader *header)
{
  for (gsize i = 0; i < G_N_ELEMENTS (header->utc); i++)
    header->utc[i] = ember_reader_u16 (fields);
  header->start_ticks = ember_reader_u64 (fields);
  header->ticks_per_second = ember_reader_u64 (fields);
  header->pointer_size = ember_reader_u32 (fields);
}

static void
read_properties (EmberReader *fields, NettraceHeader *header)
{
  for (guint32 count = ember_reader_u32 (fields); count > 0 && !fields->failed; count--)
    {
      g_autofree char *key = nettrace_read_text (fields);
      g_autofree char *text = nettrace_read_text (fields);
      guint32 value = g_ascii_strtoull (text, NULL, 10);

      if (g_str_equal (key, "ProcessId"))
        header->pid = value;
      else if (g_str_equal (key, "HardwareThreadCount"))
        header->n_processors = value;
      else if (g_str_equal (key, "ExpectedCPUSamplingRate"))
        header->nominal_sample_period = value;
    }
}

static gboolean
read_numbered_header (EmberSource *source, NettraceHeader *header, GError **error)
{
  g_autoptr (GBytes) block = NULL;
  EmberReader fields;
  guint32 minor_version;
  guint number;

  if (!read_u32 (source, &header->version, error))
    return FALSE;
  if (header->version != NETTRACE_TABLES_VERSION)
    return refuse_version (header->version, error);
  if (!read_u32 (source, &minor_version, error) || !read_numbered_block (source, &number, &block, error))
    return FALSE;

  fields = ember_reader_of_bytes (block);
  read_clock (&fields, header);
  read_properties (&fields, header);
  return expect (number == NUMBERED_TRACE_BLOCK && !fields.failed, source, error);
}

static gboolean
read_serialized_header (EmberSource *source, NettraceHeader *header, GError **error)
{
  char name[sizeof SERIALIZER_NAME] = { 0 };
  guint8 bytes[TRACE_FIELDS_SIZE];
  EmberReader fields = ember_reader (bytes, sizeof bytes);
  ObjectType type;

  if (!ember_source_read (source, name, strlen (SERIALIZER_NAME), error) ||
      !expect (g_str_equal (name, SERIALIZER_NAME), source, error) ||
      !read_object_type (source, &type, error) || !expect (g_str_equal (type.name, "Trace"), source, error))
    return FALSE;
  if (type.version < OLDEST_VERSION || type.oldest_reader > NEWEST_SERIALIZED_VERSION)
    return refuse_version (type.version, error);
  if (!ember_source_read (source, bytes, sizeof bytes, error) || !read_tag (source, TAG_END_OBJECT, error))
    return FALSE;

  header->version = MIN (type.version, NEWEST_SERIALIZED_VERSION);
  read_clock (&fields, header);
  header->pid = ember_reader_u32 (&fields);
  header->n_processors = ember_reader_u32 (&fields);
  header->nominal_sample_period = ember_reader_u32 (&fields);
  return TRUE;
}

gboolean
nettrace_read_header (EmberSource *source, NettraceHeader *header, GError **error)
{
  char magic[sizeof NETTRACE_MAGIC];
  guint32 name_length;

  *header = (NettraceHeader){ 0 };
  /* From version 6 on, a zero stands where the length of the serializer's name was. */
  return ember_source_read (source, magic, strlen (NETTRACE_MAGIC), error) &&
         read_u32 (source, &name_length, error) &&
         (name_length == 0 ? read_numbered_header : read_serialized_header) (source, header, error) &&
         expect (header->ticks_per_second > 0 && (header->pointer_size == 4 || header->pointer_size == 8),
                 source, error);
}

static NettraceBlockKind
kind_of_block (const char *name)
{
  for (gsize kind = 0; kind < G_N_ELEMENTS (block_names); kind++)
    if (g_str_equal (block_names[kind], name))
      return kind;
  return NETTRACE_BLOCK_UNKNOWN;
}

static gboolean
read_serialized_block (EmberSource *source, NettraceBlockKind *kind, GBytes **content, GError **error)
{
  g_autofree guint8 *data = NULL;
  guint8 padding[4];
  ObjectType type;
  guint32 size;

  if (!read_object_type (source, &type, error))
    return FALSE;
  *kind = kind_of_block (type.name);
  if (*kind == NETTRACE_BLOCK_END)
    return TRUE;

  /* The content is aligned from the start of the file, not of the block. */
  if (!read_u32 (source, &size, error) || !expect (size <= BLOCK_LIMIT, source, error) ||
      !ember_source_read (source, padding, -ember_source_get_offset (source) % sizeof padding, error))
    return FALSE;

  data = g_malloc (size + 1);
  if (!ember_source_read (source, data, size + 1, error) ||
      !expect (data[size] == TAG_END_OBJECT, source, error))
    return FALSE;
  *content = g_bytes_new_take (g_steal_pointer (&data), size);
  return TRUE;
}

gboolean
nettrace_read_block (EmberSource *source,
                     const NettraceHeader *header,
                     NettraceBlockKind *kind,
                     GBytes **content,
                     GError **error)
{
  guint number;

  if (header->version < NETTRACE_TABLES_VERSION)
    return read_serialized_block (source, kind, content, error);
  if (!read_numbered_block (source, &number, content, error))
    return FALSE;
  *kind = number < G_N_ELEMENTS (numbered_blocks) ? numbered_blocks[number] : NETTRACE_BLOCK_UNKNOWN;
  return TRUE;
}

gboolean
nettrace_jump_to_tail (EmberSource *source, const NettraceHeader *header)
{
  /* How every runtime begins a block of metadata: the tags, two versions, and the name. */
  static const char mark[] = "\5\5\1\2\0\0\0\2\0\0\0\15\0\0\0MetadataBlock\6";

  return header->version < NETTRACE_TABLES_VERSION &&
         ember_source_jump_to_tail (source, TAIL_SIZE, mark, sizeof mark - 1);
}
