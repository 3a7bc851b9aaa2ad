#include "ember-context.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *key;
  const char *label;
  gboolean is_private;
} Entry;

static const Entry entries[] = {
  { EMBER_CONTEXT_LABEL, N_ ("Label") },
  { EMBER_CONTEXT_PROCESS, N_ ("Process") },
  { EMBER_CONTEXT_COMMAND, N_ ("Command"), TRUE },
  { EMBER_CONTEXT_RUNTIME, N_ ("Runtime") },
  { EMBER_CONTEXT_APPLICATION_VERSION, N_ ("Application version") },
  { EMBER_CONTEXT_HOST, N_ ("Host"), TRUE },
  { EMBER_CONTEXT_CONTAINER, N_ ("Container"), TRUE },
  { EMBER_CONTEXT_CORES, N_ ("Cores") },
  { EMBER_CONTEXT_CPU_LIMIT, N_ ("CPU limit") },
  { EMBER_CONTEXT_MEMORY_LIMIT, N_ ("Memory limit") },
  { EMBER_CONTEXT_PRESET, N_ ("Preset") },
  { EMBER_CONTEXT_SAMPLER, N_ ("Sampler") },
  { EMBER_CONTEXT_PROVIDERS, N_ ("Providers"), TRUE }, /* their arguments are free text */
  { EMBER_CONTEXT_TRIGGER, N_ ("Trigger") },
  { EMBER_CONTEXT_REDACTED, N_ ("Redacted") },
};

static const Entry *
find_entry (const char *key)
{
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    if (g_str_equal (entries[i].key, key))
      return &entries[i];
  return NULL;
}

const char *
ember_context_get_label (const char *key)
{
  const Entry *entry = find_entry (key);

  return entry != NULL ? _ (entry->label) : key;
}

gboolean
ember_context_is_private (const char *key)
{
  const Entry *entry = find_entry (key);

  return entry == NULL || entry->is_private;
}
