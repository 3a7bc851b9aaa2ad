#pragma once

#include "cli-invocation.h"
#include "ember-process.h"

/* What the commands that work on running processes share. */

typedef struct
{
  char *pid;
  char *name;
  char *socket;
} CliTarget;

void cli_target_clear (CliTarget *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CliTarget, cli_target_clear)

/* Adds the options that choose a process. */
void cli_target_add_options (CliTarget *self, GOptionContext *context);
/* Returns: how many of them were given. */
int cli_target_count_choices (const CliTarget *self);
/* Returns: (transfer full): the process, or NULL with @error set. */
EmberProcess *cli_target_find (const CliTarget *self, GError **error);

/* Returns: (transfer full): a context with the summary of @command, and its @options. */
GOptionContext *cli_live_options_new (const CliCommand *command, const GOptionEntry *options);
/* Adds --json, and with @takes_csv --csv, and parses @argv, which must have no operands. */
gboolean cli_live_parse (CliInvocation *invocation,
                         GOptionContext *context,
                         gboolean takes_csv,
                         GStrv *argv,
                         GError **error);

/* These leave @value alone if @text is NULL, and take only what is above 0. */
gboolean cli_parse_duration (const char *option, const char *text, gint64 *microseconds, GError **error);
gboolean cli_parse_size (const char *option, const char *text, guint64 *bytes, GError **error);

/* Runs the main loop until @object emits @signal. SIGINT, SIGTERM and SIGHUP call @interrupt with
 * @object. Catch them before starting the work, so that none can come in between. */
void cli_catch_signals (void);
void cli_run_until (gpointer object, const char *signal, GSourceFunc interrupt);

G_GNUC_PRINTF (2, 3) gboolean cli_refuse (GError **error, const char *format, ...);
