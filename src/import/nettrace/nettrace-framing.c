#include "nettrace-framing.h"

#include <glib/gi18n.h>

#include "ember-error.h"

#define SERIALIZER_NAME "!FastSerialization.1"
#define NEWEST_VERSION 5
#define OLDEST_VERSION 4
#define TRACE_FIELDS_SIZE 48
#define NAME_LIMIT 64
/* Runtimes write about 100 KB. */
#define BLOCK_LIMIT (32 << 20)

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
               _ ("This is version %u of the nettrace format. Emberline reads versions 4 and 5, which "
                  "“dotnet-trace collect” writes."),
               version);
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
read_signature (EmberSource *source, GError **error)
{
  char text[sizeof SERIALIZER_NAME] = { 0 };
  guint32 length;
  guint32 version;

  if (!ember_source_read (source, text, strlen (NETTRACE_MAGIC), error) || !read_u32 (source, &length, error))
    return FALSE;

  /* From version 6 on, a zero and the version stand where the serializer's name was. */
  if (length == 0)
    return read_u32 (source, &version, error) && refuse_version (version, error);
  return ember_source_read (source, text, strlen (SERIALIZER_NAME), error) &&
         expect (g_str_equal (text, SERIALIZER_NAME), source, error);
}

gboolean
nettrace_read_header (EmberSource *source, NettraceHeader *header, GError **error)
{
  guint8 bytes[TRACE_FIELDS_SIZE];
  EmberReader fields = ember_reader (bytes, sizeof bytes);
  ObjectType type;

  if (!read_signature (source, error) || !read_object_type (source, &type, error) ||
      !expect (g_str_equal (type.name, "Trace"), source, error))
    return FALSE;
  if (type.version < OLDEST_VERSION || type.oldest_reader > NEWEST_VERSION)
    return refuse_version (type.version, error);
  if (!ember_source_read (source, bytes, sizeof bytes, error) || !read_tag (source, TAG_END_OBJECT, error))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (header->utc); i++)
    header->utc[i] = ember_reader_u16 (&fields);
  header->start_ticks = ember_reader_u64 (&fields);
  header->ticks_per_second = ember_reader_u64 (&fields);
  header->pointer_size = ember_reader_u32 (&fields);
  header->pid = ember_reader_u32 (&fields);
  header->n_processors = ember_reader_u32 (&fields);
  header->nominal_sample_period = ember_reader_u32 (&fields);
  return expect (header->ticks_per_second > 0 && (header->pointer_size == 4 || header->pointer_size == 8),
                 source, error);
}

static NettraceBlockKind
kind_of_block (const char *name)
{
  NettraceBlockKind kind = NETTRACE_BLOCK_END;

  while (kind < NETTRACE_BLOCK_UNKNOWN && !g_str_equal (block_names[kind], name))
    kind++;
  return kind;
}

gboolean
nettrace_read_block (EmberSource *source, NettraceBlockKind *kind, GBytes **content, GError **error)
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
