#include "cli-bundle.h"

#include <glib/gi18n.h>

#include "ember-attachments.h"
#include "ember-bundle.h"
#include "ember-error.h"
#include "ember-viewpoint.h"

static gboolean
has_selection (const CliInvocation *invocation)
{
  return !ember_query_equal (&invocation->query, &EMBER_QUERY_INIT);
}

/* Flags outrank the selection that a bundle was saved with. */
static void
choose_selection (EmberReview *review, const CliInvocation *invocation, GVariant *saved)
{
  g_autoptr (EmberViewpoint) viewpoint = NULL;

  if (has_selection (invocation))
    review->viewpoint = g_variant_ref_sink (
        ember_viewpoint_store (&(EmberViewpoint){ review->query }, review->trace,
                               ember_trace_get_tree (review->trace, review->query.shape)->symbols));
  else if (saved != NULL)
    {
      viewpoint = ember_viewpoint_restore (saved, review->trace);
      review->viewpoint = g_variant_ref (saved);
      review->query = ember_query_copy (&viewpoint->query);
    }
}

EmberReview *
cli_review_new (const CliInvocation *invocation, const CliBaseline *baseline, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (invocation->path);
  g_autoptr (EmberAttachments) attachments = ember_attachments_load (file, NULL);
  g_autoptr (EmberReview) review = ember_review_new (file, invocation->trace, &invocation->query);

  if (attachments->error != NULL)
    cli_warn ("%s", attachments->error->message);
  g_ptr_array_extend_and_steal (review->notes, ember_notes_copy (attachments->notes));
  choose_selection (review, invocation, attachments->viewpoint);
  if (baseline->paths != NULL)
    return (review->baseline = cli_baseline_open (baseline, invocation, error)) != NULL
               ? g_steal_pointer (&review)
               : NULL;
  if (baseline->per != NULL || baseline->terms != NULL)
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("--per and --baseline-filter need --baseline"));
      return NULL;
    }
  if (attachments->comparison != NULL &&
      (review->baseline = ember_attachments_open_baseline (attachments, file, review->trace,
                                                           &(EmberOpenOptions){ invocation->bypasses_cache },
                                                           NULL, error)) == NULL)
    {
      g_prefix_error (error, "%s: ", invocation->file_name);
      return NULL;
    }
  return g_steal_pointer (&review);
}

gboolean
cli_blame_output (gboolean has_succeeded, const char *output, GError **error)
{
  g_autofree char *name = g_filename_display_name (output);

  if (!has_succeeded)
    g_prefix_error (error, _ ("Could not write %s: "), name);
  return has_succeeded;
}

gboolean
cli_export_ember (const CliInvocation *invocation,
                  const CliBaseline *baseline,
                  gboolean redacts,
                  const char *output,
                  GError **error)
{
  g_autoptr (EmberReview) review = cli_review_new (invocation, baseline, error);
  g_autoptr (GFile) destination = g_file_new_for_path (output);

  return review != NULL &&
         cli_blame_output (ember_bundle_save (review, redacts, destination, NULL, error), output, error);
}

gboolean
cli_export_nettrace (const CliInvocation *invocation, gboolean redacts, const char *output, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (invocation->path);
  g_autoptr (GFile) destination = g_file_new_for_path (output);

  if (has_selection (invocation))
    cli_warn ("%s", _ ("A .nettrace is exported whole: the selection does not apply to it."));
  if (ember_trace_find_metric (invocation->trace, "cpu") != NULL)
    cli_warn ("%s",
              _ ("A .nettrace holds only what the runtime recorded, and none of the kernel’s CPU samples."));
  return cli_blame_output (ember_nettrace_save (file, redacts, destination, NULL, error), output, error);
}
