#include "nettrace-scrambler.h"

#include "nettrace-known-events.h"

#define DIAGNOSTIC_SOURCE "Microsoft-Diagnostics-DiagnosticSource"
#define DIAGNOSTIC_LAYOUT "str:SourceName str:EventName [:Arguments {:Argument str:Key str:Value } "
#define CODE_SYMBOLS_EVENT 260
#define DEPTH_LIMIT 32
#define DIGEST_SIZE 32

#define IS_ONE_OF(text, ...) g_strv_contains ((const char *const[]){ __VA_ARGS__, NULL }, text)

struct _NettraceScrambler
{
  char *key;
  GChecksum *checksum;

  /* Of the event at hand. */
  const NettraceMetadata *metadata;
  EmberReader payload;
  gboolean keeps_numbers;
  char *last_name; /* that a value belongs to: the key of an argument, or an instrument */
};

/* UTF-16, and beside it a byte for each unit, so that the string functions can search it. */
typedef struct
{
  guint8 *units;
  char *letters;
} Text;

NettraceScrambler *
nettrace_scrambler_new (void)
{
  NettraceScrambler *self = g_new0 (NettraceScrambler, 1);

  self->key = g_uuid_string_random ();
  self->checksum = g_checksum_new (G_CHECKSUM_SHA256);
  return self;
}

void
nettrace_scrambler_free (NettraceScrambler *self)
{
  g_checksum_free (self->checksum);
  g_free (self->last_name);
  g_free (self->key);
  g_free (self);
}

/* A number stays a number, since routes are told from ids by their look. */
static void
scramble_word (NettraceScrambler *self, Text text, gsize start, gsize length)
{
  g_autofree char *word = g_strndup (text.letters + start, length);
  const char *alphabet = strspn (word, "0123456789") == length               ? "0123456789"
                         : strspn (word, "0123456789abcdefABCDEF") == length ? "abcdef"
                                                                             : "ghjkqvwxz";
  guint8 digest[DIGEST_SIZE];

  if (IS_ONE_OF (word, "SELECT", "INSERT", "UPDATE", "DELETE", "FROM", "WHERE"))
    return;
  g_checksum_reset (self->checksum);
  g_checksum_update (self->checksum, (const guchar *) self->key, -1);
  g_checksum_update (self->checksum, text.units + 2 * start, (gssize) (2 * length));
  g_checksum_get_digest (self->checksum, digest, &(gsize){ sizeof digest });
  for (gsize i = 0; i < length; i++)
    {
      text.units[2 * (start + i)] = alphabet[digest[i % sizeof digest] % strlen (alphabet)];
      text.units[2 * (start + i) + 1] = 0;
    }
}

static void
scramble (NettraceScrambler *self, Text text, const char *from, const char *to)
{
  while (from < to)
    {
      gsize length = 0;

      while (from + length < to && g_ascii_isalnum (from[length]))
        length++;
      if (length > 0)
        scramble_word (self, text, from - text.letters, length);
      from += MAX (length, 1);
    }
}

static const char *
find_file_name (const char *from, const char *to)
{
  while (to > from && to[-1] != '/' && to[-1] != '\\')
    to--;
  return to;
}

/* Its place in a shared framework says whose code a module is, and which version. */
static void
scramble_folder (NettraceScrambler *self, Text text)
{
  const char *framework = strstr (text.letters, "/shared/Microsoft.");

  if (framework == NULL)
    framework = strstr (text.letters, "\\shared\\Microsoft.");
  scramble (self, text, text.letters,
            framework != NULL ? framework : find_file_name (text.letters, strchr (text.letters, '\0')));
}

/* The program's name stays, which tells the user's code from the rest: "dotnet" and its first assembly. */
static void
scramble_command_line (NettraceScrambler *self, Text text)
{
  const char *rest = text.letters;
  const char *end = rest + strcspn (rest, " ");
  const char *assembly = strstr (rest, ".dll");
  gboolean is_host = end - rest >= 6 && strncmp (end - 6, "dotnet", 6) == 0;

  /* What looks like the program may be the start of a folder with a space in its name. */
  if (is_host || strpbrk (end, "/\\") == NULL)
    {
      scramble (self, text, rest, find_file_name (rest, end));
      rest = end;
    }
  if (assembly != NULL && assembly > rest)
    {
      const char *name = assembly;

      while (name > rest && strchr ("/\\ =", name[-1]) == NULL)
        name--;
      scramble (self, text, rest, name);
      rest = assembly + strlen (".dll");
    }
  scramble (self, text, rest, strchr (rest, '\0'));
}

/* "[db.statement, text],[key, value]" keeps its keys. */
static void
scramble_tags (NettraceScrambler *self, Text text)
{
  const char *rest = text.letters;

  while (*rest != '\0')
    {
      gsize key_length = rest[0] == '[' ? strspn (rest + 1, "abcdefghijklmnopqrstuvwxyz._") : 0;
      const char *next = strstr (rest, "],[");

      next = next != NULL ? next + 2 : strchr (rest, '\0');
      scramble (self, text,
                g_str_has_prefix (rest, "[db.") && g_str_has_prefix (rest + 1 + key_length, ", ")
                    ? rest + 1 + key_length
                    : rest,
                next);
      rest = next;
    }
}

static gboolean
is_of_runtime (const NettraceMetadata *metadata)
{
  return metadata->provider != NETTRACE_PROVIDER_OTHER;
}

static gboolean
is_public (const NettraceScrambler *self, const char *field, const char *letters)
{
  const char *provider = self->metadata->provider_name;

  if (is_of_runtime (self->metadata))
    return !IS_ONE_OF (field, "ExceptionMessage", "ErrorMessage", "Payload", "StubMethodILCode") &&
           (strpbrk (letters, "/\\") == NULL || strstr (field, "Method") != NULL ||
            strstr (field, "Type") != NULL);
  if (g_str_equal (self->metadata->name, "EventCounters"))
    return IS_ONE_OF (field, "Name", "DisplayName", "DisplayUnits", "DisplayRateTimeScale", "CounterType",
                      "Series");
  if (g_str_equal (provider, "System.Diagnostics.Metrics"))
    return IS_ONE_OF (field, "meterName", "meterVersion", "instrumentName", "instrumentType", "unit", "rate",
                      "value", "lastValue", "quantiles") ||
           (g_str_equal (field, "tags") && g_str_has_prefix (self->last_name, "dotnet."));
  if (g_str_equal (provider, DIAGNOSTIC_SOURCE))
    return IS_ONE_OF (field, "SourceName", "EventName", "Key") ||
           (g_str_equal (field, "Value") && IS_ONE_OF (self->last_name, "StatusCode", "Ticks", "Duration",
                                                       "CommandId", "OperationId", "SpanId", "Id"));
  return self->keeps_numbers && IS_ONE_OF (field, "OSInformation", "ArchInformation", "method", "scheme");
}

static void
treat_text (NettraceScrambler *self, const char *field)
{
  gsize room = self->payload.remaining / 2;
  guint8 *units = (guint8 *) self->payload.position;
  g_autoptr (GString) letters = g_string_new (NULL);
  Text text;

  for (gsize i = 0; i < room && (units[2 * i] != 0 || units[2 * i + 1] != 0); i++)
    g_string_append_c (letters, units[2 * i + 1] == 0 && units[2 * i] < 0x80 ? (char) units[2 * i] : 'x');
  ember_reader_take (&self->payload, MIN (letters->len + 1, room) * 2);
  text = (Text){ units, letters->str };

  if (g_str_equal (field, "CommandLine") && self->keeps_numbers)
    scramble_command_line (self, text);
  else if (is_of_runtime (self->metadata) && g_str_has_suffix (field, "Path"))
    scramble_folder (self, text);
  else if (!is_public (self, field, letters->str))
    scramble_tags (self, text);
  if (IS_ONE_OF (field, "Key", "instrumentName"))
    {
      g_free (self->last_name);
      self->last_name = g_strdup (letters->str);
    }
}

static void
blank (NettraceScrambler *self, gsize size, gboolean keeps)
{
  size = MIN (size, self->payload.remaining);
  if (!keeps && size > 0)
    memset ((guint8 *) self->payload.position, 0, size);
  ember_reader_take (&self->payload, size);
}

static void
treat_value (NettraceScrambler *self, const char *type, const char *field)
{
  gsize size = CLAMP (g_ascii_strtoull (type + 1, NULL, 10) / 8, 1, 8);

  if (g_str_equal (type, "str"))
    treat_text (self, field);
  else if (g_str_equal (type, "guid"))
    blank (self, 16, self->keeps_numbers);
  else if (g_str_equal (type, "time"))
    blank (self, 8, TRUE);
  else if (g_str_equal (type, "char"))
    blank (self, 2, FALSE);
  else
    blank (self, g_str_equal (type, "bool") ? 4 : size, self->keeps_numbers);
}

static const char *
skip_word (const char *layout)
{
  layout += strcspn (layout, " ");
  return layout + strspn (layout, " ");
}

/* Treats the word at @layout and all that it encloses, or only steps over them. Returns: the next word. */
static const char *
treat_item (NettraceScrambler *self, const char *layout, gboolean is_present, guint depth)
{
  g_autofree char *type = g_strndup (layout, strcspn (layout, " "));
  char *field = strchr (type, ':');
  const char *next = skip_word (layout);

  if (field == NULL || depth > DEPTH_LIMIT)
    return "";
  *field++ = '\0';
  is_present = is_present && self->payload.remaining > 0;
  if (type[0] == '{')
    {
      while (next[0] != '\0' && next[0] != '}')
        next = treat_item (self, next, is_present, depth + 1);
      return skip_word (next);
    }
  if (type[0] == '[')
    {
      gsize remaining = G_MAXSIZE;

      for (guint count = is_present && self->payload.remaining > 1 ? ember_reader_u16 (&self->payload) : 0;
           count > 0 && self->payload.remaining < remaining; count--)
        {
          remaining = self->payload.remaining;
          treat_item (self, next, TRUE, depth + 1);
        }
      return treat_item (self, next, FALSE, depth + 1);
    }
  if (is_present)
    treat_value (self, type, field);
  return next;
}

static gboolean
is_of_framework (const NettraceMetadata *metadata)
{
  const char *provider = metadata->provider_name;

  return is_of_runtime (metadata) || g_str_has_prefix (provider, "System.") ||
         g_str_has_prefix (provider, "Microsoft") || g_str_equal (metadata->name, "EventCounters");
}

void
nettrace_scrambler_apply (NettraceScrambler *self,
                          const NettraceMetadata *metadata,
                          guint8 *payload,
                          gsize size)
{
  /* Past their layouts, the runtime's known events hold addresses and the names of types. */
  gboolean keeps_rest = is_of_runtime (metadata) && metadata->id != CODE_SYMBOLS_EVENT &&
                        nettrace_find_known_event (metadata->provider, metadata->id) != NULL;
  const char *layout = metadata->layout;

  if (keeps_rest && strstr (layout, "str:") == NULL)
    return;
  if (g_str_equal (metadata->provider_name, DIAGNOSTIC_SOURCE) &&
      (g_str_equal (metadata->name, "Event") || strstr (metadata->name, "Activity") != NULL))
    layout = DIAGNOSTIC_LAYOUT;

  g_free (self->last_name);
  self->last_name = g_strdup ("");
  self->metadata = metadata;
  self->payload = ember_reader (payload, size);
  self->keeps_numbers = is_of_framework (metadata);
  while (layout[0] != '\0')
    layout = treat_item (self, layout, TRUE, 0);
  blank (self, self->payload.remaining, keeps_rest);
}
