#include "ember-fields-json.h"

#include <string.h>
#include <yajl/yajl_gen.h>

#include "ember-fields.h"

static void
append (void *text, const char *piece, size_t length)
{
  g_string_append_len (text, piece, (gssize) length);
}

static void
put_text (yajl_gen json, const char *text)
{
  yajl_gen_string (json, (const guchar *) text, strlen (text));
}

static void
close_innermost (yajl_gen json, GString *open)
{
  (open->str[open->len - 1] == EMBER_FIELD_OBJECT ? yajl_gen_map_close : yajl_gen_array_close) (json);
  g_string_truncate (open, open->len - 1);
}

char *
ember_fields_to_json (const char *fields)
{
  g_auto (EmberFieldIter) field = ember_fields_iterate (fields);
  g_autoptr (GString) open = g_string_append_c (g_string_new (NULL), EMBER_FIELD_OBJECT);
  GString *text = g_string_new (NULL);
  yajl_gen json = yajl_gen_alloc (NULL);

  yajl_gen_config (json, yajl_gen_print_callback, append, text);
  yajl_gen_map_open (json);
  while (open->len > 0 && ember_field_iter_next (&field))
    {
      if (field.kind != EMBER_FIELD_END && open->str[open->len - 1] == EMBER_FIELD_OBJECT)
        put_text (json, field.key);
      if (field.kind == EMBER_FIELD_END)
        close_innermost (json, open);
      else if (field.kind == EMBER_FIELD_OBJECT || field.kind == EMBER_FIELD_ARRAY)
        {
          (field.kind == EMBER_FIELD_OBJECT ? yajl_gen_map_open : yajl_gen_array_open) (json);
          g_string_append_c (open, (char) field.kind);
        }
      else if (field.kind == EMBER_FIELD_TEXT)
        put_text (json, field.value);
      else
        yajl_gen_number (json, field.value, strlen (field.value));
    }
  while (open->len > 0)
    close_innermost (json, open);
  yajl_gen_free (json);
  return g_string_free (text, FALSE);
}
