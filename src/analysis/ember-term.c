#include "ember-term.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <math.h>
#include <string.h>

#include "ember-error.h"

typedef struct
{
  EmberSubject subject;
  char *text;
  GRegex *regex; /* nullable */
} Pattern;

const char *const ember_subject_names[] = { "",     "method", "type",  "ns",   "module",
                                            "kind", "thread", "event", "time", "dur" };
const char *const ember_owner_names[] = { "mine", "library", "framework", "runtime", "native" };
static const char *const action_prefixes[] = { "", "-", "fold:", "from:" };

static const struct
{
  const char *suffix;
  gint64 nanoseconds;
} time_units[] = {
  { "", EMBER_MILLISECOND },    { "ns", 1 },
  { "us", EMBER_MICROSECOND },  { "µs", EMBER_MICROSECOND },
  { "ms", EMBER_MILLISECOND },  { "s", EMBER_SECOND },
  { "m", 60 * EMBER_SECOND },   { "min", 60 * EMBER_SECOND },
  { "h", 3600 * EMBER_SECOND },
};

/* In 1,500 the comma might part thousands, unless the user's locale says otherwise. */
static gboolean
has_ambiguous_comma (const char *text)
{
  const char *comma = strchr (text, ',');

  return comma != NULL && strspn (comma + 1, G_CSET_DIGITS) == 3 && text[0] != '0' &&
         !g_str_equal (localeconv ()->decimal_point, ",");
}

char *
ember_parse_number (const char *text, double *number)
{
  /* What the window shows can be typed back, so a decimal comma will do. */
  g_autofree char *dotted = g_strdelimit (g_strdup (text), ",", '.');
  char *suffix;

  *number = g_ascii_strtod (dotted, &suffix);
  return suffix > dotted && *number >= 0 && isfinite (*number) && !has_ambiguous_comma (text)
             ? g_strstrip (g_strdup (suffix))
             : NULL;
}

gboolean
ember_parse_time (const char *text, gint64 *time)
{
  double number;
  g_autofree char *suffix = ember_parse_number (text, &number);

  for (gsize i = 0; suffix != NULL && i < G_N_ELEMENTS (time_units); i++)
    if (g_ascii_strcasecmp (suffix, time_units[i].suffix) == 0)
      {
        *time = (gint64) MIN (number * (double) time_units[i].nanoseconds + 0.5, (double) EMBER_TIME_LIMIT);
        return TRUE;
      }
  return FALSE;
}

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
skip_prefix (const char **cursor, const char *prefix)
{
  gboolean has_prefix = g_ascii_strncasecmp (*cursor, prefix, strlen (prefix)) == 0;

  *cursor += has_prefix ? strlen (prefix) : 0;
  return has_prefix;
}

static gboolean
is_at_end_of_term (const char *cursor)
{
  return *cursor == '\0' || g_ascii_isspace (*cursor);
}

/* Leaves @subject alone if none is named. Two colons belong to a C++ name. */
static gboolean
read_subject (const char **cursor, EmberSubject *subject, GError **error)
{
  gsize length = strspn (*cursor, G_CSET_a_2_z G_CSET_A_2_Z);

  if (length == 0 || (*cursor)[length] != ':' || (*cursor)[length + 1] == ':')
    return TRUE;
  for (EmberSubject known = EMBER_SUBJECT_METHOD; known < EMBER_N_SUBJECTS; known++)
    if (strlen (ember_subject_names[known]) == length && skip_prefix (cursor, ember_subject_names[known]))
      {
        *cursor += 1;
        *subject = known;
        return TRUE;
      }
  return refuse (error, _ ("Before a colon comes ns, module, type, method, kind, thread, time, event, dur, "
                           "fold or from. Put other text in quotes."));
}

/* In quotes a backslash protects any character. In a regular expression it is left for that to read. */
static char *
read_delimited (const char **cursor, GError **error)
{
  g_autoptr (GString) value = g_string_new (NULL);
  char delimiter = *(*cursor)++;

  for (; **cursor != delimiter; (*cursor)++)
    {
      if (**cursor == '\0')
        {
          refuse (error, delimiter == '"' ? _ ("The closing quote is missing.")
                                          : _ ("The regular expression has no closing slash."));
          return NULL;
        }
      if (**cursor == '\\' && (*cursor)[1] != '\0')
        {
          if (delimiter == '/')
            g_string_append_c (value, '\\');
          (*cursor)++;
        }
      g_string_append_c (value, **cursor);
    }
  (*cursor)++;
  return g_string_free (g_steal_pointer (&value), FALSE);
}

static char *
read_bare (const char **cursor, gboolean stops_at_comma)
{
  const char *start = *cursor;

  while (!is_at_end_of_term (*cursor) && !(stops_at_comma && **cursor == ','))
    (*cursor)++;
  return g_strndup (start, *cursor - start);
}

static gboolean
is_owner (const char *text)
{
  for (guint owner = 0; owner < EMBER_N_OWNERS; owner++)
    if (g_ascii_strcasecmp (text, ember_owner_names[owner]) == 0)
      return TRUE;
  return FALSE;
}

static gboolean
compile (Pattern *pattern, const char *expression, GError **error)
{
  g_autoptr (GError) cause = NULL;

  pattern->regex = g_regex_new (expression, G_REGEX_CASELESS, 0, &cause);
  return pattern->regex != NULL || refuse (error, cause->message);
}

static gboolean
read_pattern (const char **cursor, Pattern *pattern, GError **error)
{
  gboolean is_regex = **cursor == '/';
  g_autofree char *escaped = NULL;

  pattern->text = is_regex || **cursor == '"' ? read_delimited (cursor, error) : read_bare (cursor, TRUE);
  if (pattern->text == NULL)
    return FALSE;
  if (pattern->text[0] == '\0')
    return refuse (error, _ ("Something to look for is missing."));
  if (pattern->subject == EMBER_SUBJECT_KIND && !is_owner (pattern->text))
    return refuse (error, _ ("kind: takes mine, library, framework, runtime or native."));
  if (is_regex)
    return compile (pattern, pattern->text, error);
  if (pattern->subject != EMBER_SUBJECT_TEXT || g_str_is_ascii (pattern->text))
    return TRUE;

  /* strcasestr() is much faster, but knows the cases of ASCII only. */
  escaped = g_regex_escape_string (pattern->text, -1);
  return compile (pattern, escaped, error);
}

static gboolean
read_patterns (EmberTerm *self, const char **cursor, GError **error)
{
  EmberSubject subject = self->subject;

  do
    {
      if (!read_subject (cursor, &subject, error))
        return FALSE;
      if (subject != self->subject && MAX (subject, self->subject) > EMBER_SUBJECT_KIND)
        return refuse (error, _ ("Threads, events and frames need terms of their own."));
      g_array_append_vals (self->patterns, &(Pattern){ subject }, 1);
      if (!read_pattern (cursor, &g_array_index (self->patterns, Pattern, self->patterns->len - 1), error))
        return FALSE;
    }
  while (skip_prefix (cursor, ","));
  return is_at_end_of_term (*cursor) ||
         refuse (error, _ ("A space or a comma must follow the closing quote or slash."));
}

/* Either end may be left out. */
static gboolean
parse_interval (const char *text, EmberRange *range)
{
  g_auto (GStrv) ends = g_strsplit (text, "..", 2);

  return g_strv_length (ends) == 2 && (ends[0][0] == '\0' || ember_parse_time (ends[0], &range->from)) &&
         (ends[1][0] == '\0' || ember_parse_time (ends[1], &range->to));
}

static gboolean
parse_bound (const char *text, EmberRange *range)
{
  gint64 bound = 0;
  gboolean is_lower = skip_prefix (&text, ">");
  gboolean is_upper = !is_lower && skip_prefix (&text, "<");
  gboolean is_inclusive = skip_prefix (&text, "=");

  if (!(is_lower || is_upper) || !ember_parse_time (text, &bound))
    return FALSE;
  if (is_lower)
    range->from = bound + !is_inclusive;
  else
    range->to = bound + is_inclusive;
  return TRUE;
}

static gboolean
read_range (EmberTerm *self, const char **cursor, GError **error)
{
  g_autofree char *text = read_bare (cursor, FALSE);

  if (self->subject == EMBER_SUBJECT_TIME && self->action == EMBER_TERM_DROP)
    return refuse (error,
                   _ ("A range cannot be dropped. Name the one to keep, such as time:..2s or time:4s.."));
  if (!parse_interval (text, &self->range) && !parse_bound (text, &self->range))
    return refuse (error, self->subject == EMBER_SUBJECT_TIME
                              ? _ ("time: takes one range, such as 2.1s..4.8s.")
                              : _ ("dur: takes a bound such as >10ms, or a range such as 1ms..5ms."));
  return self->range.from <= self->range.to || refuse (error, _ ("The range ends before it begins."));
}

static gboolean
read_term (EmberTerm *self, const char **cursor, GError **error)
{
  for (EmberTermAction action = EMBER_TERM_DROP; action < EMBER_N_TERM_ACTIONS; action++)
    if (skip_prefix (cursor, action_prefixes[action]))
      {
        if (self->action != EMBER_TERM_KEEP)
          return refuse (error, _ ("A term either drops, folds or starts from something."));
        self->action = action;
      }
  if (!read_subject (cursor, &self->subject, error))
    return FALSE;
  if (self->action >= EMBER_TERM_FOLD && !ember_term_is_about_frames (self))
    return refuse (error, _ ("fold: and from: apply to frames only."));
  return self->subject >= EMBER_SUBJECT_TIME ? read_range (self, cursor, error)
                                             : read_patterns (self, cursor, error);
}

static void
pattern_clear (gpointer data)
{
  Pattern *pattern = data;

  g_free (pattern->text);
  g_clear_pointer (&pattern->regex, g_regex_unref);
}

static gboolean
add_term (GPtrArray *terms, const char **cursor, GError **error)
{
  EmberTerm *term = g_atomic_rc_box_new0 (EmberTerm);
  const char *start = *cursor;
  gboolean is_sound;

  term->range = EMBER_WHOLE_RANGE;
  term->patterns = g_array_new (FALSE, FALSE, sizeof (Pattern));
  g_array_set_clear_func (term->patterns, pattern_clear);
  g_ptr_array_add (terms, term);

  is_sound = read_term (term, cursor, error);
  while (!is_at_end_of_term (*cursor))
    (*cursor)++;
  term->text = g_strndup (start, *cursor - start);
  if (!is_sound)
    /* Translators: a filter term, before what is wrong with it. */
    g_prefix_error (error, _ ("“%s”: "), term->text);
  return is_sound;
}

GPtrArray *
ember_terms_parse (const char *text, GError **error)
{
  g_autoptr (GPtrArray) terms = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_term_unref);

  if (strlen (text) > EMBER_FILTER_LENGTH_LIMIT || !g_utf8_validate (text, -1, NULL))
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("A filter must be UTF-8 text of at most %d bytes."), EMBER_FILTER_LENGTH_LIMIT);
      return NULL;
    }
  while (*text != '\0')
    if (g_ascii_isspace (*text))
      text++;
    else if (!add_term (terms, &text, error))
      return NULL;
  return g_steal_pointer (&terms);
}

EmberTerm *
ember_term_ref (EmberTerm *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
term_clear (gpointer data)
{
  EmberTerm *self = data;

  g_free (self->text);
  g_array_unref (self->patterns);
}

void
ember_term_unref (EmberTerm *self)
{
  g_atomic_rc_box_release_full (self, term_clear);
}

char *
ember_term_spell (EmberTermAction action, EmberSubject subject, const char *value)
{
  g_autoptr (GString) quoted = g_string_new (value);

  if (strpbrk (value, " \t\n\v\f\r,:\"") != NULL || strchr ("/-", value[0]) != NULL)
    {
      g_string_replace (quoted, "\\", "\\\\", 0);
      g_string_replace (quoted, "\"", "\\\"", 0);
      g_string_append_c (g_string_prepend_c (quoted, '"'), '"');
    }
  return g_strconcat (action_prefixes[action], ember_subject_names[subject],
                      subject != EMBER_SUBJECT_TEXT ? ":" : "", quoted->str, NULL);
}

static gboolean
finds (const Pattern *pattern, const char *text)
{
  return pattern->regex != NULL ? g_regex_match (pattern->regex, text, 0, NULL)
                                : strcasestr (text, pattern->text) != NULL;
}

static gboolean
equals (const Pattern *pattern, const char *text)
{
  return pattern->regex != NULL ? finds (pattern, text) : g_ascii_strcasecmp (text, pattern->text) == 0;
}

/* Whole segments only, so that System.Linq does not hold System.LinqExtras. */
static gboolean
holds (const Pattern *pattern, const char *name_space)
{
  gsize length = strlen (pattern->text);

  if (pattern->regex != NULL)
    return finds (pattern, name_space);
  return g_ascii_strncasecmp (name_space, pattern->text, length) == 0 &&
         strchr (".:/", name_space[length]) != NULL;
}

static gboolean
matches_type (const Pattern *pattern, const EmberFunction *function)
{
  g_autofree char *qualified = g_strconcat (function->name_space, ".", function->type, NULL);

  return equals (pattern, function->type) || equals (pattern, qualified);
}

static gboolean
matches_function (const Pattern *pattern, const EmberFunction *function)
{
  switch (pattern->subject)
    {
    case EMBER_SUBJECT_METHOD:
      return equals (pattern, function->name) || equals (pattern, function->label);
    case EMBER_SUBJECT_TYPE:
      return matches_type (pattern, function);
    case EMBER_SUBJECT_NAMESPACE:
      return holds (pattern, function->name_space);
    case EMBER_SUBJECT_MODULE:
      return equals (pattern, function->module);
    case EMBER_SUBJECT_KIND:
      return equals (pattern, ember_owner_names[function->owner]);
    default:
      return finds (pattern, function->name) || finds (pattern, function->label);
    }
}

gboolean
ember_term_matches_function (const EmberTerm *self, const EmberFunction *function)
{
  for (guint i = 0; i < self->patterns->len; i++)
    if (matches_function (&g_array_index (self->patterns, Pattern, i), function))
      return TRUE;
  return FALSE;
}

gboolean
ember_term_matches_name (const EmberTerm *self, const char *const *ids, const char *name)
{
  for (guint i = 0; i < self->patterns->len; i++)
    {
      const Pattern *pattern = &g_array_index (self->patterns, Pattern, i);

      for (const char *const *id = ids; *id != NULL; id++)
        if (equals (pattern, *id))
          return TRUE;
      if (finds (pattern, name))
        return TRUE;
    }
  return FALSE;
}
