#include "cli-json.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "ember-fields.h"

/* yajl spells the values. The brackets are ours, because it refuses to nest more than 128 deep,
 * and a call tree takes two levels for each frame. */
struct _CliJson
{
  yajl_gen generator;
  GString *closers;
  gboolean needs_comma;
};

static void
print_piece (void *context, const char *text, size_t length)
{
  fwrite (text, 1, length, stdout);
}

static void
print_string (CliJson *self, const char *text)
{
  yajl_gen_reset (self->generator, NULL);
  yajl_gen_string (self->generator, (const unsigned char *) text, strlen (text));
}

static void
begin_value (CliJson *self, const char *key)
{
  if (self->needs_comma)
    putchar (',');
  self->needs_comma = TRUE;
  if (key != NULL)
    {
      print_string (self, key);
      putchar (':');
    }
}

static void
print_literal (CliJson *self, const char *key, const char *literal)
{
  begin_value (self, key);
  fputs (literal, stdout);
}

static void
open_container (CliJson *self, const char *key, const char *opener, char closer)
{
  print_literal (self, key, opener);
  g_string_append_c (self->closers, closer);
  self->needs_comma = FALSE;
}

CliJson *
cli_json_begin (void)
{
  CliJson *self = g_new0 (CliJson, 1);

  self->generator = yajl_gen_alloc (NULL);
  yajl_gen_config (self->generator, yajl_gen_print_callback, print_piece, NULL);
  self->closers = g_string_new (NULL);
  cli_json_open_object (self, NULL);
  return self;
}

void
cli_json_finish (CliJson *self)
{
  while (self->closers->len > 0)
    cli_json_close (self);
  putchar ('\n');
  yajl_gen_free (self->generator);
  g_string_free (self->closers, TRUE);
  g_free (self);
}

void
cli_json_open_object (CliJson *self, const char *key)
{
  open_container (self, key, "{", '}');
}

void
cli_json_open_array (CliJson *self, const char *key)
{
  open_container (self, key, "[", ']');
}

void
cli_json_close (CliJson *self)
{
  putchar (self->closers->str[self->closers->len - 1]);
  g_string_truncate (self->closers, self->closers->len - 1);
  self->needs_comma = TRUE;
}

void
cli_json_text (CliJson *self, const char *key, const char *value)
{
  print_literal (self, key, value != NULL ? "" : "null");
  if (value != NULL)
    print_string (self, value);
}

void
cli_json_figure (CliJson *self, const char *key, gboolean is_known, EmberUnit unit, gint64 value)
{
  g_autofree char *text = cli_spell_figure (unit, value);

  print_literal (self, key, is_known ? text : "null");
}

void
cli_json_double (CliJson *self, const char *key, double value)
{
  g_autofree char *text = cli_spell_double (value);

  print_literal (self, key, isfinite (value) ? text : "null");
}

void
cli_json_integer (CliJson *self, const char *key, gint64 value)
{
  cli_json_figure (self, key, TRUE, EMBER_UNIT_COUNT, value);
}

void
cli_json_boolean (CliJson *self, const char *key, gboolean value)
{
  print_literal (self, key, value ? "true" : "false");
}

void
cli_json_fields (CliJson *self, const char *key, const char *fields)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (fields);

  cli_json_open_object (self, key);
  while (ember_field_iter_next (&field))
    {
      const char *member = g_str_has_suffix (self->closers->str, "}") ? field.key : NULL;

      if (field.kind == EMBER_FIELD_OBJECT)
        cli_json_open_object (self, member);
      else if (field.kind == EMBER_FIELD_ARRAY)
        cli_json_open_array (self, member);
      else if (field.kind == EMBER_FIELD_END)
        cli_json_close (self);
      else if (field.kind == EMBER_FIELD_TEXT)
        cli_json_text (self, member, field.value);
      else
        print_literal (self, member, field.value);
    }
  cli_json_close (self);
}

const char *
cli_unit_name (EmberUnit unit)
{
  static const char *const names[] = {
    [EMBER_UNIT_TIME] = "ms", [EMBER_UNIT_BYTES] = "bytes", [EMBER_UNIT_COUNT] = "count"
  };

  return names[unit];
}

char *
cli_spell_figure (EmberUnit unit, gint64 value)
{
  char *text;
  char *last;

  if (unit != EMBER_UNIT_TIME)
    return g_strdup_printf ("%" G_GINT64_FORMAT, value);

  text = g_strdup_printf ("%s%" G_GINT64_FORMAT ".%06d", value < 0 ? "-" : "",
                          ABS (value) / EMBER_MILLISECOND, (int) (ABS (value) % EMBER_MILLISECOND));
  for (last = text + strlen (text) - 1; *last == '0';)
    *last-- = '\0';
  if (*last == '.')
    *last = '\0';
  return text;
}

char *
cli_spell_double (double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (g_ascii_formatd (text, sizeof text, "%.15g", value));
}
