#include "ember-recipe.h"

#include <glib/gi18n.h>

#include "ember-capture-error.h"
#include "ember-dotnet-probe.h"
#include "ember-error.h"
#include "ember-trigger.h"

const char *const ember_sampling_ids[] = { "auto", "perf", "runtime", NULL };

EmberRecipe *
ember_recipe_new (void)
{
  EmberRecipe *self = g_new0 (EmberRecipe, 1);

  self->preset = &ember_presets[0];
  self->duration = EMBER_DEFAULT_DURATION;
  self->max_size = EMBER_DEFAULT_MAX_SIZE;
  return self;
}

EmberRecipe *
ember_recipe_copy (const EmberRecipe *self)
{
  EmberRecipe *copy = g_memdup2 (self, sizeof *self);

  copy->process = self->process != NULL ? ember_process_ref (self->process) : NULL;
  copy->command = g_strdupv (self->command);
  copy->folder = g_strdup (self->folder);
  copy->providers = g_strdup (self->providers);
  copy->trigger = g_strdup (self->trigger);
  copy->label = g_strdup (self->label);
  return copy;
}

void
ember_recipe_free (EmberRecipe *self)
{
  g_clear_pointer (&self->process, ember_process_unref);
  g_strfreev (self->command);
  g_free (self->folder);
  g_free (self->providers);
  g_free (self->trigger);
  g_free (self->label);
  g_free (self);
}

void
ember_recipe_set_process (EmberRecipe *self, EmberProcess *process)
{
  ember_process_ref (process);
  g_clear_pointer (&self->process, ember_process_unref);
  self->process = process;
}

gboolean
ember_recipe_wants_samples (const EmberRecipe *self)
{
  return !self->is_snapshot &&
         (self->sampling != EMBER_SAMPLING_AUTO || (self->preset != NULL && self->preset->samples));
}

gboolean
ember_recipe_tries_perf (const EmberRecipe *self)
{
  return ember_recipe_wants_samples (self) && self->sampling != EMBER_SAMPLING_RUNTIME && !self->is_plain &&
         (self->process == NULL || self->process->pid != 0);
}

static gboolean
check_process (const EmberRecipe *self, const EmberTrigger *trigger, GError **error)
{
  gboolean needs_runtime = !ember_recipe_tries_perf (self) || ember_gauges[trigger->gauge].needs_runtime;

  if (self->process->pid == 0 && ((self->sampling == EMBER_SAMPLING_PERF && !self->is_plain) ||
                                  (self->trigger != NULL && !ember_gauges[trigger->gauge].needs_runtime)))
    {
      g_set_error_literal (
          error, EMBER_CAPTURE_ERROR, EMBER_CAPTURE_ERROR_UNATTACHABLE,
          _ ("Only its socket is in sight, so only the runtime’s sampler and counters work."));
      return FALSE;
    }
  return (!needs_runtime && self->process->obstacle == EMBER_OBSTACLE_NOT_DOTNET) ||
         ember_process_check (self->process, error);
}

gboolean
ember_recipe_check (const EmberRecipe *self, GError **error)
{
  g_autoptr (GArray) providers = ember_providers_new ();
  EmberTrigger trigger = { 0 };

  if ((self->providers != NULL && !ember_providers_add (providers, self->providers, error)) ||
      (self->trigger != NULL && !ember_trigger_parse (&trigger, self->trigger, error)))
    return FALSE;
  if (self->command != NULL && self->trigger != NULL)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("A launched program is recorded from its start. To wait for a trigger, start "
                              "it yourself and attach to it."));
      return FALSE;
    }
  return self->process == NULL || check_process (self, &trigger, error);
}

char *
ember_recipe_dup_name (const EmberRecipe *self)
{
  g_autofree char *program = NULL;
  const char *assembly;

  if (self->process != NULL)
    return g_strdup (self->process->name);
  program = ember_name_application (self->command[0]);
  assembly = g_str_equal (program, "dotnet") ? ember_find_entry_assembly (self->command) : NULL;
  return assembly != NULL ? ember_name_application (assembly) : g_steal_pointer (&program);
}

const char *
ember_snapshot_get_warning (void)
{
  return _ ("A heap snapshot forces a full collection. The process pauses, for seconds if it has millions of "
            "objects, and may briefly need twice its heap in extra memory.");
}
