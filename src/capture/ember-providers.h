#pragma once

#include <glib.h>

#define EMBER_PROVIDER_RUNTIME "Microsoft-Windows-DotNETRuntime"
#define EMBER_PROVIDER_SAMPLER "Microsoft-DotNETCore-SampleProfiler"
#define EMBER_PROVIDER_HTTP "System.Net.Http"

/* A source of events in the target, and which of them are wanted. */
typedef struct
{
  char *name;
  guint64 keywords;
  guint level;
  char *arguments;
} EmberProvider;

/* Returns: (transfer full): an empty array of EmberProvider. */
GArray *ember_providers_new (void);

/* Adds those of @spec, which is in dotnet-trace's syntax: NAME[:KEYWORDS[:LEVEL[:KEY=VALUE;…]]],….
 * One that is there already gains the keywords and the level, and takes the new arguments if there
 * are any. A mistake is an EMBER_ERROR_USAGE. */
gboolean ember_providers_add (GArray *providers, const char *spec, GError **error);

/* Returns: (transfer none) (nullable) */
EmberProvider *ember_providers_find (GArray *providers, const char *name);

/* Returns: (transfer full): @providers in the same syntax. */
char *ember_providers_to_spec (const GArray *providers);

/* The providers that answer one question. Its words are to be translated. */
typedef struct
{
  const char *id;
  const char *title;
  const char *question;
  const char *overhead;
  gboolean samples; /* it wants the stacks of threads, from the kernel or from the runtime */
  const char *spec; /* without the runtime's sampler */
} EmberPreset;

/* The first is the default, and one without an id ends the list. */
extern const EmberPreset ember_presets[];

/* Returns: (nullable) */
const EmberPreset *ember_preset_find (const char *id);
