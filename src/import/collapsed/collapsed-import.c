/* Collapsed, or folded, stacks: a line is frames from the root between semicolons, a space and a weight. */

#include <glib/gi18n.h>
#include <math.h>

#include "ember-error.h"
#include "ember-importers.h"
#include "ember-lines.h"
#include "stacks/stacks-draft.h"

typedef struct
{
  StacksDraft *draft;
  guint32 metric;
  GArray *path;
  double carry; /* what rounding has left over */
  gboolean has_stacks;
} Importer;

/* Cuts the last word off @line. Returns: (nullable): that word, if it is meant as a number. */
static const char *
cut_weight (char *line)
{
  char *word = line + strlen (g_strchomp (line));

  while (word > line && strchr ("0123456789.,+-eE", word[-1]) != NULL)
    word--;
  if (word == line || !g_ascii_isspace (word[-1]) || !g_ascii_isdigit (word[strspn (word, "+-.")]))
    return NULL;
  word[-1] = '\0';
  return word;
}

/* Some tools name a frame with a space, so white space goes only where something is left. */
static gboolean
is_blank (const char *text)
{
  return text[strspn (text, " \t")] == '\0';
}

static guint32
intern_stack (Importer *self, char *text)
{
  g_array_set_size (self->path, 0);
  for (char *name; (name = strsep (&text, ";")) != NULL;)
    if (name[0] != '\0')
      g_array_append_vals (
          self->path,
          &(guint32){ stacks_draft_intern_frame (
              self->draft, is_blank (name) ? name : g_strchomp (name + strspn (name, " \t"))) },
          1);
  return stacks_draft_intern_path (self->draft, (const guint32 *) self->path->data, self->path->len);
}

static gboolean
read_line (Importer *self, char *line, guint64 number, GError **error)
{
  gint64 *flaws = self->draft->facts->flaws;
  const char *word = cut_weight (line);
  EmberSample sample = { STACKS_NO_TIME };
  double weight;
  char *end;

  if (word == NULL)
    {
      /* What comes before the first stack is a title, or a tool's chatter. */
      flaws[EMBER_FLAW_SKIPPED_RECORDS] += self->has_stacks && !is_blank (line);
      return TRUE;
    }

  weight = g_ascii_strtod (word, &end);
  if (*end != '\0' || weight < 0)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
                   _ ("Line %llu has the weight “%.40s”. Write a number that is not negative and has no "
                      "comma, such as 1234."),
                   (unsigned long long) number, word);
      return FALSE;
    }
  flaws[EMBER_FLAW_ROUNDED_WEIGHTS] += weight != trunc (weight);
  sample.weight =
      stacks_draft_scale (self->draft, weight == trunc (weight) ? weight : MAX (weight + self->carry, 0), 1);
  self->carry += weight - (double) sample.weight;
  sample.stack = intern_stack (self, line);
  if (sample.stack != 0)
    stacks_draft_add_sample (self->draft, self->metric, &sample);
  self->has_stacks = TRUE;
  return TRUE;
}

typedef struct
{
  guint n_lines;
  guint n_weighed;
  guint n_nested;
  guint n_twice_weighed;
} Survey;

static gboolean
is_comment (const char *line)
{
  return line[0] == '#' && strchr (line, ';') == NULL;
}

static Survey
survey (EmberReader head)
{
  g_autofree char *text = g_strndup ((const char *) head.position, head.remaining);
  Survey found = { 0 };

  if (head.remaining == 0 || strlen (text) < head.remaining ||
      ember_json_head_get_kind (head) != EMBER_JSON_END)
    return found;
  for (char *rest = text, *line; (line = strsep (&rest, "\r\n")) != NULL;)
    {
      /* The head may end inside a line. */
      if (is_blank (line) || is_comment (line) || (rest == NULL && found.n_lines > 0))
        continue;
      found.n_lines++;
      if (cut_weight (line) == NULL)
        continue;
      found.n_weighed++;
      found.n_nested += strchr (line, ';') != NULL;
      found.n_twice_weighed += cut_weight (line) != NULL;
    }
  return found;
}

static gboolean
collapsed_recognise (EmberReader head)
{
  Survey found = survey (head);

  return found.n_nested > 0 ? found.n_weighed * 2 >= found.n_lines
                            : found.n_weighed > 0 && found.n_weighed == found.n_lines;
}

static gboolean
collapsed_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  Survey found = survey (ember_source_get_head (source));
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (EmberLines) lines = ember_lines_new (source);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GError) cause = NULL;
  Importer self = { draft, stacks_draft_intern_metric (draft, "samples", EMBER_UNIT_COUNT), path };

  if (found.n_lines > 1 && found.n_twice_weighed == found.n_lines)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                           _ ("Its stacks have two weights each, as difffolded.pl writes them. Compare the "
                              "two files that it was made from instead."));
      return FALSE;
    }

  draft->facts->is_summed = TRUE;
  for (char *line; (line = ember_lines_next (lines)) != NULL;)
    if (!is_comment (line) && !read_line (&self, line, ember_lines_get_number (lines), error))
      return FALSE;
  ember_lines_check (lines, &cause);
  return stacks_draft_finish (draft, cause, ember_lines_get_offset (lines), error);
}

const EmberImporter collapsed_importer = { "collapsed", N_ ("Collapsed stacks"), "*.collapsed *.folded *.txt",
                                           collapsed_recognise, collapsed_import };
