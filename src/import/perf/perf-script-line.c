#include "perf-script-line.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define BLANKS " \t"
#define RECORD_PREFIX "PERF_RECORD_"

static char *
next_word (char *word)
{
  word += strcspn (word, BLANKS);
  return word + strspn (word, BLANKS);
}

static gboolean
ends_word (char character)
{
  return character == '\0' || character == ' ' || character == '\t';
}

/* Reads "965.129932:". */
static gboolean
read_clock (const char *word, guint64 *clock)
{
  gsize n_whole = strspn (word, DIGITS);
  const char *digit = word + n_whole + 1;

  if (n_whole == 0 || n_whole > 10 || word[n_whole] != '.' || !g_ascii_isdigit (*digit) ||
      digit[strspn (digit, DIGITS)] != ':')
    return FALSE;
  *clock = g_ascii_strtoull (word, NULL, 10) * EMBER_SECOND;
  for (guint64 unit = EMBER_SECOND / 10; *digit != ':'; unit /= 10)
    *clock += unit * (guint64) (*digit++ - '0');
  return TRUE;
}

/* Reads "4121" or "4100/4121". A task that has exited is -1. */
static gboolean
read_ids (const char *word, PerfMoment *moment)
{
  char *end;

  if (!g_ascii_isdigit (word[word[0] == '-']))
    return FALSE;
  moment->pid = moment->tid = (guint32) g_ascii_strtoll (word, &end, 10);
  if (*end == '/')
    moment->tid = (guint32) g_ascii_strtoll (end + 1, &end, 10);
  return ends_word (*end);
}

static gboolean
is_processor (const char *word)
{
  return word[0] == '[' && word[1] != ']' && word[1 + strspn (word + 1, DIGITS "-")] == ']';
}

static gboolean
is_event (const char *word)
{
  gsize length = strcspn (word, BLANKS);

  return (length > 1 && word[length - 1] == ':' && g_ascii_isalpha (word[0])) ||
         g_str_has_prefix (word, RECORD_PREFIX);
}

/* Reads what follows the task's name, if that is what begins at @word. Returns: whether it is. */
static gboolean
read_fields (char *word, gboolean needs_clock, PerfScriptHeading *heading)
{
  PerfScriptHeading found = { .event = "" };
  gboolean has_clock;

  if (read_ids (word, &found.moment))
    word = next_word (word);
  else
    found.moment = (PerfMoment){ 0 };
  if (is_processor (word))
    word = next_word (word);
  has_clock = read_clock (word, &found.moment.clock);
  if (has_clock)
    word = next_word (word);
  if (g_ascii_isdigit (word[0]) && ends_word (word[strspn (word, DIGITS)]) &&
      (is_event (next_word (word)) || (has_clock && *next_word (word) == '\0')))
    {
      found.period = g_ascii_strtoull (word, NULL, 10);
      word = next_word (word);
    }
  if (!has_clock && (needs_clock || found.moment.tid == 0 || !is_event (word)))
    return FALSE;

  found.rest = is_event (word) ? next_word (word) : word;
  if (is_event (word))
    {
      gsize length = strcspn (word, BLANKS);

      word[length - (word[length - 1] == ':')] = '\0';
      found.event = word;
    }
  *heading = found;
  return TRUE;
}

gboolean
perf_script_parse_heading (char *line, PerfScriptHeading *heading)
{
  line += strspn (line, BLANKS);
  /* A task's name may have spaces and digits, so the time is the surest thing to find the fields by. */
  for (int needs_clock = TRUE; needs_clock >= FALSE; needs_clock--)
    {
      char *word = line;

      /* The name has at most 15 characters. */
      for (guint n_words = 0; *word != '\0' && n_words <= 8; word = next_word (word), n_words++)
        if (read_fields (word, needs_clock, heading))
          {
            if (word > line)
              word[-1] = '\0';
            heading->task_name = word > line ? g_strchomp (line) : "";
            return TRUE;
          }
    }
  return FALSE;
}

/* Returns: (nullable): the parenthesis that the end of @text closes, if a space is before it. */
static char *
find_module (char *text)
{
  char *position = text + strlen (text) - 1;
  int depth = 0;

  if (*text == '\0' || *position != ')')
    return NULL;
  while ((depth += (*position == ')') - (*position == '(')) > 0 && position > text)
    position--;
  return depth == 0 && (position == text || position[-1] == ' ') ? position : NULL;
}

gboolean
perf_script_parse_frame (char *line, PerfScriptFrame *frame)
{
  char *address = g_strchomp (line + strspn (line, BLANKS));
  gsize length = strspn (address, HEX_DIGITS);
  char *symbol = next_word (address);
  char *module;
  char *offset;

  if (length == 0 || length > 16 || !ends_word (address[length]))
    return FALSE;
  *frame = (PerfScriptFrame){ g_ascii_strtoull (address, NULL, 16), symbol, "" };
  module = find_module (symbol);
  if (module != NULL)
    {
      module[strlen (module) - 1] = '\0';
      *module++ = '\0';
      frame->is_inlined = g_str_equal (module, "inlined");
      frame->module = frame->is_inlined ? "" : module;
    }
  offset = strrchr (g_strchomp (symbol), '+');
  if (offset != NULL && g_str_has_prefix (offset, "+0x") &&
      offset[3 + strspn (offset + 3, HEX_DIGITS)] == '\0')
    *offset = '\0';
  if (symbol[0] == '\0' || g_str_equal (symbol, "[unknown]"))
    frame->symbol = NULL;
  return TRUE;
}
