#pragma once

#include "stacks/stacks-draft.h"

/* The readings in a file of “dotnet-counters collect”, whichever its format. */
typedef struct _CountersTable CountersTable;

CountersTable *counters_table_new (StacksDraft *draft);
void counters_table_free (CountersTable *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CountersTable, counters_table_free)

typedef struct
{
  const char *timestamp;
  const char *provider;
  const char *name; /* with its unit and tags: "dotnet.exceptions ({exception} / 1 sec)[error.type=X]" */
  double value;
} CountersReading;

/* Fails if the timestamp cannot be read. The texts must be valid UTF-8. */
gboolean counters_table_add (CountersTable *self, const CountersReading *reading, GError **error);

/* Adds the readings to the draft. Fails if their dates fit no calendar. */
gboolean counters_table_write (CountersTable *self, GError **error);
