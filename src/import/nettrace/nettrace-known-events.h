#pragma once

#include "nettrace-metadata.h"

/* The runtime's own events come with neither a name nor a list of fields. */
typedef struct
{
  guint32 id;
  const char *name;   /* as PerfView and dotnet-trace spell it */
  const char *layout; /* of its newest version; "ptr" is as wide as the process's pointers */
} NettraceKnownEvent;

/* Returns: (transfer none) (nullable) */
const NettraceKnownEvent *nettrace_find_known_event (NettraceProvider provider, guint32 id);
