/* yajl pushes values and a parser would rather pull them, so each block of input becomes a queue. */

#include "ember-json.h"

#include <glib/gi18n.h>
#include <math.h>
#include <yajl/yajl_parse.h>

#include "ember-error.h"

#define BLOCK_SIZE (1 << 15)
#define VALUE_SIZE_LIMIT (1 << 27)
#define NESTING_LIMIT 10000
/* So many digits always fit 64 bits. */
#define INTEGER_DIGITS 18

typedef struct
{
  EmberJsonKind kind;
  gboolean is_integer;
  gint64 value; /* the integer, or where its spelling is in `texts` */
} Token;

struct _EmberJson
{
  EmberSource *source;
  yajl_handle parser;
  Token *tokens;
  gsize n_tokens;
  gsize capacity;
  gsize next;
  GString *texts;
  char digits[24];
  guint64 offset;
  guint depth;
  gboolean is_exhausted;
  gboolean has_stopped;
  GError *error;
};

static inline int
push (EmberJson *self, Token token)
{
  if (G_UNLIKELY (self->n_tokens == self->capacity))
    {
      self->capacity = MAX (self->capacity * 2, BLOCK_SIZE);
      self->tokens = g_renew (Token, self->tokens, self->capacity);
    }
  self->tokens[self->n_tokens++] = token;
  return TRUE;
}

static int
push_spelled (EmberJson *self, EmberJsonKind kind, const char *text, gsize length)
{
  Token token = { kind, FALSE, (gint64) self->texts->len };

  g_string_append_c (g_string_append_len (self->texts, text, (gssize) length), '\0');
  return push (self, token);
}

static int
on_null (void *self)
{
  return push (self, (Token){ EMBER_JSON_NULL });
}

static int
on_boolean (void *self, int value)
{
  return push_spelled (self, EMBER_JSON_BOOLEAN, value ? "true" : "false", value ? 4 : 5);
}

/* Most of a large profile is small integers. */
static int
on_number (void *self, const char *text, size_t length)
{
  gint64 value = 0;

  for (gsize i = 0; i < length; i++)
    {
      if (text[i] < '0' || text[i] > '9' || i == INTEGER_DIGITS)
        return push_spelled (self, EMBER_JSON_NUMBER, text, length);
      value = value * 10 + (text[i] - '0');
    }
  return push (self, (Token){ EMBER_JSON_NUMBER, TRUE, value });
}

static int
on_text (void *self, const unsigned char *text, size_t length)
{
  g_autofree char *valid = NULL;

  if (g_utf8_validate_len ((const char *) text, length, NULL))
    return push_spelled (self, EMBER_JSON_TEXT, (const char *) text, length);
  valid = g_utf8_make_valid ((const char *) text, (gssize) length);
  return push_spelled (self, EMBER_JSON_TEXT, valid, strlen (valid));
}

static int
nest (EmberJson *self, EmberJsonKind kind)
{
  return ++self->depth <= NESTING_LIMIT && push (self, (Token){ kind });
}

static int
on_object (void *self)
{
  return nest (self, EMBER_JSON_OBJECT);
}

static int
on_array (void *self)
{
  return nest (self, EMBER_JSON_ARRAY);
}

static int
on_end (void *self)
{
  ((EmberJson *) self)->depth--;
  return push (self, (Token){ EMBER_JSON_END });
}

EmberJson *
ember_json_new (EmberSource *source)
{
  static const yajl_callbacks callbacks = { on_null,   on_boolean, NULL,   NULL,     on_number, on_text,
                                            on_object, on_text,    on_end, on_array, on_end };
  EmberJson *self = g_new0 (EmberJson, 1);

  self->source = source;
  self->texts = g_string_new (NULL);
  self->parser = yajl_alloc (&callbacks, NULL, self);
  yajl_config (self->parser, yajl_dont_validate_strings, 1);
  yajl_config (self->parser, yajl_allow_comments, 1);
  return self;
}

void
ember_json_free (EmberJson *self)
{
  yajl_free (self->parser);
  g_free (self->tokens);
  g_string_free (self->texts, TRUE);
  g_clear_error (&self->error);
  g_free (self);
}

static void
fail (EmberJson *self, EmberError code, const char *problem)
{
  self->is_exhausted = TRUE;
  if (self->error == NULL)
    /* Translators: such as "The JSON ends early, at byte 4096". */
    g_set_error (&self->error, EMBER_ERROR, code, _ ("%s, at byte %llu"), problem,
                 (unsigned long long) self->offset);
}

static gboolean
parse (EmberJson *self, const guint8 *data, gsize size)
{
  gboolean is_sound = yajl_parse (self->parser, data, size) == yajl_status_ok;

  self->offset += is_sound ? size : yajl_get_bytes_consumed (self->parser);
  if (self->depth > NESTING_LIMIT)
    fail (self, EMBER_ERROR_LIMIT, _ ("The JSON is nested more than 10,000 deep"));
  else if (!is_sound)
    fail (self, EMBER_ERROR_DAMAGED, _ ("The text is not valid JSON"));
  return is_sound;
}

static void
parse_block (EmberJson *self, gsize size)
{
  g_autofree guint8 *block = g_malloc (size);
  gsize n_read;
  gsize n_whole;

  ember_source_read_up_to (self->source, block, size, &n_read, &self->error);
  if (!parse (self, block, n_read) || (n_read == size && self->error == NULL))
    return;

  /* A number that the end of the file cuts must not pass for a smaller one. */
  self->is_exhausted = TRUE;
  n_whole = self->n_tokens;
  if (yajl_complete_parse (self->parser) != yajl_status_ok)
    {
      self->n_tokens = n_whole;
      fail (self, EMBER_ERROR_TRUNCATED, _ ("The JSON ends early"));
    }
}

static const Token *
refill (EmberJson *self)
{
  static const Token end = { EMBER_JSON_END };

  self->next = self->n_tokens = 0;
  g_string_truncate (self->texts, 0);

  /* yajl scans an unfinished value again with each block, so blocks grow to keep that linear. */
  for (gsize size = BLOCK_SIZE; self->n_tokens == 0 && !self->is_exhausted; size *= 2)
    if (size < VALUE_SIZE_LIMIT)
      parse_block (self, size);
    else
      fail (self, EMBER_ERROR_LIMIT, _ ("A JSON value is longer than 128 MiB"));
  self->has_stopped = self->n_tokens == 0;
  return self->has_stopped ? &end : self->tokens;
}

static inline const Token *
peek (EmberJson *self)
{
  return G_LIKELY (self->next < self->n_tokens) ? &self->tokens[self->next] : refill (self);
}

static inline Token
take (EmberJson *self)
{
  Token token = *peek (self);

  self->next++;
  return token;
}

/* Returns: the first token of the next value, having consumed all of it. */
static Token
take_value (EmberJson *self)
{
  Token first = take (self);

  for (gsize depth = first.kind >= EMBER_JSON_ARRAY; depth > 0 && !self->has_stopped;)
    {
      EmberJsonKind kind = take (self).kind;

      depth = depth + (kind >= EMBER_JSON_ARRAY) - (kind == EMBER_JSON_END);
    }
  return first;
}

EmberJsonKind
ember_json_peek (EmberJson *self)
{
  return peek (self)->kind;
}

void
ember_json_skip (EmberJson *self)
{
  take_value (self);
}

static gboolean
enter (EmberJson *self, EmberJsonKind kind)
{
  return (peek (self)->kind == kind ? take (self) : take_value (self)).kind == kind;
}

gboolean
ember_json_enter_object (EmberJson *self)
{
  return enter (self, EMBER_JSON_OBJECT);
}

gboolean
ember_json_enter_array (EmberJson *self)
{
  return enter (self, EMBER_JSON_ARRAY);
}

const char *
ember_json_next_key (EmberJson *self)
{
  Token token = take (self);

  return token.kind == EMBER_JSON_TEXT ? self->texts->str + token.value : NULL;
}

gboolean
ember_json_next_element (EmberJson *self)
{
  if (peek (self)->kind != EMBER_JSON_END)
    return TRUE;
  self->next++;
  return FALSE;
}

static const char *
spell (EmberJson *self, Token token)
{
  if (token.kind < EMBER_JSON_BOOLEAN || token.kind > EMBER_JSON_TEXT)
    return "";
  if (!token.is_integer)
    return self->texts->str + token.value;
  g_snprintf (self->digits, sizeof self->digits, "%" G_GINT64_FORMAT, token.value);
  return self->digits;
}

const char *
ember_json_read_text (EmberJson *self)
{
  return spell (self, take_value (self));
}

void
ember_json_take_text (EmberJson *self, char **text)
{
  Token token = take_value (self);

  if (text != NULL)
    {
      g_free (*text);
      *text = g_strdup (spell (self, token));
    }
}

static double
parse_double (const char *text)
{
  char *end;
  double value = g_ascii_strtod (text, &end);

  return end > text && *end == '\0' && isfinite (value) ? value : NAN;
}

double
ember_json_read_double (EmberJson *self)
{
  Token token = take_value (self);

  return token.is_integer ? (double) token.value : parse_double (spell (self, token));
}

gint64
ember_json_read_integer (EmberJson *self, gint64 fallback)
{
  Token token = take_value (self);
  double number;

  if (token.is_integer)
    return token.value;

  /* Writers that know only doubles spell an integer as 3.0 or 1e3. */
  number = parse_double (spell (self, token));
  return fabs (number) < (double) G_MAXINT64 && number == trunc (number) ? (gint64) number : fallback;
}

void
ember_json_read_integers (EmberJson *self, GArray *integers)
{
  if (!ember_json_enter_array (self))
    return;
  while (ember_json_next_element (self))
    {
      gsize length = 0;
      gint64 *run;

      /* A run at a time spares a call for each. */
      while (self->next + length < self->n_tokens && self->tokens[self->next + length].is_integer)
        length++;
      g_array_set_size (integers, integers->len + MAX (length, 1));
      run = &g_array_index (integers, gint64, integers->len - MAX (length, 1));
      for (gsize i = 0; i < length; i++)
        run[i] = self->tokens[self->next++].value;
      if (length == 0)
        run[0] = ember_json_read_integer (self, -1);
    }
}

void
ember_json_read_doubles (EmberJson *self, GArray *doubles)
{
  if (ember_json_enter_array (self))
    while (ember_json_next_element (self))
      g_array_append_vals (doubles, &(double){ ember_json_read_double (self) }, 1);
}

gboolean
ember_json_has_stopped (const EmberJson *self)
{
  return self->has_stopped;
}

gboolean
ember_json_check (EmberJson *self, GError **error)
{
  /* What follows the outermost value has not been looked at yet. */
  peek (self);
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL;
}

guint64
ember_json_get_offset (const EmberJson *self)
{
  return self->offset;
}

gboolean
ember_json_head_has_key (EmberReader head, const char *key)
{
  g_autoptr (EmberJson) self = ember_json_new (NULL);
  const char *found;

  if (ember_json_head_get_kind (head) != EMBER_JSON_OBJECT)
    return FALSE;
  parse (self, head.position, head.remaining);
  self->is_exhausted = TRUE;
  ember_json_enter_object (self);
  while ((found = ember_json_next_key (self)) != NULL && !g_str_equal (found, key))
    ember_json_skip (self);
  return found != NULL;
}

static char
next_mark (EmberReader *head)
{
  char mark;

  do
    mark = (char) ember_reader_u8 (head);
  while (g_ascii_isspace (mark));
  return mark;
}

/* One mark would not do: collapsed stacks can begin with "[unknown]" or "{main}". */
EmberJsonKind
ember_json_head_get_kind (EmberReader head)
{
  char first = next_mark (&head);
  char second = next_mark (&head);

  if (first == '{' && (second == '"' || second == '}'))
    return EMBER_JSON_OBJECT;
  return first == '[' && (second == '{' || second == ']') ? EMBER_JSON_ARRAY : EMBER_JSON_END;
}
