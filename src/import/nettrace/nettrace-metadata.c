#include "nettrace-metadata.h"

#include "ember-payload.h"
#include "nettrace-known-events.h"

#define DEPTH_LIMIT 16

enum
{
  TYPE_STRUCT = 1,

  TYPE_ARRAY = 19,
  TYPE_FIXED_ARRAY = 22,
  TYPE_UTF8 = 23,
  TYPE_RELATIVE = 24,
  TYPE_ABSOLUTE = 25
};

enum
{
  TAG_OPCODE = 1,
  TAG_FIELDS = 2,
  TAG_KEYWORDS,
  TAG_MESSAGE,
  TAG_DESCRIPTION,
  TAG_PAIR,
  TAG_PROVIDER,
  TAG_LEVEL,
  TAG_VERSION
};

static const char *const provider_names[] = {
  [NETTRACE_PROVIDER_RUNTIME] = "Microsoft-Windows-DotNETRuntime",
  [NETTRACE_PROVIDER_RUNDOWN] = "Microsoft-Windows-DotNETRuntimeRundown",
  [NETTRACE_PROVIDER_SAMPLER] = "Microsoft-DotNETCore-SampleProfiler",
  [NETTRACE_PROVIDER_PRIVATE] = "Microsoft-Windows-DotNETRuntimePrivate",
};

/* By System.TypeCode. */
static const char *const type_words[] = {
  [3] = "bool", [4] = "char", [5] = "i8",   [6] = "u8",         [7] = "i16",  [8] = "u16",   [9] = "i32",
  [10] = "u32", [11] = "i64", [12] = "u64", [13] = "f32",       [14] = "f64", [16] = "time", [17] = "guid",
  [18] = "str", [20] = "vi",  [21] = "vu",  [TYPE_UTF8] = "c8", [26] = "b8",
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

static void read_sized_fields (EmberReader *reader, GString *layout, gboolean is_universal, guint depth);

/* Version 6 has types that nest, and the length of a fixed array after its element's type. */
static void
read_type (EmberReader *field, const char *name, GString *layout, gboolean is_universal, guint depth)
{
  g_autoptr (GString) inner = g_string_new (NULL);
  guint8 type = ember_reader_u8 (field);
  char word[16] = "[";

  if (depth > DEPTH_LIMIT)
    ember_reader_fail (field);
  else if (type == TYPE_STRUCT)
    read_sized_fields (field, inner, is_universal, depth + 1);
  else if (type == TYPE_ARRAY || type == TYPE_FIXED_ARRAY || type == TYPE_RELATIVE || type == TYPE_ABSOLUTE)
    read_type (field, name, inner, FALSE, depth + 1);

  if (type == TYPE_FIXED_ARRAY)
    g_snprintf (word, sizeof word, "[%u", ember_reader_u16 (field));
  else if (type == TYPE_RELATIVE || type == TYPE_ABSOLUTE)
    word[1] = type == TYPE_RELATIVE ? '+' : '@';

  /* The Universal providers give their strings the type of one unit. */
  if (type == TYPE_UTF8 && is_universal)
    {
      ember_layout_append (layout, "[", name);
      ember_layout_append (layout, "c8", name);
    }
  else if (type != TYPE_STRUCT && inner->len > 0)
    {
      ember_layout_append (layout, word, name);
      g_string_append (layout, inner->str);
    }
  else
    append_field (layout, type, name, inner, field);
}

static void
read_sized_fields (EmberReader *reader, GString *layout, gboolean is_universal, guint depth)
{
  gboolean is_known = TRUE;

  for (guint count = ember_reader_u16 (reader); count > 0 && !reader->failed; count--)
    {
      EmberReader field = ember_reader_slice (reader, ember_reader_u16 (reader));
      g_autofree char *name = nettrace_read_text (&field);

      if (is_known)
        read_type (&field, name, layout, is_universal, depth);
      is_known = is_known && !field.failed;
    }
}

/* An item of a kind that we do not know has no length, so it ends them. */
static void
read_options (NettraceMetadata *self, EmberReader options)
{
  static const guint8 sizes[] = { [TAG_KEYWORDS] = 8, [TAG_PROVIDER] = 16, [TAG_LEVEL] = 1 };

  while (options.remaining > 0)
    {
      guint8 kind = ember_reader_u8 (&options);

      if (kind == TAG_OPCODE)
        self->opcode = ember_reader_u8 (&options);
      else if (kind == TAG_VERSION)
        self->version = ember_reader_u8 (&options);
      else if (kind >= TAG_MESSAGE && kind <= TAG_PAIR)
        for (guint n_texts = kind == TAG_PAIR ? 2 : 1; n_texts > 0; n_texts--)
          nettrace_skip_text (&options);
      else if (kind < G_N_ELEMENTS (sizes) && sizes[kind] > 0)
        ember_reader_take (&options, sizes[kind]);
      else
        return;
    }
}

static void
complete_from_table (NettraceMetadata *self, GString *layout, const NettraceHeader *header)
{
  const NettraceKnownEvent *known = nettrace_find_known_event (self->provider, self->id);
  /* Recorders of version 6 describe the runtime's events in words of their own. */
  gboolean prefers_table = known != NULL && header->version >= NETTRACE_TABLES_VERSION;

  if (self->name[0] == '\0' || prefers_table)
    {
      g_free (self->name);
      self->name = known != NULL ? g_strdup (known->name) : g_strdup_printf ("Event%u", self->id);
    }
  if (known != NULL && (layout->len == 0 || prefers_table))
    {
      g_string_assign (layout, known->layout);
      g_string_replace (layout, "ptr:", header->pointer_size == 4 ? "x32:" : "x64:", 0);
    }
}

/* In both forms a field of a type that we do not know ends the layout, and the rest is shown as bytes. */
static gboolean
read_row (NettraceMetadata *self, EmberReader row, GString *layout)
{
  *self = (NettraceMetadata){ .metadata_id = ember_reader_varint (&row) };
  self->provider_name = nettrace_read_text (&row);
  self->id = ember_reader_varint (&row);
  self->name = nettrace_read_text (&row);
  if (row.failed)
    return FALSE;
  read_sized_fields (&row, layout, g_str_has_prefix (self->provider_name, "Universal."), 0);
  read_options (self, ember_reader_slice (&row, ember_reader_u16 (&row)));
  return TRUE;
}

static gboolean
read_payload (NettraceMetadata *self, EmberReader payload, GString *layout)
{
  *self = (NettraceMetadata){ .metadata_id = ember_reader_u32 (&payload) };
  self->provider_name = ember_reader_utf16 (&payload);
  self->id = ember_reader_u32 (&payload);
  self->name = ember_reader_utf16 (&payload);
  ember_reader_u64 (&payload); /* keywords */
  self->version = ember_reader_u32 (&payload);
  ember_reader_u32 (&payload); /* level */
  if (payload.failed)
    return FALSE;
  read_fields (&payload, layout, 0);
  read_tags (self, &payload, layout);
  return TRUE;
}

gboolean
nettrace_metadata_read (NettraceMetadata *self, EmberReader payload, const NettraceHeader *header)
{
  GString *layout = g_string_new (NULL);
  gboolean is_sound =
      (header->version >= NETTRACE_TABLES_VERSION ? read_row : read_payload) (self, payload, layout);

  for (guint i = NETTRACE_PROVIDER_RUNTIME; i < G_N_ELEMENTS (provider_names); i++)
    if (g_str_equal (self->provider_name, provider_names[i]))
      self->provider = i;
  complete_from_table (self, layout, header);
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
