#include "cli-baseline.h"

#include <glib/gi18n.h>

#include "ember-query-terms.h"
#include "ember-warnings.h"

GOptionEntry *
cli_baseline_add_options (CliBaseline *self, const GOptionEntry *entries)
{
  const GOptionEntry own[] = {
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->paths, N_ ("A run to compare with; repeatable"),
      N_ ("FILE") },
    { "per", 0, 0, G_OPTION_ARG_STRING, &self->per,
      N_ ("What to divide costs by; N:M are each side’s operations"), "request|second|share|none|N:M" },
    { "baseline-filter", 0, 0, G_OPTION_ARG_STRING, &self->terms,
      N_ ("The baseline’s own time: and thread: terms"), N_ ("TERMS") },
  };
  GArray *all = g_array_new (TRUE, TRUE, sizeof (GOptionEntry));

  for (; entries->long_name != NULL; entries++)
    g_array_append_vals (all, entries, 1);
  return (GOptionEntry *) g_array_free (g_array_append_vals (all, own, G_N_ELEMENTS (own)), FALSE);
}

static void
print_warnings (const EmberTrace *trace, const char *path)
{
  g_autoptr (GArray) warnings = ember_trace_list_warnings (trace);
  g_autofree char *name = g_filename_display_name (path);

  for (guint i = 0; i < warnings->len; i++)
    cli_warn ("%s: %s", name, g_array_index (warnings, EmberWarning, i).problem);
}

GPtrArray *
cli_open_runs (const CliInvocation *invocation, GStrv paths, GError **error)
{
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_trace_unref);

  for (; paths != NULL && *paths != NULL; paths++)
    {
      EmberTrace *trace = g_str_equal (*paths, invocation->path)
                              ? ember_trace_ref (invocation->trace)
                              : cli_invocation_open_file (invocation, *paths, error);

      if (trace == NULL)
        return NULL;
      g_ptr_array_add (runs, trace);
      if (trace != invocation->trace)
        print_warnings (trace, *paths);
    }
  return g_steal_pointer (&runs);
}

EmberBaseline *
cli_baseline_open (const CliBaseline *self, const CliInvocation *invocation, GError **error)
{
  g_autofree char *range =
      ember_query_dup_terms (invocation->trace, &(EmberQuery){ .range = invocation->query.range });
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) runs = NULL;
  EmberBasis basis = { 0 };

  if ((self->per != NULL && !ember_basis_parse (self->per, &basis, error)) ||
      (self->terms != NULL && !ember_baseline_check_terms (self->terms, error)))
    return NULL;
  runs = cli_open_runs (invocation, self->paths, error);
  if (runs == NULL)
    return NULL;
  for (char **path = self->paths; *path != NULL; path++)
    g_ptr_array_add (files, g_file_new_for_path (*path));
  return ember_baseline_new (runs, files, self->terms != NULL ? self->terms : range, basis);
}

void
cli_baseline_clear (CliBaseline *self)
{
  g_strfreev (self->paths);
  g_free (self->per);
  g_free (self->terms);
}
