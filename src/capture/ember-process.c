#include "ember-process.h"

#include <glib/gi18n.h>
#include <math.h>
#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include "ember-capture-error.h"
#include "ember-cgroup.h"
#include "ember-dotnet-probe.h"
#include "ember-proc.h"

#define DELETED " (deleted)"

EmberProcess *
ember_process_new_unseen (void)
{
  EmberProcess *self = g_atomic_rc_box_new0 (EmberProcess);

  self->cpu = NAN;
  return self;
}

static char *
name_user (uid_t id)
{
  char buffer[4096];
  struct passwd entry;
  struct passwd *found = NULL;

  getpwuid_r (id, &entry, buffer, sizeof buffer, &found);
  return found != NULL ? g_utf8_make_valid (found->pw_name, -1) : g_strdup_printf ("%u", id);
}

static char *
name_container (int pid)
{
  g_autofree char *memberships = ember_proc_read (pid, "cgroup");
  g_autofree char *theirs = ember_proc_read_link (pid, "ns/pid");
  g_autofree char *ours = g_file_read_link ("/proc/self/ns/pid", NULL);

  if (theirs != NULL && g_strcmp0 (theirs, ours) == 0)
    {
      g_autofree char *our_memberships = ember_proc_read (getpid (), "cgroup");

      /* A container that we share is this machine, as far as the user is concerned. */
      return memberships != NULL && g_strcmp0 (memberships, our_memberships) != 0
                 ? ember_cgroup_name_container (memberships)
                 : NULL;
    }
  else
    {
      char *name = memberships != NULL ? ember_cgroup_name_container (memberships) : NULL;

      return name != NULL ? name : g_steal_pointer (&theirs);
    }
}

/* Returns: whether the kernel lets us see which file it runs, which takes what attaching takes. */
static gboolean
name_program (EmberProcess *self, GStrv arguments)
{
  g_autofree char *executable = ember_proc_read_link (self->pid, "exe");
  g_autofree char *short_name = ember_proc_read (self->pid, "comm");
  g_autofree char *command = g_strjoinv (" ", arguments);

  if (executable != NULL && g_str_has_suffix (executable, DELETED))
    executable[strlen (executable) - strlen (DELETED)] = '\0';
  self->program = g_utf8_make_valid (executable != NULL     ? executable
                                     : arguments[0] != NULL ? arguments[0]
                                     : short_name != NULL   ? g_strchomp (short_name)
                                                            : "",
                                     -1);
  self->name = ember_name_application (self->program);
  self->command = g_utf8_make_valid (command, -1);
  return executable != NULL;
}

static void
describe_from_outside (EmberProcess *self, GStrv arguments, gboolean is_dotnet, gboolean is_own)
{
  const char *assembly =
      is_dotnet && g_str_equal (self->name, "dotnet") ? ember_find_entry_assembly (arguments) : NULL;

  if (assembly != NULL)
    {
      g_free (self->name);
      self->name = ember_name_application (assembly);
    }
  self->runtime = is_dotnet ? g_strdup (".NET") : NULL;
  self->obstacle = is_own ? EMBER_OBSTACLE_CONCEALED : EMBER_OBSTACLE_OTHER_USER;
}

EmberProcess *
ember_process_new (int pid, GError **error)
{
  g_autofree char *status = ember_proc_read (pid, "status");
  gint64 user = ember_proc_find_number (status, "Uid:");
  gint64 leader = ember_proc_find_number (status, "Tgid:");
  g_auto (GStrv) arguments = ember_proc_read_words (pid, "cmdline");
  EmberProcStat stat;
  EmberProcess *self;
  gboolean is_dotnet;

  if (status == NULL || !ember_proc_read_stat (pid, &stat))
    {
      g_set_error (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_EXITED,
                   _ ("There is no process %d. It may have exited; a restarted one has a new pid."), pid);
      return NULL;
    }
  /* Tools such as top -H show the ids of threads. */
  if (leader > 0 && leader != pid)
    return ember_process_new ((int) leader, error);

  self = ember_process_new_unseen ();
  self->pid = pid;
  self->start_ticks = stat.start_ticks;
  self->age = ember_proc_get_age (stat.start_ticks);
  self->cpu_time = stat.cpu_time;
  self->resident_bytes = stat.resident_bytes;
  self->user = name_user ((uid_t) user);
  self->container = name_container (pid);
  self->obstacle = EMBER_OBSTACLE_NOT_DOTNET;
  is_dotnet = stat.n_threads > 1 && ember_probe_is_dotnet (pid);
  if (!name_program (self, arguments))
    describe_from_outside (self, arguments, is_dotnet, user == geteuid ());
  else if (is_dotnet)
    ember_probe_dotnet (self, arguments);
  if (self->obstacle == EMBER_OBSTACLE_NONE && stat.state == 'T')
    self->obstacle = EMBER_OBSTACLE_STOPPED;
  return self;
}

EmberProcess *
ember_process_ref (EmberProcess *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  EmberProcess *self = data;

  g_free (self->name);
  g_free (self->program);
  g_free (self->command);
  g_free (self->runtime);
  g_free (self->version);
  g_free (self->container);
  g_free (self->user);
  g_free (self->socket_path);
}

void
ember_process_unref (EmberProcess *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
ember_process_is_alive (const EmberProcess *self)
{
  EmberProcStat stat;

  return self->pid == 0 || (ember_proc_read_stat (self->pid, &stat) && stat.start_ticks == self->start_ticks);
}

guint
ember_process_count_processors (const EmberProcess *self)
{
  cpu_set_t set;

  return self->pid != 0 && sched_getaffinity (self->pid, sizeof set, &set) == 0 ? (guint) CPU_COUNT (&set)
                                                                                : 0;
}

gboolean
ember_process_can_be_sampled (const EmberProcess *self)
{
  return self->pid != 0 &&
         (self->obstacle == EMBER_OBSTACLE_NONE || self->obstacle == EMBER_OBSTACLE_NOT_DOTNET);
}

char *
ember_process_dup_obstacle (const EmberProcess *self)
{
  switch (self->obstacle)
    {
    case EMBER_OBSTACLE_NOT_DOTNET:
      return g_strdup (_ ("It is not a .NET process, so only the kernel’s sampler can record it: with a "
                          "preset that takes samples, into an .ember file."));
    case EMBER_OBSTACLE_OTHER_USER:
      return g_strdup_printf (
          _ ("It belongs to another user. Record it as “%s” with emberline-cli, and open the file here."),
          self->user);
    case EMBER_OBSTACLE_CONCEALED:
      return g_strdup (_ ("The kernel hides it, as it does when a program has gained privileges or Emberline "
                          "runs in a sandbox. "
                          "Give the path of its diagnostics socket with --socket."));
    case EMBER_OBSTACLE_DIAGNOSTICS_OFF:
      return g_strdup (
          _ ("Its diagnostics are switched off. Restart it without DOTNET_EnableDiagnostics=0."));
    case EMBER_OBSTACLE_NO_SOCKET:
      return g_strdup (
          _ ("It has no diagnostics socket: the file was deleted, or its TMPDIR is read-only or too long a "
             "path, "
             "or diagnostics are off in its configuration. Restart it with a TMPDIR that it can write to."));
    case EMBER_OBSTACLE_STOPPED:
      return g_strdup_printf (_ ("It is stopped, and so is not answering. Continue it with “kill -CONT %d”."),
                              self->pid);
    default:
      return NULL;
    }
}

const char *
ember_obstacle_get_id (EmberObstacle obstacle)
{
  static const char *const ids[] = {
    [EMBER_OBSTACLE_NOT_DOTNET] = "not-dotnet", [EMBER_OBSTACLE_OTHER_USER] = "other-user",
    [EMBER_OBSTACLE_CONCEALED] = "concealed",   [EMBER_OBSTACLE_DIAGNOSTICS_OFF] = "diagnostics-off",
    [EMBER_OBSTACLE_NO_SOCKET] = "no-socket",   [EMBER_OBSTACLE_STOPPED] = "stopped",
  };

  return ids[obstacle];
}

gboolean
ember_process_check (const EmberProcess *self, GError **error)
{
  g_autofree char *obstacle = ember_process_dup_obstacle (self);

  if (obstacle != NULL)
    g_set_error_literal (error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_UNATTACHABLE, obstacle);
  return obstacle == NULL;
}

void
ember_process_prefix_error (const EmberProcess *self, GError **error)
{
  if (self->pid != 0)
    g_prefix_error (error, "%s (%d): ", self->name, self->pid);
  else
    g_prefix_error (error, "%s: ", self->name);
}

char *
ember_process_format_age (const EmberProcess *self)
{
  if (self->age >= 2 * G_TIME_SPAN_DAY)
    /* Translators: days. */
    return g_strdup_printf (_ ("%d d"), (int) (self->age / G_TIME_SPAN_DAY));
  if (self->age >= 2 * G_TIME_SPAN_HOUR)
    /* Translators: hours. */
    return g_strdup_printf (_ ("%d h"), (int) (self->age / G_TIME_SPAN_HOUR));
  if (self->age >= 2 * G_TIME_SPAN_MINUTE)
    /* Translators: minutes. */
    return g_strdup_printf (_ ("%d min"), (int) (self->age / G_TIME_SPAN_MINUTE));
  /* Translators: seconds. */
  return g_strdup_printf (_ ("%d s"), (int) (self->age / G_TIME_SPAN_SECOND));
}
