#include "stacks/stacks-ownership.h"

#include <string.h>

/* The first row to match wins. A pattern that is left out matches all. */
static const struct
{
  const char *name;
  const char *origin;
  EmberOwner owner;
} rules[] = {
  { "(garbage collector)", NULL, EMBER_OWNER_RUNTIME },
  { "(program)", NULL, EMBER_OWNER_RUNTIME },
  { NULL, "*/node_modules/*", EMBER_OWNER_LIBRARY },
  { NULL, "node:*", EMBER_OWNER_FRAMEWORK },
  { NULL, "native*", EMBER_OWNER_FRAMEWORK },

  { NULL, "*-packages/*", EMBER_OWNER_LIBRARY },
  { NULL, "*/lib/python*", EMBER_OWNER_FRAMEWORK },
  { NULL, "<frozen *", EMBER_OWNER_FRAMEWORK },
  { NULL, "*/gems/*", EMBER_OWNER_LIBRARY },

  { "runtime.*", NULL, EMBER_OWNER_RUNTIME },
  { NULL, "*/pkg/mod/*", EMBER_OWNER_LIBRARY },
  { NULL, "*@v*.go", EMBER_OWNER_LIBRARY },
  { NULL, "*/vendor/*", EMBER_OWNER_LIBRARY },

  { "*_[k]", NULL, EMBER_OWNER_NATIVE },
  { NULL, "*.so", EMBER_OWNER_NATIVE },
  { NULL, "*.so.*", EMBER_OWNER_NATIVE },
  { "java/*", NULL, EMBER_OWNER_FRAMEWORK },
  { "java.*", NULL, EMBER_OWNER_FRAMEWORK },
  { "jdk/*", NULL, EMBER_OWNER_FRAMEWORK },
  { "sun/*", NULL, EMBER_OWNER_FRAMEWORK },
  { "std::*", NULL, EMBER_OWNER_FRAMEWORK },
  { "core::*", NULL, EMBER_OWNER_FRAMEWORK },
  { "alloc::*", NULL, EMBER_OWNER_FRAMEWORK },
  { "System.*", "", EMBER_OWNER_FRAMEWORK },
  { "Microsoft.*", "", EMBER_OWNER_FRAMEWORK },
};

static gboolean
is_go (const StacksFrame *frame)
{
  return g_str_has_suffix (frame->origin, ".go");
}

/* Returns: (transfer full): "net/http" for "net/http.(*Server).Serve". */
static char *
dup_go_package (const char *name)
{
  g_autofree char *path = g_strndup (name, strcspn (name, "(["));
  const char *last = strrchr (path, '/') != NULL ? strrchr (path, '/') : path;

  return g_strndup (path, last - path + strcspn (last, "."));
}

/* Go's own packages are those whose path begins with no domain, and lie in its source folder. */
static gboolean
is_go_library (const StacksFrame *frame)
{
  g_autofree char *package = dup_go_package (frame->name);
  g_autofree char *folder = g_strconcat ("/src/", package, "/", NULL);

  return package[strcspn (package, "./")] != '.' && !g_str_equal (package, "main") &&
         (strstr (frame->origin, folder) != NULL ||
          g_str_has_prefix (frame->origin, folder + strlen ("/src/")));
}

EmberOwner
stacks_guess_owner (const StacksFrame *frame)
{
  g_autofree char *origin = g_strdelimit (g_strdup (frame->origin), "\\", '/');

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if ((rules[i].name == NULL || g_pattern_match_simple (rules[i].name, frame->name)) &&
        (rules[i].origin == NULL || g_pattern_match_simple (rules[i].origin, origin)))
      return rules[i].owner;
  return is_go (frame) && is_go_library (frame) ? EMBER_OWNER_FRAMEWORK : EMBER_OWNER_MINE;
}

char *
stacks_dup_module (const StacksFrame *frame)
{
  const char *name = frame->origin + strlen (frame->origin);

  if (is_go (frame))
    return dup_go_package (frame->name);
  while (name > frame->origin && name[-1] != '/' && name[-1] != '\\')
    name--;
  return g_strdup (name);
}
