#include "ember-filter-sets.h"

#include <glib/gi18n.h>

#include "ember-error.h"
#include "ember-user-keys.h"

#define FILE_NAME "filter-sets.ini"
#define KEY "terms"

GStrv
ember_filter_sets_list (GError **error)
{
  g_autoptr (GKeyFile) keys = ember_user_keys_load (FILE_NAME, error);
  g_autoptr (GStrvBuilder) sets = g_strv_builder_new ();
  g_auto (GStrv) groups = NULL;

  if (keys == NULL)
    return NULL;
  groups = g_key_file_get_groups (keys, NULL);
  for (char **group = groups; *group != NULL; group++)
    {
      g_autofree char *name = g_uri_unescape_string (*group, NULL);
      g_autofree char *terms = g_key_file_get_string (keys, *group, KEY, NULL);

      if (terms != NULL && name != NULL && g_utf8_validate (name, -1, NULL))
        g_strv_builder_add_many (sets, name, terms, NULL);
    }
  return g_strv_builder_end (sets);
}

char *
ember_filter_set_load (const char *name, GError **error)
{
  g_auto (GStrv) sets = ember_filter_sets_list (error);

  if (sets == NULL)
    return NULL;
  for (char **set = sets; *set != NULL; set += 2)
    if (g_str_equal (set[0], name))
      return g_strdup (set[1]);
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("There is no filter set “%s”. The window saves them."), name);
  return NULL;
}

gboolean
ember_filter_set_save (const char *name, const char *terms, GError **error)
{
  g_autofree char *group = ember_user_keys_dup_group (name);

  return ember_user_keys_store (FILE_NAME, group, KEY, terms, error);
}
