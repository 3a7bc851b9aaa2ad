#pragma once

#include "ember-trace.h"

/* A reason to trust a trace less: what is missing, and how to avoid that. */
typedef struct
{
  const char *code; /* for scripts */
  char *problem;
  const char *remedy;
  gboolean is_data_loss; /* so that every figure is in doubt */
} EmberWarning;

/* Blocks; call from any thread. Returns: (transfer full): an array of EmberWarning, worst first. */
GArray *ember_trace_list_warnings (const EmberTrace *trace);
