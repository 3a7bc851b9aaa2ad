#include "cli-bundle.h"

#include <glib/gi18n.h>

#include "ember-attachments.h"
#include "ember-bundle.h"
#include "ember-viewpoint.h"

static gboolean
has_selection (const CliInvocation *invocation)
{
  return !ember_query_equal (&invocation->query, &EMBER_QUERY_INIT);
}

EmberReview *
cli_review_new (const CliInvocation *invocation, gboolean wants_baseline, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (invocation->path);
  g_autoptr (EmberAttachments) attachments = ember_attachments_load (file, NULL);
  g_autoptr (EmberReview) review = ember_review_new (file, invocation->trace, &invocation->query);

  if (attachments->error != NULL)
    cli_warn ("%s", attachments->error->message);
  g_ptr_array_extend_and_steal (review->notes, ember_notes_copy (attachments->notes));
  review->viewpoint = g_steal_pointer (&attachments->viewpoint);
  if (wants_baseline && attachments->comparison != NULL &&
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
cli_export_ember (const CliInvocation *invocation, gboolean redacts, const char *output, GError **error)
{
  g_autoptr (EmberReview) review = cli_review_new (invocation, TRUE, error);
  g_autoptr (GFile) destination = g_file_new_for_path (output);

  if (review == NULL)
    return FALSE;
  if (has_selection (invocation))
    {
      g_clear_pointer (&review->viewpoint, g_variant_unref);
      review->viewpoint = g_variant_ref_sink (
          ember_viewpoint_store (&(EmberViewpoint){ review->query }, review->trace,
                                 ember_trace_get_tree (review->trace, review->query.shape)->symbols));
    }
  return cli_blame_output (ember_bundle_save (review, redacts, destination, NULL, error), output, error);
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
