#include "ember-view-state.h"

#include <glib/gi18n.h>

#include "ember-trace-view.h"
#include "ember-viewpoint.h"

typedef struct
{
  EmberTrace *trace;
  GFile *file;
  GVariant *stored;     /* nullable */
  GVariant *comparison; /* nullable */
} Request;

typedef struct
{
  GVariant *stored; /* all are nullable */
  EmberViewpoint *viewpoint;
  EmberBaseline *baseline;
} Restored;

static AdwViewStack *
pages_of (gpointer pane)
{
  return ember_trace_view_get_pages (
      EMBER_TRACE_VIEW (gtk_widget_get_ancestor (pane, EMBER_TYPE_TRACE_VIEW)));
}

GVariant *
ember_pane_store_viewpoint (gpointer pane)
{
  EmberSelection *selection = ember_pane_get_selection (pane);
  const EmberFocus *focus = ember_selection_get_focus (selection);
  const EmberZoom *zoom = ember_selection_get_zoom (selection);
  EmberPane *page = EMBER_PANE (adw_view_stack_get_visible_child (pages_of (pane)));
  EmberViewpoint viewpoint = { *ember_selection_get_query (selection),
                               (char *) adw_view_stack_get_visible_child_name (pages_of (pane)),
                               zoom->is_inverted,
                               zoom->path,
                               focus->symbol,
                               focus->path,
                               focus->span,
                               focus->event };
  g_autoptr (GVariant) stored = g_variant_ref_sink (ember_viewpoint_store (
      &viewpoint, ember_pane_get_trace (pane), ember_pane_get_profile (pane)->tree->symbols));
  g_autoptr (GVariantDict) whole = g_variant_dict_new (stored);

  if (EMBER_PANE_GET_CLASS (page)->store_view != NULL)
    EMBER_PANE_GET_CLASS (page)->store_view (page, whole);
  return g_variant_dict_end (whole);
}

EmberReview *
ember_pane_dup_review (gpointer pane)
{
  EmberDocument *document = ember_pane_get_document (pane);
  EmberBaseline *baseline = ember_document_get_baseline (document);
  EmberReview *review = ember_review_new (ember_document_get_file (document), ember_pane_get_trace (pane),
                                          ember_selection_get_query (ember_pane_get_selection (pane)));

  g_ptr_array_extend_and_steal (
      review->notes, ember_notes_copy (ember_notebook_get_notes (ember_document_get_notebook (document))));
  review->viewpoint = g_variant_ref_sink (ember_pane_store_viewpoint (pane));
  review->baseline = baseline != NULL ? ember_baseline_ref (baseline) : NULL;
  return review;
}

static void
request_free (Request *request)
{
  ember_trace_unref (request->trace);
  g_object_unref (request->file);
  g_clear_pointer (&request->stored, g_variant_unref);
  g_clear_pointer (&request->comparison, g_variant_unref);
  g_free (request);
}

static void
restored_free (Restored *restored)
{
  g_clear_pointer (&restored->stored, g_variant_unref);
  g_clear_pointer (&restored->viewpoint, ember_viewpoint_free);
  g_clear_pointer (&restored->baseline, ember_baseline_unref);
  g_free (restored);
}

static gpointer
restore (gpointer user_data, GCancellable *cancellable, GError **error)
{
  const Request *request = user_data;
  Restored restored = { 0 };

  if (request->comparison != NULL)
    {
      restored.baseline = ember_attachments_open_baseline (
          &(EmberAttachments){ .comparison = request->comparison }, request->file, request->trace,
          &(EmberOpenOptions){ 0 }, cancellable, error);
      if (restored.baseline == NULL)
        return NULL;
    }
  if (request->stored != NULL)
    {
      restored.stored = g_variant_ref (request->stored);
      restored.viewpoint = ember_viewpoint_restore (request->stored, request->trace);
    }
  return g_memdup2 (&restored, sizeof restored);
}

static void
show_viewpoint (gpointer pane, const EmberViewpoint *viewpoint, GVariant *stored)
{
  EmberSelection *selection = ember_pane_get_selection (pane);
  GtkWidget *page =
      viewpoint->page != NULL ? adw_view_stack_get_child_by_name (pages_of (pane), viewpoint->page) : NULL;

  ember_selection_set_query (selection, &viewpoint->query);
  ember_selection_set_zoom (selection, &(EmberZoom){ viewpoint->is_inverted, viewpoint->zoom });
  ember_selection_set_focus (
      selection, &(EmberFocus){ viewpoint->symbol, viewpoint->path, viewpoint->span, viewpoint->event });
  if (page == NULL)
    return;
  adw_view_stack_set_visible_child (pages_of (pane), page);
  if (EMBER_PANE_GET_CLASS (page)->restore_view != NULL)
    EMBER_PANE_GET_CLASS (page)->restore_view (EMBER_PANE (page), stored);
}

static void
on_restored (gpointer pane, gpointer result, const GError *error)
{
  EmberSelection *selection = ember_pane_get_selection (pane);
  Restored *restored = result;

  if (restored == NULL)
    {
      ember_show_problem (pane, _ ("Could Not Open the Baseline"), error->message);
      return;
    }
  ember_selection_begin_gesture (selection);
  if (restored->baseline != NULL)
    ember_selection_set_baseline (selection, restored->baseline);
  if (restored->viewpoint != NULL)
    show_viewpoint (pane, restored->viewpoint, restored->stored);
  ember_selection_end_gesture (selection);
  restored_free (restored);
}

EmberWorker *
ember_pane_hire_restorer (gpointer pane)
{
  static const EmberWork work = { restore, on_restored, (GDestroyNotify) request_free,
                                  (GDestroyNotify) restored_free };

  return ember_pane_hire (pane, &work);
}

static void
submit (gpointer pane, EmberWorker *restorer, GVariant *stored, GVariant *comparison)
{
  Request request = { ember_trace_ref (ember_pane_get_trace (pane)),
                      g_object_ref (ember_document_get_file (ember_pane_get_document (pane))),
                      stored != NULL ? g_variant_ref (stored) : NULL,
                      comparison != NULL ? g_variant_ref (comparison) : NULL };

  ember_worker_submit (restorer, g_memdup2 (&request, sizeof request));
}

void
ember_pane_restore_viewpoint (gpointer pane, EmberWorker *restorer, GVariant *viewpoint)
{
  submit (pane, restorer, viewpoint, NULL);
}

void
ember_pane_restore_bundle (gpointer pane, EmberWorker *restorer)
{
  const EmberAttachments *attachments =
      ember_notebook_get_attachments (ember_document_get_notebook (ember_pane_get_document (pane)));

  if (attachments->viewpoint != NULL || attachments->comparison != NULL)
    submit (pane, restorer, attachments->viewpoint, attachments->comparison);
}
