/* What “dotnet-counters collect” writes by default, also after a spreadsheet has saved it again. */

#include <glib/gi18n.h>
#include <math.h>

#include "counters/counters-table.h"
#include "ember-error.h"
#include "ember-importers.h"
#include "ember-lines.h"

typedef enum
{
  COLUMN_TIME,
  COLUMN_PROVIDER,
  COLUMN_NAME,
  COLUMN_VALUE,
  N_COLUMNS
} Column;

/* Their letters only, since people retype headings. */
static const char *const headings[N_COLUMNS] = { "timestamp", "provider", "countername", "meanincrement" };

typedef struct
{
  char separator;
  guint positions[N_COLUMNS];
  guint length;
} Layout;

/* Returns: (transfer full): the cells of @line, without quotes and padding. */
static GPtrArray *
split (const char *line, char separator)
{
  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

  do
    {
      GString *cell = g_string_new (NULL);
      gboolean is_quoted = line[strspn (line, " ")] == '"';

      line += is_quoted ? strspn (line, " ") + 1 : 0;
      for (; *line != '\0' && (is_quoted || *line != separator); line++)
        if (is_quoted && line[0] == '"' && line[1] != '"')
          is_quoted = FALSE;
        else
          g_string_append_c (cell, is_quoted && line[0] == '"' ? *line++ : *line);
      g_string_replace (cell, "\u00a0", " ", 0);
      g_ptr_array_add (cells, g_strstrip (g_string_free (cell, FALSE)));
    }
  while (*line++ != '\0');
  return cells;
}

static gboolean
is_heading (gconstpointer cell, gconstpointer heading)
{
  const char *wanted = heading;

  for (const char *letter = cell; *letter != '\0'; letter++)
    if (g_ascii_isalnum (*letter) && g_ascii_tolower (*letter) != *wanted++)
      return FALSE;
  return *wanted == '\0';
}

static gboolean
parse_heading (const char *line, Layout *layout)
{
  for (const char *separator = ",;\t|"; *separator != '\0' && strcasestr (line, "increment") != NULL;
       separator++)
    {
      g_autoptr (GPtrArray) cells = split (line, *separator);
      guint n_found = 0;

      for (Column column = 0; column < N_COLUMNS; column++)
        n_found += g_ptr_array_find_with_equal_func (cells, headings[column], is_heading,
                                                     &layout->positions[column]);
      layout->separator = *separator;
      layout->length = cells->len;
      if (n_found == N_COLUMNS)
        return TRUE;
    }
  return FALSE;
}

static void
join_cells (GPtrArray *cells, guint position)
{
  g_autofree char *first = cells->pdata[position];
  g_autofree char *second = g_ptr_array_steal_index (cells, position + 1);

  cells->pdata[position] = g_strconcat (first, ",", second, NULL);
}

static gboolean
is_type (const char *cell)
{
  return g_ascii_strcasecmp (cell, "Metric") == 0 || g_ascii_strcasecmp (cell, "Rate") == 0;
}

/* dotnet-counters quotes nothing, though a name may have commas, and once its numbers could. */
static void
mend_commas (GPtrArray *cells, const Layout *layout)
{
  guint name = layout->positions[COLUMN_NAME];

  while (cells->len > layout->length && ((const char *) cells->pdata[cells->len - 1])[0] == '\0')
    g_ptr_array_remove_index (cells, cells->len - 1);
  while (cells->len > layout->length && !is_type (cells->pdata[name + 1]))
    join_cells (cells, name);
  if (cells->len == layout->length + 1 && layout->positions[COLUMN_VALUE] == layout->length - 1)
    {
      join_cells (cells, layout->length - 1);
      g_strdelimit (cells->pdata[layout->length - 1], ",", '.');
    }
}

/* A comma is the decimal mark, unless it may as well be between thousands. */
static gboolean
parse_value (const char *cell, char separator, double *value)
{
  static const char *const gaps[] = { "", "NaN", "∞", "-∞", NULL };
  g_autofree char *text = g_strdelimit (g_strdup (cell), ",", '.');
  char *end;

  if (strchr (cell, ',') != NULL && separator != ';' &&
      g_regex_match_simple ("^-?[1-9]\\d{0,2},\\d{3}$", cell, 0, 0))
    return FALSE;
  *value = g_ascii_strtod (text, &end);
  if (end == text)
    *value = NAN;
  return *end == '\0' || g_strv_contains (gaps, cell);
}

static gboolean
read_row (StacksDraft *draft, CountersTable *table, const Layout *layout, const char *line, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (line, -1);
  g_autoptr (GPtrArray) cells = split (valid, layout->separator);
  const char *texts[N_COLUMNS];
  CountersReading reading;

  if (layout->separator == ',')
    mend_commas (cells, layout);
  for (Column column = 0; column < N_COLUMNS; column++)
    texts[column] = layout->positions[column] < cells->len ? cells->pdata[layout->positions[column]] : "";
  if (texts[COLUMN_NAME][0] == '\0' || texts[COLUMN_VALUE][0] == '\0')
    {
      draft->facts->flaws[EMBER_FLAW_SKIPPED_RECORDS]++;
      return TRUE;
    }

  reading = (CountersReading){ texts[COLUMN_TIME], texts[COLUMN_PROVIDER], texts[COLUMN_NAME] };
  if (parse_value (texts[COLUMN_VALUE], layout->separator, &reading.value))
    return counters_table_add (table, &reading, error);
  g_set_error (
      error, EMBER_ERROR, EMBER_ERROR_DAMAGED,
      _ ("“%.40s” is not a plain number. Save values without thousands separators or units, as in 1234.5"),
      texts[COLUMN_VALUE]);
  return FALSE;
}

static gboolean
counters_csv_import (EmberSource *source, EmberIndexWriter *writer, GError **error)
{
  g_autoptr (StacksDraft) draft = stacks_draft_new (writer);
  g_autoptr (CountersTable) table = counters_table_new (draft);
  g_autoptr (EmberLines) lines = ember_lines_new (source);
  g_autoptr (GError) cause = NULL;
  Layout layout = { 0 };

  for (const char *line; (line = ember_lines_next (lines)) != NULL;)
    {
      Layout found;

      /* Files that were joined repeat the heading. */
      if (parse_heading (line, &found))
        layout = found;
      else if (layout.length > 0 && line[strspn (line, " \t,;|\"\x1a")] != '\0' && line[0] != '#' &&
               !read_row (draft, table, &layout, line, error))
        {
          g_prefix_error (error, _ ("Line %llu: "), (unsigned long long) ember_lines_get_number (lines));
          return FALSE;
        }
    }
  ember_lines_check (lines, &cause);
  return counters_table_write (table, error) &&
         stacks_draft_finish (draft, cause, ember_lines_get_offset (lines), error);
}

static gboolean
counters_csv_recognise (EmberReader head)
{
  g_autofree char *text = g_strndup ((const char *) head.position, head.remaining);
  Layout layout;

  for (char *rest = text, *line; (line = strsep (&rest, "\r\n")) != NULL;)
    if (parse_heading (line, &layout))
      return TRUE;
  return FALSE;
}

const EmberImporter counters_csv_importer = { "counters-csv", N_ ("dotnet-counters CSV"), "*.csv",
                                              counters_csv_recognise, counters_csv_import };
