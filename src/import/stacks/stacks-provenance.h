#pragma once

#include "stacks/stacks-draft.h"

/* Emberline's own exports say where they came from, as keys and values: "process", "pid", and the
 * flaws that made the original partial. Other keys are ignored. */
void stacks_note_provenance (StacksDraft *draft, const char *key, const char *value);
/* The next value of @json is an object of them. */
void stacks_read_provenance (StacksDraft *draft, EmberJson *json);

/* Returns: what to call a metric that was exported under @name. Active time is derived from
 * thread samples, and cannot be stored. */
const char *stacks_name_exported_metric (const char *name);
