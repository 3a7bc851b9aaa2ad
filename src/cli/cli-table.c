#include "cli-table.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

#include "cli-json.h"
#include "ember-fields.h"
#include "ember-format.h"

/* One long name must not push every other row's next column off the screen. */
#define WIDEST_PADDING 64
#define UNKNOWN "–"

struct _CliTable
{
  CliOutput output;
  const CliColumn *columns;
  const CliColumn *next;
  CliJson *json;
  gboolean has_begun_line;
  GPtrArray *cells; /* for people; the titles come first */
  guint n_titles;
};

static gboolean
is_column (const CliColumn *column)
{
  return column->key != NULL || column->title != NULL;
}

char *
cli_make_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *printable = g_string_new (NULL);

  for (const char *c = valid; *c != '\0'; c = g_utf8_next_char (c))
    g_string_append_unichar (printable, g_unichar_iscntrl (g_utf8_get_char (c)) ? ' ' : g_utf8_get_char (c));
  return g_string_free (printable, FALSE);
}

void
cli_print_line (const char *format, ...)
{
  g_autofree char *line = NULL;
  g_autofree char *printable = NULL;
  va_list arguments;

  va_start (arguments, format);
  line = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  printable = cli_make_printable (line);
  g_print ("%s\n", g_strchomp (printable));
}

static void
print_csv_cell (CliTable *self, const char *text, gboolean is_number)
{
  /* A spreadsheet would run a text that begins like a formula. */
  gboolean is_formula = !is_number && text[0] != '\0' && strchr ("=+-@\t\r", text[0]) != NULL;
  const char *quote = strpbrk (text, ",\"\r\n") != NULL ? "\"" : "";
  g_autoptr (GString) cell = g_string_new (text);

  g_string_replace (cell, "\"", "\"\"", 0);
  printf ("%s%s%s%s%s", self->has_begun_line ? "," : "", quote, is_formula ? "'" : "", cell->str, quote);
  self->has_begun_line = TRUE;
}

static void
end_csv_line (CliTable *self)
{
  putchar ('\n');
  self->has_begun_line = FALSE;
}

CliTable *
cli_table_begin (CliOutput output, const CliColumn *columns, CliJson *json, const char *key)
{
  CliTable *self = g_new0 (CliTable, 1);

  *self = (CliTable){ output, columns, columns, json, .cells = g_ptr_array_new_with_free_func (g_free) };
  for (const CliColumn *column = columns; is_column (column); column++)
    {
      if (output == CLI_CSV && column->key != NULL)
        print_csv_cell (self, column->key, FALSE);
      else if (output == CLI_FOR_PEOPLE && column->title != NULL)
        g_ptr_array_add (self->cells, g_strdup (column->title[0] != '\0' ? _ (column->title) : ""));
    }
  self->n_titles = self->cells->len;
  if (output == CLI_CSV)
    end_csv_line (self);
  else if (output == CLI_JSON)
    cli_json_open_array (json, key);
  return self;
}

/* Returns: the key if the next cell goes into JSON, which the caller then writes. */
static const char *
begin_cell (CliTable *self)
{
  if (self->output != CLI_JSON)
    return NULL;
  if (self->next == self->columns)
    cli_json_open_object (self->json, NULL);
  return self->next->key;
}

/* Takes over @text, the cell as CSV or people get it. */
static void
end_cell (CliTable *self, char *text)
{
  const CliColumn *column = self->next++;

  if (self->output == CLI_CSV && column->key != NULL)
    print_csv_cell (self, text, column->is_number);
  else if (self->output == CLI_FOR_PEOPLE && column->title != NULL)
    g_ptr_array_add (self->cells, cli_make_printable (text));
  g_free (text);

  if (is_column (self->next))
    return;
  self->next = self->columns;
  if (self->output == CLI_CSV)
    end_csv_line (self);
  else if (self->output == CLI_JSON)
    cli_json_close (self->json);
}

void
cli_table_text (CliTable *self, const char *text)
{
  const char *key = begin_cell (self);

  if (key != NULL)
    cli_json_text (self->json, key, text);
  end_cell (self, g_strdup (text != NULL ? text : ""));
}

void
cli_table_figure (CliTable *self, gboolean is_known, EmberUnit unit, gint64 value)
{
  const char *key = begin_cell (self);

  if (key != NULL)
    cli_json_figure (self->json, key, is_known, unit, value);
  if (self->output == CLI_FOR_PEOPLE)
    end_cell (self, is_known ? ember_format_value (unit, value) : g_strdup (UNKNOWN));
  else
    end_cell (self, is_known ? cli_spell_figure (unit, value) : g_strdup (""));
}

void
cli_table_count (CliTable *self, gint64 count)
{
  cli_table_figure (self, TRUE, EMBER_UNIT_COUNT, count);
}

void
cli_table_id (CliTable *self, gint64 id)
{
  if (self->output == CLI_FOR_PEOPLE)
    end_cell (self, cli_spell_figure (EMBER_UNIT_COUNT, id));
  else
    cli_table_count (self, id);
}

void
cli_table_time (CliTable *self, gint64 time)
{
  if (self->output == CLI_FOR_PEOPLE)
    end_cell (self, ember_format_time (time, EMBER_MICROSECOND));
  else
    cli_table_figure (self, TRUE, EMBER_UNIT_TIME, time);
}

void
cli_table_boolean (CliTable *self, gboolean value)
{
  const char *key = begin_cell (self);

  if (key != NULL)
    cli_json_boolean (self->json, key, value);
  end_cell (self, g_strdup (value ? "true" : "false"));
}

void
cli_table_share (CliTable *self, double share)
{
  begin_cell (self);
  end_cell (self, ember_format_share (share));
}

void
cli_table_measure (CliTable *self, double value, const char *unit)
{
  const char *key = begin_cell (self);

  if (key != NULL)
    cli_json_double (self->json, key, value);
  end_cell (self, isnan (value)                    ? g_strdup ("")
                  : self->output == CLI_FOR_PEOPLE ? ember_format_measure (value, unit)
                                                   : cli_spell_double (value));
}

void
cli_table_fields (CliTable *self, const char *fields)
{
  const char *key = begin_cell (self);

  if (key != NULL)
    cli_json_fields (self->json, key, fields);
  end_cell (self, self->output != CLI_JSON ? ember_fields_to_text (fields) : NULL);
}

static int
width_of (const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    width += g_unichar_iswide (g_utf8_get_char (text)) ? 2 : !g_unichar_iszerowidth (g_utf8_get_char (text));
  return width;
}

static void
print_aligned (const CliTable *self)
{
  g_autofree int *widths = g_new0 (int, self->n_titles);
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < self->cells->len; i++)
    widths[i % self->n_titles] =
        CLAMP (width_of (self->cells->pdata[i]), widths[i % self->n_titles], WIDEST_PADDING);

  for (guint i = 0; i < self->cells->len;)
    {
      for (const CliColumn *column = self->columns; is_column (column); column++)
        {
          int padding;

          if (column->title == NULL)
            continue;
          padding = MAX (0, widths[i % self->n_titles] - width_of (self->cells->pdata[i]));
          g_string_append_printf (line, "%*s%s%*s  ", column->is_number ? padding : 0, "",
                                  (const char *) self->cells->pdata[i++], column->is_number ? 0 : padding,
                                  "");
        }
      g_print ("%s\n", g_strchomp (line->str));
      g_string_truncate (line, 0);
    }
}

void
cli_table_finish (CliTable *self)
{
  if (self->output == CLI_JSON)
    cli_json_close (self->json);
  else if (self->cells->len > self->n_titles)
    print_aligned (self);
  g_ptr_array_unref (self->cells);
  g_free (self);
}
