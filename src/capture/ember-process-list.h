#pragma once

#include "ember-process.h"

/* If this names a pid, only that process and its descendants are ever listed. */
#define EMBER_PROCESS_TREE_VARIABLE "EMBERLINE_PROCESS_TREE"

typedef enum
{
  EMBER_LIST_NATIVE = 1 << 0,  /* the user's other processes as well as every .NET one */
  EMBER_LIST_MEASURE = 1 << 1, /* takes a fifth of a second to measure their use of the CPU */
} EmberListFlags;

/* Blocks. Returns: (transfer full): an array of EmberProcess: .NET first, then those that can be
 * attached, then the busiest. */
GPtrArray *ember_list_processes (EmberListFlags flags);

/* Finds what has become of an application after a restart: the youngest that can be recorded and
 * has the same @command, or else the same @program, or else the same @name.
 * Returns: (transfer none) (nullable) */
EmberProcess *
ember_find_successor (GPtrArray *processes, const char *name, const char *program, const char *command);

/* Returns: whether each word of @search is in its name, pid, command line, runtime or container. */
gboolean ember_process_matches (const EmberProcess *self, const char *search);
