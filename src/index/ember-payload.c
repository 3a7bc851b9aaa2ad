#include "ember-payload.h"

#include "ember-fields.h"

#define WORD_LIMIT 256
#define DEPTH_LIMIT 32
#define FILETIME_TICKS_PER_SECOND 10000000
#define SECONDS_FROM_1601_TO_1970 G_GINT64_CONSTANT (11644473600)

void
ember_layout_append (GString *layout, const char *type, const char *name)
{
  g_autofree char *word = g_strdelimit (g_strdup (name), " ", '_');

  g_string_append_printf (layout, "%s:%s ", type, word);
}

static void
decode_integer (const char *type, const char *name, EmberReader *payload, GString *fields)
{
  gsize size = CLAMP (g_ascii_strtoull (type + 1, NULL, 10) / 8, 1, 8);
  guint64 bits = ember_reader_unsigned (payload, size);
  guint64 sign = G_GUINT64_CONSTANT (1) << (size * 8 - 1);
  char text[24];

  if (type[0] == 'x')
    ember_fields_add_address (fields, name, bits);
  else if (type[0] == 'i')
    ember_fields_add_integer (fields, name, (gint64) ((bits ^ sign) - sign));
  else
    {
      g_snprintf (text, sizeof text, "%" G_GUINT64_FORMAT, bits);
      ember_fields_add (fields, EMBER_FIELD_NUMBER, name, text);
    }
}

static char *
read_guid (EmberReader *payload)
{
  guint32 first = ember_reader_u32 (payload);
  guint16 second = ember_reader_u16 (payload);
  guint16 third = ember_reader_u16 (payload);
  guint64 rest = ember_reader_u64 (payload);

  rest = GUINT64_SWAP_LE_BE (rest);
  return g_strdup_printf ("%08x-%04x-%04x-%04x-%012" G_GINT64_MODIFIER "x", first, second, third,
                          (guint) (rest >> 48), rest << 16 >> 16);
}

static char *
read_time (EmberReader *payload)
{
  guint64 ticks = ember_reader_u64 (payload);
  g_autoptr (GDateTime) second = g_date_time_new_from_unix_utc ((gint64) (ticks / FILETIME_TICKS_PER_SECOND) -
                                                                SECONDS_FROM_1601_TO_1970);
  g_autofree char *text = second != NULL ? g_date_time_format (second, "%FT%T") : NULL;

  if (text == NULL)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, ticks);
  return g_strdup_printf ("%s.%07uZ", text, (guint) (ticks % FILETIME_TICKS_PER_SECOND));
}

static void
decode_value (const char *type, const char *name, EmberReader *payload, GString *fields)
{
  g_autofree char *text = NULL;

  if (g_str_equal (type, "str"))
    text = ember_reader_utf16 (payload);
  else if (g_str_equal (type, "char"))
    text = ember_utf16_to_text (ember_reader_slice (payload, 2));
  else if (g_str_equal (type, "guid"))
    text = read_guid (payload);
  else if (g_str_equal (type, "time"))
    text = read_time (payload);
  else if (g_str_equal (type, "bool"))
    ember_fields_add (fields, EMBER_FIELD_BOOLEAN, name, ember_reader_u32 (payload) != 0 ? "true" : "false");
  else if (g_str_equal (type, "f32"))
    ember_fields_add_double (fields, name, ember_reader_float (payload));
  else if (g_str_equal (type, "f64"))
    ember_fields_add_double (fields, name, ember_reader_double (payload));
  else
    decode_integer (type, name, payload, fields);

  if (text != NULL)
    ember_fields_add_text (fields, name, text);
}

static const char *
decode_item (const char *layout, const char *key, EmberReader *payload, GString *fields, guint depth);

static const char *
decode_members (const char *layout, EmberReader *payload, GString *fields, guint depth)
{
  while (layout[0] != '\0' && layout[0] != '}')
    layout = decode_item (layout, NULL, payload, fields, depth);
  return layout;
}

static const char *
skip_word (const char *layout)
{
  layout += strcspn (layout, " ");
  return layout + strspn (layout, " ");
}

static const char *
decode_elements (const char *layout, EmberReader *payload, GString *fields, guint depth)
{
  guint count = ember_reader_u16 (payload);
  EmberReader nothing = { 0 };
  gsize remaining = G_MAXSIZE;

  /* An element that takes no bytes could otherwise be repeated without limit. */
  for (guint i = 0; i < count && payload->remaining < remaining; i++)
    {
      char position[12];

      remaining = payload->remaining;
      g_snprintf (position, sizeof position, "%u", i);
      decode_item (layout, position, payload, fields, depth);
    }
  return decode_item (layout, NULL, &nothing, fields, depth);
}

/* Decodes the word at @layout and all that it encloses; with no payload left it only steps over
 * them. Returns: the next word. */
static const char *
decode_item (const char *layout, const char *key, EmberReader *payload, GString *fields, guint depth)
{
  char type[WORD_LIMIT];
  char *colon;
  gsize length_before = fields->len;
  gboolean is_present = payload->remaining > 0;
  gboolean is_container = layout[0] == '{' || layout[0] == '[';
  const char *next = skip_word (layout);

  g_strlcpy (type, layout, MIN (sizeof type, strcspn (layout, " ") + 1));
  colon = strchr (type, ':');
  if (colon == NULL || depth > DEPTH_LIMIT || !g_utf8_validate (type, -1, NULL))
    return "";
  *colon = '\0';
  key = key != NULL ? key : colon + 1;

  if (is_container)
    {
      ember_fields_add (fields, (EmberFieldKind) type[0], key, "");
      next = type[0] == '{' ? skip_word (decode_members (next, payload, fields, depth + 1))
                            : decode_elements (next, payload, fields, depth + 1);
      ember_fields_add (fields, EMBER_FIELD_END, "", "");
    }
  else if (is_present)
    decode_value (type, key, payload, fields);

  if (!is_present || (payload->failed && !is_container))
    g_string_truncate (fields, length_before);
  return next;
}

void
ember_payload_decode (const char *layout, EmberReader payload, GString *fields)
{
  g_autoptr (GString) digits = NULL;

  decode_members (layout, &payload, fields, 0);
  if (payload.remaining == 0)
    return;

  digits = g_string_sized_new (payload.remaining * 2);
  while (payload.remaining > 0)
    {
      guint8 byte = ember_reader_u8 (&payload);

      g_string_append_c (digits, "0123456789abcdef"[byte >> 4]);
      g_string_append_c (digits, "0123456789abcdef"[byte & 15]);
    }
  ember_fields_add_text (fields, "UndecodedBytes", digits->str);
}
