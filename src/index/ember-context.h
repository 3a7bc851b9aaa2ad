#pragma once

#include <glib.h>

/* What a recorder knows and the capture does not say. Values are text for people, with their units.
 * Other keys are kept, and shown as they are. */
#define EMBER_CONTEXT_LABEL "label"
#define EMBER_CONTEXT_PROCESS "process" /* these three stand in where the capture is silent */
#define EMBER_CONTEXT_COMMAND "command"
#define EMBER_CONTEXT_RUNTIME "runtime"
#define EMBER_CONTEXT_APPLICATION_VERSION "application_version"
#define EMBER_CONTEXT_HOST "host"
#define EMBER_CONTEXT_CONTAINER "container"
#define EMBER_CONTEXT_CORES "cores"
#define EMBER_CONTEXT_CPU_LIMIT "cpu_limit"
#define EMBER_CONTEXT_MEMORY_LIMIT "memory_limit"
#define EMBER_CONTEXT_PRESET "preset"
#define EMBER_CONTEXT_SAMPLER "sampler"
#define EMBER_CONTEXT_PROVIDERS "providers"
#define EMBER_CONTEXT_TRIGGER "trigger"
#define EMBER_CONTEXT_REDACTED "redacted"

/* Returns: (transfer none): the words for @key, or @key itself. */
const char *ember_context_get_label (const char *key);

/* Returns: whether the value of @key may name a machine, a person or a path. Unknown keys may. */
gboolean ember_context_is_private (const char *key);
