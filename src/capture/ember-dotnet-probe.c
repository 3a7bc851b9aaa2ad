#include "ember-dotnet-probe.h"

#include <glib/gstdio.h>
#include <string.h>

#include "ember-proc.h"

/* The runtime starts its own threads before any of the application's. */
#define THREADS_TO_ASK 12
#define MANIFEST_LIMIT (8 << 20)

gboolean
ember_probe_is_dotnet (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/task", pid);
  g_autoptr (GDir) tasks = g_dir_open (path, 0, NULL);
  const char *task;

  for (int i = 0; tasks != NULL && i < THREADS_TO_ASK && (task = g_dir_read_name (tasks)) != NULL; i++)
    {
      g_autofree char *file = g_build_filename ("task", task, "comm", NULL);
      g_autofree char *name = ember_proc_read (pid, file);

      if (name != NULL && g_str_has_prefix (name, ".NET "))
        return TRUE;
    }
  return FALSE;
}

static gboolean
is_assembly (const char *path)
{
  const char *extension = strrchr (path, '.');

  return extension != NULL &&
         (g_ascii_strcasecmp (extension, ".dll") == 0 || g_ascii_strcasecmp (extension, ".exe") == 0);
}

const char *
ember_find_entry_assembly (GStrv arguments)
{
  for (gsize i = 1; arguments[0] != NULL && arguments[i] != NULL; i++)
    if (is_assembly (arguments[i]))
      return arguments[i];
    else if (arguments[i][0] == '-' && arguments[i + 1] != NULL)
      i++; /* the host's options all take a value */
    else if (!g_str_equal (arguments[i], "exec"))
      break;
  return NULL;
}

char *
ember_name_application (const char *path)
{
  g_autofree char *name = g_path_get_basename (path);

  return g_utf8_make_valid (name, is_assembly (name) ? strrchr (name, '.') - name : -1);
}

/* A container, or a service with a private /tmp, has files of its own. Returns: (transfer full) */
static char *
reach (int pid, const char *path)
{
  return g_strdup_printf ("/proc/%d/%s%s", pid, g_path_is_absolute (path) ? "root" : "cwd/", path);
}

static char *
match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) found = NULL;

  return text != NULL && g_regex_match (regex, text, 0, &found) ? g_match_info_fetch (found, 1) : NULL;
}

/* The build leaves APP.deps.json and APP.runtimeconfig.json beside the application. */
static char *
match_in_manifest (int pid, const char *program, const char *suffix, const char *pattern)
{
  g_autofree char *stem =
      g_strndup (program, strlen (program) - (is_assembly (program) ? strlen (".dll") : 0));
  g_autofree char *name = g_strconcat (stem, suffix, NULL);
  g_autofree char *path = reach (pid, name);
  g_autofree char *text = NULL;
  GStatBuf status;

  if (g_stat (path, &status) == 0 && S_ISREG (status.st_mode) && status.st_size <= MANIFEST_LIMIT)
    g_file_get_contents (path, &text, NULL, NULL);
  return match (pattern, text);
}

static void
find_versions (EmberProcess *process, const char *program)
{
  g_autofree char *maps = ember_proc_read (process->pid, "maps");
  g_autofree char *release = match ("/Microsoft\\.NETCore\\.App/(\\d[\\w.+-]*)/libcoreclr\\.so", maps);
  g_autofree char *name = g_regex_escape_string (process->name, -1);
  g_autofree char *pattern = g_strdup_printf ("\"%s/(\\d[\\w.+-]*)\"", name);

  if (release == NULL)
    release =
        match_in_manifest (process->pid, program, ".runtimeconfig.json",
                           "\"Microsoft\\.NETCore\\.App\"\\s*,\\s*\"version\"\\s*:\\s*\"(\\d[\\w.+-]*)\"");
  process->runtime = g_strjoin (" ", ".NET", release, NULL);
  process->version = match_in_manifest (process->pid, program, ".deps.json", pattern);
}

/* The last number of the line is the pid in the innermost namespace. */
static int
find_inner_pid (int pid)
{
  g_autofree char *status = ember_proc_read (pid, "status");
  g_autofree char *inner = match ("\nNSpid:.*\t(\\d+)\n", status);

  return inner != NULL ? (int) g_ascii_strtoll (inner, NULL, 10) : pid;
}

/* The name holds the start time, so a socket that an earlier owner of the pid left never matches. */
static char *
find_socket (const EmberProcess *process, const char *folder)
{
  g_autofree char *name = g_strdup_printf ("%s/dotnet-diagnostic-%d-%" G_GUINT64_FORMAT "-socket", folder,
                                           find_inner_pid (process->pid), process->start_ticks);
  g_autofree char *path = reach (process->pid, name);
  GStatBuf status;

  return g_lstat (path, &status) == 0 && S_ISSOCK (status.st_mode) ? g_steal_pointer (&path) : NULL;
}

static gboolean
switches_diagnostics_off (GStrv environment)
{
  for (char **variable = environment; *variable != NULL; variable++)
    if (g_regex_match_simple ("^(DOTNET|COMPlus)_EnableDiagnostics(_IPC)?=0+$", *variable, G_REGEX_RAW, 0))
      return TRUE;
  return FALSE;
}

void
ember_probe_dotnet (EmberProcess *process, GStrv arguments)
{
  g_auto (GStrv) environment = ember_proc_read_words (process->pid, "environ");
  const char *folder = g_environ_getenv (environment, "TMPDIR");
  const char *assembly = g_str_equal (process->name, "dotnet") ? ember_find_entry_assembly (arguments) : NULL;

  if (assembly != NULL)
    {
      g_autofree char *current = ember_proc_read_link (process->pid, "cwd");
      g_autofree char *path =
          g_canonicalize_filename (assembly, current != NULL && current[0] == '/' ? current : "/");

      g_free (process->name);
      g_free (process->program);
      process->name = ember_name_application (path);
      process->program = g_utf8_make_valid (path, -1);
    }
  find_versions (process, process->program);

  if (folder != NULL && folder[0] != '\0')
    process->socket_path = find_socket (process, folder);
  if (process->socket_path == NULL)
    process->socket_path = find_socket (process, "/tmp");
  process->obstacle = process->socket_path != NULL             ? EMBER_OBSTACLE_NONE
                      : switches_diagnostics_off (environment) ? EMBER_OBSTACLE_DIAGNOSTICS_OFF
                                                               : EMBER_OBSTACLE_NO_SOCKET;
}
