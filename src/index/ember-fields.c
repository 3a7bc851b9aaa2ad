#include "ember-fields.h"

#include <math.h>
#include <string.h>

#define KEY_END '\xfe'
#define VALUE_END '\xff'

void
ember_fields_add (GString *fields, EmberFieldKind kind, const char *key, const char *value)
{
  g_string_append_c (fields, (char) kind);
  g_string_append (fields, key);
  g_string_append_c (fields, KEY_END);
  g_string_append (fields, value);
  g_string_append_c (fields, VALUE_END);
}

void
ember_fields_add_text (GString *fields, const char *key, const char *value)
{
  ember_fields_add (fields, EMBER_FIELD_TEXT, key, value);
}

void
ember_fields_add_integer (GString *fields, const char *key, gint64 value)
{
  char text[24];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT, value);
  ember_fields_add (fields, EMBER_FIELD_NUMBER, key, text);
}

void
ember_fields_add_double (GString *fields, const char *key, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* JSON has no spelling for infinity or NaN, so those become text. */
  ember_fields_add (fields, isfinite (value) ? EMBER_FIELD_NUMBER : EMBER_FIELD_TEXT, key,
                    g_ascii_formatd (text, sizeof text, "%.15g", value));
}

void
ember_fields_add_address (GString *fields, const char *key, guint64 value)
{
  char text[24];

  g_snprintf (text, sizeof text, "0x%" G_GINT64_MODIFIER "x", value);
  ember_fields_add_text (fields, key, text);
}

EmberFieldIter
ember_fields_iterate (const char *fields)
{
  char *copy = g_strdup (fields);

  return (EmberFieldIter){ .copy = copy, .rest = copy };
}

gboolean
ember_field_iter_next (EmberFieldIter *self)
{
  char *key_end = self->rest[0] != '\0' ? strchr (self->rest + 1, KEY_END) : NULL;
  char *value_end = key_end != NULL ? strchr (key_end, VALUE_END) : NULL;

  if (value_end == NULL)
    return FALSE;
  *key_end = '\0';
  *value_end = '\0';
  self->kind = (EmberFieldKind) self->rest[0];
  self->key = self->rest + 1;
  self->value = key_end + 1;
  self->rest = value_end + 1;
  return TRUE;
}

void
ember_field_iter_clear (EmberFieldIter *self)
{
  g_clear_pointer (&self->copy, g_free);
}

char *
ember_fields_lookup (const char *fields, const char *key)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (fields);

  while (ember_field_iter_next (&field))
    if (g_str_equal (field.key, key))
      return g_strdup (field.value);
  return NULL;
}

static char *
join_path (const char *parent, const char *key)
{
  return g_strconcat (parent, parent[0] != '\0' && key[0] != '\0' ? "." : "", key, NULL);
}

GStrv
ember_fields_flatten (const char *fields)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (fields);
  g_autoptr (GStrvBuilder) pairs = g_strv_builder_new ();
  g_autoptr (GPtrArray) parents = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (parents, g_strdup (""));
  while (ember_field_iter_next (&field))
    {
      g_autofree char *path = join_path (parents->pdata[parents->len - 1], field.key);

      if (field.kind == EMBER_FIELD_OBJECT || field.kind == EMBER_FIELD_ARRAY)
        g_ptr_array_add (parents, g_steal_pointer (&path));
      else if (field.kind != EMBER_FIELD_END)
        g_strv_builder_add_many (pairs, path, field.value, NULL);
      else if (parents->len > 1)
        g_ptr_array_remove_index (parents, parents->len - 1);
    }
  return g_strv_builder_end (pairs);
}

char *
ember_fields_to_text (const char *fields)
{
  g_auto (GStrv) pairs = ember_fields_flatten (fields);
  GString *text = g_string_new (NULL);

  for (char **pair = pairs; *pair != NULL; pair += 2)
    g_string_append_printf (text, "%s%s=%s", text->len > 0 ? "  " : "", pair[0], pair[1]);
  return g_strdelimit (g_string_free (text, FALSE), "\r\n\t", ' ');
}
