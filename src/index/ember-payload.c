#include "ember-payload.h"

#include "ember-fields.h"

#define WORD_LIMIT 256
#define DEPTH_LIMIT 32
/* Arrays that lie elsewhere can all point at the same bytes. */
#define FIELDS_LIMIT (16 << 20)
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
  guint64 bits = type[0] == 'v' ? ember_reader_varint (payload) : ember_reader_unsigned (payload, size);
  guint64 sign = G_GUINT64_CONSTANT (1) << (size * 8 - 1);
  char text[24];

  if (type[0] == 'x')
    ember_fields_add_address (fields, name, bits);
  else if (g_str_equal (type, "vi"))
    ember_fields_add_integer (fields, name, (gint64) (bits >> 1 ^ -(bits & 1)));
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

static char *
read_utf8 (EmberReader *payload, gsize size)
{
  const char *bytes = (const char *) ember_reader_take (payload, size);

  return bytes != NULL ? g_utf8_make_valid (bytes, (gssize) strnlen (bytes, size)) : g_strdup ("");
}

static void
decode_value (const char *type, const char *name, EmberReader *payload, GString *fields)
{
  g_autofree char *text = NULL;

  if (g_str_equal (type, "str"))
    text = ember_reader_utf16 (payload);
  else if (g_str_equal (type, "char"))
    text = ember_utf16_to_text (ember_reader_slice (payload, 2));
  else if (g_str_equal (type, "c8"))
    text = read_utf8 (payload, 1);
  else if (g_str_equal (type, "guid"))
    text = read_guid (payload);
  else if (g_str_equal (type, "time"))
    text = read_time (payload);
  else if (g_str_equal (type, "bool") || g_str_equal (type, "b8"))
    ember_fields_add (fields, EMBER_FIELD_BOOLEAN, name,
                      ember_reader_unsigned (payload, type[1] == '8' ? 1 : 4) != 0 ? "true" : "false");
  else if (g_str_equal (type, "f32"))
    ember_fields_add_double (fields, name, ember_reader_float (payload));
  else if (g_str_equal (type, "f64"))
    ember_fields_add_double (fields, name, ember_reader_double (payload));
  else
    decode_integer (type, name, payload, fields);

  if (text != NULL)
    ember_fields_add_text (fields, name, text);
}

typedef struct
{
  EmberReader whole;
  GString *fields;
  gsize tail; /* how many bytes at the end lie beyond all arrays that are elsewhere */
} Decoding;

static const char *
decode_item (const char *layout, const char *key, EmberReader *payload, Decoding *decoding, guint depth);

static const char *
decode_members (const char *layout, EmberReader *payload, Decoding *decoding, guint depth)
{
  while (layout[0] != '\0' && layout[0] != '}')
    layout = decode_item (layout, NULL, payload, decoding, depth);
  return layout;
}

static const char *
skip_word (const char *layout)
{
  layout += strcspn (layout, " ");
  return layout + strspn (layout, " ");
}

static const char *
decode_elements (const char *layout, guint count, EmberReader *payload, Decoding *decoding, guint depth)
{
  EmberReader nothing = { 0 };
  gsize remaining = G_MAXSIZE;

  /* An element that takes no bytes could otherwise be repeated without limit. */
  for (guint i = 0; i < count && payload->remaining < remaining; i++)
    {
      char position[12];

      remaining = payload->remaining;
      g_snprintf (position, sizeof position, "%u", i);
      decode_item (layout, position, payload, decoding, depth);
    }
  return decode_item (layout, NULL, &nothing, decoding, depth);
}

/* Returns: the elements of an array that lies elsewhere, which a size and an offset point to. */
static EmberReader
locate_elements (gboolean is_relative, EmberReader *payload, Decoding *decoding)
{
  guint32 place = ember_reader_u32 (payload);
  EmberReader rest = is_relative ? *payload : decoding->whole;
  EmberReader elements;

  ember_reader_take (&rest, place & G_MAXUINT16);
  elements = ember_reader_slice (&rest, place >> 16);
  if (!elements.failed)
    decoding->tail = MIN (decoding->tail, rest.remaining);
  return elements;
}

/* @type is "[" and what follows it. Returns: the word after the element's. */
static const char *
decode_array (const char *type,
              const char *key,
              const char *element,
              EmberReader *payload,
              Decoding *decoding,
              guint depth)
{
  gboolean is_elsewhere = type[1] == '+' || type[1] == '@';
  EmberReader elsewhere =
      is_elsewhere ? locate_elements (type[1] == '+', payload, decoding) : (EmberReader){ 0 };
  EmberReader *elements = is_elsewhere ? &elsewhere : payload;
  guint count = is_elsewhere      ? elsewhere.remaining
                : type[1] != '\0' ? g_ascii_strtoull (type + 1, NULL, 10)
                                  : ember_reader_u16 (payload);

  const char *next;

  if (g_str_has_prefix (element, "c8:"))
    {
      g_autofree char *text = read_utf8 (elements, count);

      ember_fields_add_text (decoding->fields, key, text);
      return skip_word (element);
    }
  ember_fields_add (decoding->fields, EMBER_FIELD_ARRAY, key, "");
  next = decode_elements (element, count, elements, decoding, depth + 1);
  ember_fields_add (decoding->fields, EMBER_FIELD_END, "", "");
  return next;
}

/* Decodes the word at @layout and all that it encloses; with no payload left it only steps over
 * them. Returns: the next word. */
static const char *
decode_item (const char *layout, const char *key, EmberReader *payload, Decoding *decoding, guint depth)
{
  GString *fields = decoding->fields;
  char type[WORD_LIMIT];
  char *colon;
  gsize length_before = fields->len;
  gboolean is_present = payload->remaining > 0;
  gboolean is_container = layout[0] == '{' || layout[0] == '[';
  const char *next = skip_word (layout);

  g_strlcpy (type, layout, MIN (sizeof type, strcspn (layout, " ") + 1));
  colon = strchr (type, ':');
  if (colon == NULL || depth > DEPTH_LIMIT || fields->len > FIELDS_LIMIT || !g_utf8_validate (type, -1, NULL))
    return "";
  *colon = '\0';
  key = key != NULL ? key : colon + 1;

  if (type[0] == '[')
    next = decode_array (type, key, next, payload, decoding, depth);
  else if (type[0] == '{')
    {
      ember_fields_add (fields, EMBER_FIELD_OBJECT, key, "");
      next = skip_word (decode_members (next, payload, decoding, depth + 1));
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
  Decoding decoding = { payload, fields, payload.remaining };

  decode_members (layout, &payload, &decoding, 0);
  ember_reader_take (&payload, payload.remaining - MIN (payload.remaining, decoding.tail));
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
