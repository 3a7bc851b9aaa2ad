#include "chrome/chrome-event.h"

#include <math.h>

#include "ember-fields.h"

/* Arguments can hold screenshots and whole layer trees, which no table has room for. */
#define DEPTH_LIMIT 8
#define FIELDS_LIMIT 8192

void
chrome_event_init (ChromeEvent *self)
{
  GString **texts[] = { &self->name, &self->category, &self->process, &self->thread,
                        &self->id,   &self->fields,   &self->span };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = g_string_new (NULL);
}

void
chrome_event_clear (ChromeEvent *self)
{
  GString *texts[] = { self->name, self->category, self->process, self->thread,
                       self->id,   self->fields,   self->span };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_string_free (texts[i], TRUE);
}

static void read_field (EmberJson *json, GString *fields, const char *key, guint depth);

static void
read_members (EmberJson *json, GString *fields, guint depth)
{
  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    {
      g_autofree char *copy = g_strdup (key);

      read_field (json, fields, copy, depth);
    }
}

static void
read_elements (EmberJson *json, GString *fields, guint depth)
{
  for (gboolean more = ember_json_first_element (json); more; more = ember_json_next_element (json))
    read_field (json, fields, "", depth);
}

static void
read_field (EmberJson *json, GString *fields, const char *key, guint depth)
{
  EmberJsonKind kind = ember_json_peek (json);
  const char *value;

  if (kind <= EMBER_JSON_NULL || depth > DEPTH_LIMIT || fields->len > FIELDS_LIMIT)
    ember_json_skip (json);
  else if (kind >= EMBER_JSON_ARRAY)
    {
      ember_fields_add (fields, kind == EMBER_JSON_ARRAY ? EMBER_FIELD_ARRAY : EMBER_FIELD_OBJECT, key, "");
      (kind == EMBER_JSON_ARRAY ? read_elements : read_members) (json, fields, depth + 1);
      ember_fields_add (fields, EMBER_FIELD_END, "", "");
    }
  else if (strlen (value = ember_json_read_text (json)) > (gsize) FIELDS_LIMIT * 8)
    ember_fields_add_text (fields, key, "…");
  else
    ember_fields_add (fields,
                      kind == EMBER_JSON_NUMBER    ? EMBER_FIELD_NUMBER
                      : kind == EMBER_JSON_BOOLEAN ? EMBER_FIELD_BOOLEAN
                                                   : EMBER_FIELD_TEXT,
                      key, value);
}

static GString *
find_text (const ChromeEvent *self, const char *key)
{
  if (g_str_equal (key, "name"))
    return self->name;
  if (g_str_equal (key, "cat"))
    return self->category;
  if (g_str_equal (key, "pid"))
    return self->process;
  if (g_str_equal (key, "tid"))
    return self->thread;
  return g_str_equal (key, "id") ? self->id : NULL;
}

void
chrome_event_read (ChromeEvent *self, EmberJson *json)
{
  GString *texts[] = { self->name, self->category, self->process, self->thread,
                       self->id,   self->fields,   self->span };
  double thread_duration = NAN;
  GString *text;

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_string_truncate (texts[i], 0);
  self->phase = '\0';
  self->time = self->duration = NAN;

  for (const char *key = ember_json_first_key (json); key != NULL; key = ember_json_next_key (json))
    if ((text = find_text (self, key)) != NULL)
      g_string_assign (text, ember_json_read_text (json));
    else if (g_str_equal (key, "ph"))
      self->phase = ember_json_read_text (json)[0];
    else if (g_str_equal (key, "ts"))
      self->time = ember_json_read_double (json);
    else if (g_str_equal (key, "dur"))
      self->duration = ember_json_read_double (json);
    else if (g_str_equal (key, "tdur"))
      thread_duration = ember_json_read_double (json);
    else if (g_str_equal (key, "args"))
      read_members (json, self->fields, 0);
    else if (g_str_equal (key, "id2"))
      read_members (json, self->id, 0);
    else if (g_str_equal (key, "span"))
      read_members (json, self->span, 0);
    else
      ember_json_skip (json);
  if (isnan (self->duration))
    self->duration = thread_duration;
}
