#include "compare/ember-budget.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-error.h"
#include "ember-lines.h"

#define SIZE_LIMIT (1 << 20)

static const char *const subjects[] = { "namespace", "method", "scorecard" };
static const char *const bounds[] = { "max", "min", "max-regression" };

static const struct
{
  const char *suffix;
  EmberUnit unit;
  double factor;
} units[] = {
  { "", EMBER_UNIT_COUNT, 1 },          { "B", EMBER_UNIT_BYTES, 1 },
  { "bytes", EMBER_UNIT_BYTES, 1 },     { "kB", EMBER_UNIT_BYTES, 1e3 },
  { "MB", EMBER_UNIT_BYTES, 1e6 },      { "GB", EMBER_UNIT_BYTES, 1e9 },
  { "KiB", EMBER_UNIT_BYTES, 1 << 10 }, { "MiB", EMBER_UNIT_BYTES, 1 << 20 },
  { "GiB", EMBER_UNIT_BYTES, 1 << 30 },
};

G_GNUC_PRINTF (2, 3) static gboolean refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (EMBER_ERROR, EMBER_ERROR_DAMAGED, format, arguments));
  va_end (arguments);
  return FALSE;
}

static int
find_word (const char *const *words, gsize n_words, const char *word)
{
  for (gsize i = 0; i < n_words; i++)
    if (g_ascii_strcasecmp (words[i], word) == 0)
      return (int) i;
  return -1;
}

static gboolean
parse_amount (EmberLimit *limit)
{
  g_autofree char *suffix = ember_parse_number (limit->text, &limit->value);
  gint64 time;

  if (suffix == NULL)
    return FALSE;
  limit->is_share = g_str_equal (suffix, "%");
  if (limit->is_share)
    {
      limit->value /= 100;
      return TRUE;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_ascii_strcasecmp (suffix, units[i].suffix) == 0)
      {
        limit->value *= units[i].factor;
        limit->unit = units[i].unit;
        return TRUE;
      }
  if (!ember_parse_time (limit->text, &time))
    return FALSE;
  limit->value = (double) time;
  limit->unit = EMBER_UNIT_TIME;
  return TRUE;
}

static gboolean
add_limit (GArray *limits, EmberLimit model, const char *key, const char *text, GError **error)
{
  int bound = find_word (bounds, G_N_ELEMENTS (bounds), key);

  if (bound < 0)
    return refuse (error, _ ("There is no key “%s”. The keys are max, min, max-regression and metric."), key);
  model.name = g_strdup (model.name);
  model.metric = g_strdup (model.metric);
  model.bound = bound;
  model.text = g_strdup (text);
  g_array_append_val (limits, model);
  return parse_amount (&g_array_index (limits, EmberLimit, limits->len - 1)) ||
         refuse (error,
                 _ ("“%s” is not clearly an amount. Write such as 2.5ms, 100kB, 12 or 20%%, with no "
                    "separator between thousands."),
                 text);
}

static gboolean
read_heading (char *heading, EmberLimit *model, GError **error)
{
  gsize length = strcspn (heading, " \t:");
  g_autofree char *word = g_strndup (heading, length);
  int subject = find_word (subjects, G_N_ELEMENTS (subjects), word);
  int score;

  model->name = g_strstrip (heading + length + (heading[length] != '\0'));
  if (subject < 0 || model->name[0] == '\0')
    return refuse (error, _ ("A group is [namespace NAME], [method NAME] or [scorecard LINE]."));
  model->subject = subject;
  if (subject != EMBER_BUDGET_SCORECARD)
    return TRUE;

  score = find_word (ember_score_names, EMBER_N_SCORES, model->name);
  if (score < 0)
    return refuse (error, _ ("The scorecard’s lines are %s."),
                   "time, throughput, p50, p95, p99, allocation, gc-pause, lock-wait, exceptions, errors");
  model->name = (char *) ember_score_names[score];
  return TRUE;
}

/* Returns: (transfer full) (nullable): the value, without quotes around it or a comment after it. */
static char *
dup_value (GKeyFile *keys, const char *group, const char *key)
{
  char *text = g_key_file_get_value (keys, group, key, NULL);

  if (text == NULL)
    return NULL;
  text[strcspn (text, "#;")] = '\0';
  return g_strstrip (g_strdelimit (text, "\"'", ' '));
}

static gboolean
read_group (GArray *limits, GKeyFile *keys, const char *group, GError **error)
{
  g_auto (GStrv) names = g_key_file_get_keys (keys, group, NULL, NULL);
  g_autofree char *heading = g_strstrip (g_strdup (group));
  g_autofree char *metric = dup_value (keys, group, "metric");
  g_autofree char *lower_case = metric != NULL ? g_ascii_strdown (metric, -1) : NULL;
  EmberLimit model = { .metric = lower_case };
  guint n_earlier = limits->len;

  /* Brackets are part of many a method's name, and of no key file's group. */
  g_strdelimit (g_strdelimit (heading, "{", '['), "}", ']');
  if (!read_heading (heading, &model, error))
    return FALSE;
  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *text = dup_value (keys, group, *name);

      if (!g_str_equal (*name, "metric") && !add_limit (limits, model, *name, text, error))
        return FALSE;
    }
  return limits->len > n_earlier || refuse (error, _ ("It sets no limit."));
}

/* Keys are made lower case, and a title above the first group becomes a comment. */
static void
append_line (GString *text, char *line, gboolean *has_begun)
{
  gsize key_length = strcspn (g_strstrip (line), "=");

  *has_begun |= line[0] == '[';
  for (gsize i = 0; line[0] != '[' && line[key_length] == '=' && i < key_length; i++)
    line[i] = g_ascii_tolower (line[i]);
  g_string_append_printf (text, "%s%s\n",
                          line[0] == ';' || (!*has_begun && line[key_length] != '=') ? "#" : "", line);
}

static gboolean
load_keys (GKeyFile *keys, GFile *file, GError **error)
{
  g_autoptr (EmberSource) source = ember_source_open (file, NULL, error);
  g_autoptr (EmberLines) lines = source != NULL ? ember_lines_new (source) : NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_begun = FALSE;
  char *line;

  if (source == NULL)
    return FALSE;
  while (text->len <= SIZE_LIMIT && (line = ember_lines_next (lines)) != NULL)
    append_line (text, line, &has_begun);
  if (text->len > SIZE_LIMIT)
    return refuse (error, _ ("A budget may be at most 1 MiB long."));
  return ember_lines_check (lines, error) &&
         g_key_file_load_from_data (keys, text->str, text->len, G_KEY_FILE_KEEP_TRANSLATIONS, error);
}

static void
limit_clear (gpointer data)
{
  EmberLimit *limit = data;

  g_free (limit->name);
  g_free (limit->metric);
  g_free (limit->text);
}

GArray *
ember_budget_load (GFile *file, GError **error)
{
  g_autoptr (GKeyFile) keys = g_key_file_new ();
  g_autoptr (GArray) limits = g_array_new (FALSE, FALSE, sizeof (EmberLimit));
  g_auto (GStrv) groups = NULL;

  g_array_set_clear_func (limits, limit_clear);
  if (!load_keys (keys, file, error))
    return NULL;
  groups = g_key_file_get_groups (keys, NULL);
  for (char **group = groups; *group != NULL; group++)
    if (!read_group (limits, keys, *group, error))
      {
        g_prefix_error (error, "[%s]: ", *group);
        return NULL;
      }
  if (limits->len == 0)
    {
      refuse (error, _ ("It sets no limit."));
      return NULL;
    }
  return g_steal_pointer (&limits);
}
