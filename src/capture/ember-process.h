#pragma once

#include <gio/gio.h>

/* What stands between us and the runtime of a process. */
typedef enum
{
  EMBER_OBSTACLE_NONE,
  EMBER_OBSTACLE_NOT_DOTNET,
  EMBER_OBSTACLE_OTHER_USER,
  EMBER_OBSTACLE_CONCEALED, /* the user's own, but the kernel hides its details */
  EMBER_OBSTACLE_DIAGNOSTICS_OFF,
  EMBER_OBSTACLE_NO_SOCKET,
  EMBER_OBSTACLE_STOPPED,
} EmberObstacle;

/* A process as /proc showed it at one moment; nothing is connected to in order to make one. It is
 * immutable once shared. Texts are valid UTF-8, and NULL where they are not known. */
typedef struct
{
  int pid; /* 0 if it is known only by its socket */
  guint64 start_ticks;
  char *name;    /* of the application, and not of the host "dotnet" */
  char *program; /* the path of that application, as the process sees it */
  char *command;
  char *runtime; /* NULL unless it is .NET */
  char *version; /* of the application */
  char *container;
  char *user;
  char *socket_path; /* a file name, and so not always UTF-8 */
  EmberObstacle obstacle;
  gboolean is_on_host; /* seen from a sandbox, in which its pid means nothing */
  gint64 age;          /* in microseconds, as is the next */
  gint64 cpu_time;
  gint64 resident_bytes;
  double cpu; /* the cores in use, or NaN if that was not measured */
} EmberProcess;

/* Returns: (transfer full): the process, or NULL with EMBER_CAPTURE_ERROR_EXITED. */
EmberProcess *ember_process_new (int pid, GError **error);

/* Returns: (transfer full): a process of which nothing is known, for the caller to fill in. */
EmberProcess *ember_process_new_unseen (void);

EmberProcess *ember_process_ref (EmberProcess *self);
void ember_process_unref (EmberProcess *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberProcess, ember_process_unref)

/* Returns: FALSE once it has exited, even if another has taken its pid. */
gboolean ember_process_is_alive (const EmberProcess *self);

/* Returns: how many processors it may run on, or 0 if that is not known. */
guint ember_process_count_processors (const EmberProcess *self);

/* Returns: whether the kernel's sampler can record it, with or without a runtime to talk to. */
gboolean ember_process_can_be_sampled (const EmberProcess *self);

/* Returns: (transfer full) (nullable): the obstacle and its remedy, in a sentence or two. */
char *ember_process_dup_obstacle (const EmberProcess *self);

/* Returns: a word for scripts, or NULL for EMBER_OBSTACLE_NONE. */
const char *ember_obstacle_get_id (EmberObstacle obstacle);

/* Fails with the obstacle, if there is one. */
gboolean ember_process_check (const EmberProcess *self, GError **error);

/* Puts the name and pid before the message of @error, if that is set. */
void ember_process_prefix_error (const EmberProcess *self, GError **error);

/* Returns: (transfer full): how long it has run, in its largest unit, such as "3 min". */
char *ember_process_format_age (const EmberProcess *self);
