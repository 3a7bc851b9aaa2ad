#include "dotnet-ownership.h"

#include <string.h>

/* Modules and namespaces that ship with .NET or ASP.NET Core. */
static const char *const framework_prefixes[] = {
  "System",
  "Microsoft.AspNetCore",
  "Microsoft.Extensions",
  "Microsoft.Net.Http",
  "Microsoft.Win32",
  "Microsoft.CSharp",
  "Microsoft.VisualBasic",
  "Microsoft.JSInterop",
  "mscorlib",
  "netstandard",
  "WindowsBase",
  "PresentationCore",
  "PresentationFramework",
  "Anonymously Hosted DynamicMethods Assembly",
  NULL,
};

static const char *const framework_types[] = { "Interop", "Internal", "<PrivateImplementationDetails>",
                                               NULL };

/* Managed code that does the runtime's own work: collecting, throwing, casting, crossing to native code. */
static const char *const runtime_prefixes[] = {
  "System.GC",
  "System.Runtime.EH",
  "System.Runtime.StackFrameIterator",
  "System.StubHelpers",
  "System.Runtime.CompilerServices.CastHelpers",
  "System.Runtime.CompilerServices.GenericsHelpers",
  "System.Runtime.CompilerServices.InitHelpers",
  "System.Runtime.CompilerServices.StaticsHelpers",
  "System.Runtime.CompilerServices.VirtualDispatchHelpers",
  NULL,
};

static const char *const extensions[] = { ".dll", ".exe", ".ni", ".il" };

/* Whole segments only: "System" is no prefix of "Systematic". */
static gboolean
begins_with_segments (const char *name, const char *prefix, gsize length)
{
  return g_ascii_strncasecmp (name, prefix, length) == 0 && strchr (".+", name[length]) != NULL;
}

static gboolean
begins_with_any (const char *name, const char *const *prefixes)
{
  for (; *prefixes != NULL; prefixes++)
    if (begins_with_segments (name, *prefixes, strlen (*prefixes)))
      return TRUE;
  return FALSE;
}

char *
dotnet_module_name (const char *path)
{
  g_autofree char *slashed = g_strdelimit (g_strdup (path), "\\", '/');
  const char *slash = strrchr (slashed, '/');
  char *name = g_strdup (slash != NULL ? slash + 1 : slashed);

  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    {
      char *dot = strrchr (name, '.');

      if (dot != NULL && g_ascii_strcasecmp (dot, extensions[i]) == 0)
        *dot = '\0';
    }
  return name;
}

char *
dotnet_program_name (const char *command_line)
{
  g_autofree char *lower_case = g_ascii_strdown (command_line, -1);
  const char *assembly = strstr (lower_case, ".dll");
  gsize end = assembly != NULL ? (gsize) (assembly - lower_case)
                               : 1 + strcspn (command_line + 1, command_line[0] == '"' ? "\"" : " ");
  gboolean is_quoted = command_line[0] == '"' && end <= 1 + strcspn (command_line + 1, "\"");
  gsize start = end;
  g_autofree char *path = NULL;

  while (start > 0 && strchr (is_quoted ? "\"/\\" : " \"/\\", command_line[start - 1]) == NULL)
    start--;
  path = g_strndup (command_line + start, end - start);
  return dotnet_module_name (path);
}

gboolean
dotnet_is_framework_module (const char *module)
{
  return begins_with_any (module, framework_prefixes);
}

EmberOwner
dotnet_owner_of_method (const char *method, const char *module, const char *entry_module)
{
  if (begins_with_any (method, runtime_prefixes) || g_str_has_prefix (method, "dynamicClass.IL_STUB"))
    return EMBER_OWNER_RUNTIME;
  if (module[0] != '\0' && g_ascii_strcasecmp (module, entry_module) == 0)
    return EMBER_OWNER_MINE;

  /* Without a module, the namespace is the best guide, and other people's code cannot be told from ours. */
  if (module[0] == '\0' ? dotnet_is_framework_module (method) || begins_with_any (method, framework_types)
                        : dotnet_is_framework_module (module))
    return g_str_has_prefix (method, "Interop+") ? EMBER_OWNER_NATIVE : EMBER_OWNER_FRAMEWORK;
  if (module[0] == '\0' || entry_module[0] == '\0' ||
      begins_with_segments (module, entry_module, strcspn (entry_module, ".")))
    return EMBER_OWNER_MINE;
  return EMBER_OWNER_LIBRARY;
}
