#pragma once

#include "cli-selection.h"

typedef enum
{
  CLI_FOR_PEOPLE,
  CLI_JSON,
  CLI_CSV
} CliOutput;

/* One run of a command that reads a trace. */
typedef struct
{
  CliOutput output;
  guint limit;     /* of rows; G_MAXUINT for all */
  char *file_name; /* fit to be shown */
  EmberTrace *trace;
  EmberQuery query;
  gboolean has_failed_gate;
  gboolean takes_baseline; /* set before parsing, for a first operand that goes into the next */
  char *baseline_path;
  gboolean takes_statement; /* likewise, for a last operand */
  char *statement;

  /*< private >*/
  char *path;
  gboolean wants_json;
  gboolean wants_csv;
  gboolean bypasses_cache;
  int limit_option;
  CliSelection selection;
} CliInvocation;

typedef struct
{
  const char *name;
  const char *summary; /* to be translated */
  /* Parses @argv, whose first word is the command's name, and does the work. */
  gboolean (*run) (CliInvocation *invocation, GStrv *argv, GError **error);
} CliCommand;

/* Parses FILE, the command's @options and those that all commands share. A @default_limit of 0
 * means all rows. It comes before opening so that a mistake is reported at once. */
gboolean cli_invocation_parse (CliInvocation *self,
                               const CliCommand *command,
                               const GOptionEntry *options,
                               int default_limit,
                               GStrv *argv,
                               GError **error);

/* Opens the trace, and makes the query. */
gboolean cli_invocation_open (CliInvocation *self, GError **error);

/* Opens another file in the same way. Returns: (transfer full) */
EmberTrace *cli_invocation_open_file (const CliInvocation *self, const char *path, GError **error);

/* Prints the trace's warnings on standard error. */
void cli_invocation_warn (const CliInvocation *self);

void cli_invocation_clear (CliInvocation *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CliInvocation, cli_invocation_clear)

/* Finds @value among @choices, which end in NULL; the first is the default. Returns: its position, or -1. */
int cli_choose (const char *option, const char *value, const char *const *choices, GError **error);

G_GNUC_PRINTF (1, 2) void cli_warn (const char *format, ...);
