#include "ember-scrub.h"

#include <string.h>

#define HIDDEN "…"

/* A folder's name may hold spaces, so a path runs on over up to three words if a separator follows them. */
#define LAST_WORD "[^\\s\"'<>|()\\[\\],;]"
#define PLACE                                                                                    \
  "(?<url>\\b[A-Za-z][A-Za-z0-9+.-]{0,15}://[^\\s\"'<>]*[^\\s\"'<>)\\],;])|"                     \
  "(?<![\\w>*/\\\\.\\])])(?:[A-Za-z]:[\\\\/]|\\\\\\\\|(?:~|\\.\\.?)?/|\\.\\.?\\\\)(?=[^\\s(*=])" \
  "(?:[^\\s\"'<>|/\\\\]*+(?: [^\\s\"'<>|/\\\\:]++){0,3}[/\\\\])*+" LAST_WORD "*"

static const char *
after_last_separator (const char *path)
{
  const char *name = path + strlen (path);

  while (name > path && name[-1] != '/' && name[-1] != '\\')
    name--;
  return name;
}

static gboolean
append_file_name (const GMatchInfo *match, GString *result, gpointer user_data)
{
  g_autofree char *place = g_match_info_fetch (match, 0);
  g_autofree char *url = g_match_info_fetch_named (match, "url");
  gboolean is_url = url != NULL && url[0] != '\0';
  const char *name;
  gboolean is_file;

  place[strcspn (place, is_url ? "?#" : "?")] = '\0';
  name = after_last_separator (place);
  if (is_url)
    is_file = name > strstr (place, "://") + 3 && strchr (name, '.') != NULL && strchr (name, '@') == NULL;
  else
    is_file = name[0] != '\0' && !g_regex_match_simple ("[/\\\\](home|Users)[/\\\\][^/\\\\]*$", place, 0, 0);
  g_string_append (result, is_file ? name : HIDDEN);
  return FALSE;
}

char *
ember_scrub_paths (const char *text)
{
  static GRegex *places;
  char *scrubbed;

  if (strpbrk (text, "/\\") == NULL)
    return g_strdup (text);
  if (g_once_init_enter (&places))
    g_once_init_leave (&places, g_regex_new (PLACE, 0, 0, NULL));

  /* Text that cannot be searched is not known to be safe. */
  scrubbed = g_utf8_validate (text, -1, NULL)
                 ? g_regex_replace_eval (places, text, -1, 0, 0, append_file_name, NULL, NULL)
                 : NULL;
  return scrubbed != NULL ? scrubbed : g_strdup (HIDDEN);
}
