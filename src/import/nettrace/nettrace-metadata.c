#include "nettrace-metadata.h"

#include "ember-payload.h"
#include "nettrace-known-events.h"

#define DEPTH_LIMIT 16

enum
{
  TYPE_STRUCT = 1,
  TYPE_ARRAY = 19
};

enum
{
  TAG_OPCODE = 1,
  TAG_FIELDS = 2
};

static const char *const provider_names[] = {
  [NETTRACE_PROVIDER_RUNTIME] = "Microsoft-Windows-DotNETRuntime",
  [NETTRACE_PROVIDER_RUNDOWN] = "Microsoft-Windows-DotNETRuntimeRundown",
  [NETTRACE_PROVIDER_SAMPLER] = "Microsoft-DotNETCore-SampleProfiler",
  [NETTRACE_PROVIDER_PRIVATE] = "Microsoft-Windows-DotNETRuntimePrivate",
};

/* By System.TypeCode. */
static const char *const type_words[] = {
  [3] = "bool", [4] = "char", [5] = "i8",    [6] = "u8",    [7] = "i16",
  [8] = "u16",  [9] = "i32",  [10] = "u32",  [11] = "i64",  [12] = "u64",
  [13] = "f32", [14] = "f64", [16] = "time", [17] = "guid", [18] = "str",
};

static void
append_field (GString *layout, guint32 type, const char *name, const GString *members, EmberReader *reader)
{
  if (type == TYPE_STRUCT)
    {
      ember_layout_append (layout, "{", name);
      g_string_append_printf (layout, "%s} ", members->str);
    }
  else if (type < G_N_ELEMENTS (type_words) && type_words[type] != NULL)
    ember_layout_append (layout, type_words[type], name);
  else
    ember_reader_fail (reader);
}

/* In the original form the name comes last, and there are no arrays. */
static void
read_fields (EmberReader *reader, GString *layout, guint depth)
{
  for (guint32 count = ember_reader_u32 (reader); count > 0 && !reader->failed; count--)
    {
      g_autoptr (GString) members = g_string_new (NULL);
      g_autofree char *name = NULL;
      guint32 type = ember_reader_u32 (reader);

      if (depth > DEPTH_LIMIT)
        ember_reader_fail (reader);
      if (type == TYPE_STRUCT)
        read_fields (reader, members, depth + 1);
      name = ember_reader_utf16 (reader);
      append_field (layout, type, name, members, reader);
    }
}

/* In the form that version 5 added, each field has a size and the name comes first. */
static void
read_tagged_fields (EmberReader *reader, GString *layout, guint depth)
{
  for (guint32 count = ember_reader_u32 (reader); count > 0 && !reader->failed; count--)
    {
      g_autoptr (GString) members = g_string_new (NULL);
      EmberReader field = ember_reader_slice (reader, ember_reader_u32 (reader) - sizeof (guint32));
      g_autofree char *name = ember_reader_utf16 (&field);
      guint32 type = ember_reader_u32 (&field);

      if (type == TYPE_ARRAY)
        {
          ember_layout_append (layout, "[", name);
          type = ember_reader_u32 (&field);
        }
      if (type == TYPE_STRUCT && depth <= DEPTH_LIMIT)
        read_tagged_fields (&field, members, depth + 1);
      append_field (layout, type, name, members, &field);
      if (field.failed)
        ember_reader_fail (reader);
    }
}

/* Files that call themselves version 4 have these too. */
static void
read_tags (NettraceMetadata *self, EmberReader *reader, GString *layout)
{
  while (reader->remaining > 0)
    {
      guint32 size = ember_reader_u32 (reader);
      guint8 kind = ember_reader_u8 (reader);
      EmberReader tag = ember_reader_slice (reader, size);

      if (kind == TAG_OPCODE)
        self->opcode = ember_reader_u8 (&tag);
      else if (kind == TAG_FIELDS)
        read_tagged_fields (&tag, g_string_truncate (layout, 0), 0);
    }
}

static void
complete_from_table (NettraceMetadata *self, GString *layout, guint pointer_size)
{
  const NettraceKnownEvent *known = nettrace_find_known_event (self->provider, self->id);

  if (self->name[0] == '\0')
    {
      g_free (self->name);
      self->name = known != NULL ? g_strdup (known->name) : g_strdup_printf ("Event%u", self->id);
    }
  if (layout->len == 0 && known != NULL)
    {
      g_string_assign (layout, known->layout);
      g_string_replace (layout, "ptr:", pointer_size == 4 ? "x32:" : "x64:", 0);
    }
}

gboolean
nettrace_metadata_read (NettraceMetadata *self, EmberReader payload, guint pointer_size)
{
  GString *layout = g_string_new (NULL);
  gboolean is_sound;

  *self = (NettraceMetadata){ .metadata_id = ember_reader_u32 (&payload) };
  self->provider_name = ember_reader_utf16 (&payload);
  self->id = ember_reader_u32 (&payload);
  self->name = ember_reader_utf16 (&payload);
  ember_reader_u64 (&payload); /* keywords */
  self->version = ember_reader_u32 (&payload);
  ember_reader_u32 (&payload); /* level */
  is_sound = !payload.failed;

  for (guint i = NETTRACE_PROVIDER_RUNTIME; i < G_N_ELEMENTS (provider_names); i++)
    if (g_str_equal (self->provider_name, provider_names[i]))
      self->provider = i;

  /* A field of a type that we do not know ends the layout, and the rest is shown as bytes. */
  read_fields (&payload, layout, 0);
  read_tags (self, &payload, layout);
  complete_from_table (self, layout, pointer_size);
  self->layout = g_string_free (layout, FALSE);
  return is_sound;
}

void
nettrace_metadata_clear (NettraceMetadata *self)
{
  g_free (self->provider_name);
  g_free (self->name);
  g_free (self->layout);
}

gboolean
nettrace_metadata_is (const NettraceMetadata *self, const char *provider_name, const char *name)
{
  return g_str_equal (self->provider_name, provider_name) && g_str_equal (self->name, name);
}
