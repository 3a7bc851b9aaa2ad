#pragma once

#include "ember-process.h"
#include "ember-providers.h"

#define EMBER_DEFAULT_DURATION (30 * G_TIME_SPAN_SECOND)
#define EMBER_DEFAULT_MAX_SIZE 500000000

typedef enum
{
  EMBER_SAMPLING_AUTO,
  EMBER_SAMPLING_PERF,
  EMBER_SAMPLING_RUNTIME,
} EmberSampling;

/* By EmberSampling; NULL ends it. */
extern const char *const ember_sampling_ids[];

/* What to capture, and how. Times are in microseconds, and texts are nullable. */
typedef struct
{
  EmberProcess *process; /* to attach to; or else, NULL and: */
  GStrv command;         /* to launch */
  char *folder;          /* to launch it in */
  gboolean is_for_host;  /* to be carried out beyond the sandbox */
  gboolean is_quiet;     /* what it prints goes to our standard error */

  gboolean is_snapshot;      /* of the heap, for which only the last three below count */
  const EmberPreset *preset; /* nullable */
  char *providers;           /* besides the preset's */
  EmberSampling sampling;
  gint64 duration;
  guint64 max_size;
  char *trigger;
  gint64 patience; /* with the trigger; 0 for no end of it */
  char *label;
  guint buffer_megabytes; /* in the target; 0 to have it chosen */
  gboolean is_plain;      /* the result is a .nettrace, which holds only what the runtime sends */
} EmberRecipe;

/* Returns: (transfer full): the default preset and bounds, with nothing to record yet. */
EmberRecipe *ember_recipe_new (void);
EmberRecipe *ember_recipe_copy (const EmberRecipe *self);
void ember_recipe_free (EmberRecipe *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRecipe, ember_recipe_free)

void ember_recipe_set_process (EmberRecipe *self, EmberProcess *process);

/* Finds what would fail, without touching the process. A mistake in the settings is an
 * EMBER_ERROR_USAGE, and is found even while there is nothing to record. */
gboolean ember_recipe_check (const EmberRecipe *self, GError **error);

gboolean ember_recipe_wants_samples (const EmberRecipe *self);
/* Returns: whether the kernel's sampler is to be tried, which is all that a native program allows. */
gboolean ember_recipe_tries_perf (const EmberRecipe *self);

/* Returns: (transfer full): the name of the application. */
char *ember_recipe_dup_name (const EmberRecipe *self);

/* Returns: what a snapshot does to the process, for the user to hear beforehand. */
const char *ember_snapshot_get_warning (void);
