#include "profiles/profiles-json.h"

#include <string.h>

static void
append (void *output, const char *text, size_t length)
{
  g_string_append_len (output, text, (gssize) length);
}

ProfilesJson *
profiles_json_new (GString *output)
{
  ProfilesJson *json = yajl_gen_alloc (NULL);

  yajl_gen_config (json, yajl_gen_print_callback, append, output);
  return json;
}

static ProfilesJson *
put_text (ProfilesJson *json, const char *text)
{
  if (text != NULL)
    yajl_gen_string (json, (const guchar *) text, strlen (text));
  return json;
}

void
profiles_json_open_object (ProfilesJson *json, const char *key)
{
  yajl_gen_map_open (put_text (json, key));
}

void
profiles_json_open_array (ProfilesJson *json, const char *key)
{
  yajl_gen_array_open (put_text (json, key));
}

void
profiles_json_text (ProfilesJson *json, const char *key, const char *text)
{
  put_text (put_text (json, key), text);
}

void
profiles_json_raw (ProfilesJson *json, const char *key, const char *value)
{
  yajl_gen_number (put_text (json, key), value, strlen (value));
}

void
profiles_json_number (ProfilesJson *json, const char *key, gint64 value, guint n_decimals)
{
  char text[32] = { 0 };
  char *start = text + sizeof text - 1;
  guint64 rest = ABS (value);

  for (; n_decimals > 0 && rest % 10 == 0; n_decimals--)
    rest /= 10;
  for (guint place = 0; rest > 0 || place <= n_decimals; place++, rest /= 10)
    {
      if (place == n_decimals && place > 0)
        *--start = '.';
      *--start = (char) ('0' + rest % 10);
    }
  if (value < 0)
    *--start = '-';
  profiles_json_raw (json, key, start);
}

void
profiles_json_provenance (ProfilesJson *json, const ProfilesJob *job)
{
  g_auto (GStrv) pairs = profiles_job_dup_provenance (job);

  profiles_json_open_object (json, "emberline");
  for (char **pair = pairs; *pair != NULL; pair += 2)
    profiles_json_text (json, pair[0], pair[1]);
  yajl_gen_map_close (json);
}

void
profiles_json_frame (ProfilesJson *json, const char *key, const ProfilesFrame *frame, const char *module_key)
{
  profiles_json_open_object (json, key);
  profiles_json_text (json, "name", frame->name);
  if (frame->module[0] != '\0')
    profiles_json_text (json, module_key, frame->module);
  if (frame->parameters != NULL)
    profiles_json_text (json, "signature", frame->parameters);
  yajl_gen_map_close (json);
}
