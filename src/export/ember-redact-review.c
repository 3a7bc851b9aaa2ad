#include "ember-note.h"
#include "ember-redact.h"
#include "ember-scrub.h"
#include "ember-viewpoint.h"

static void
scrub_in_place (char **text)
{
  g_autofree char *original = *text;

  if (original != NULL)
    *text = ember_scrub_paths (original);
}

/* A term about events may quote a URL or a command, and would no longer match it. */
static void
drop_private_terms (EmberQuery *query)
{
  for (guint i = ember_filter_count (query->filter); i-- > 0;)
    {
      const EmberTerm *term = g_ptr_array_index (query->filter->terms, i);
      g_autofree char *scrubbed = ember_scrub_paths (term->text);
      EmberFilter *rest;

      if (term->subject != EMBER_SUBJECT_EVENT && g_str_equal (scrubbed, term->text))
        continue;
      rest = ember_filter_remove (query->filter, i);
      ember_filter_unref (query->filter);
      query->filter = rest;
    }
}

/* These say how a page is looked at, in words of our own. */
static GVariant *
add_page_keys (GVariant *viewpoint, GVariant *original)
{
  static const char *const keys[] = { "view", "bottom-up", "span-kind", "grouping" };
  g_autoptr (GVariant) owned = g_variant_ref_sink (viewpoint);
  g_auto (GVariantDict) all = G_VARIANT_DICT_INIT (owned);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autoptr (GVariant) value = g_variant_lookup_value (original, keys[i], NULL);

      if (value != NULL)
        g_variant_dict_insert_value (&all, keys[i], value);
    }
  return g_variant_ref_sink (g_variant_dict_end (&all));
}

static GVariant *
redact_viewpoint (GVariant *stored, EmberTrace *trace, EmberTrace *redacted)
{
  g_autoptr (EmberViewpoint) viewpoint = ember_viewpoint_restore (stored, trace);

  drop_private_terms (&viewpoint->query);
  scrub_in_place (&viewpoint->heap_type);
  scrub_in_place (&viewpoint->heap_node);
  if (viewpoint->event.type != NULL)
    viewpoint->event.type = ember_index_event_type (
        redacted->index, viewpoint->event.type - ember_index_event_type (trace->index, 0));
  return add_page_keys (
      ember_viewpoint_store (viewpoint, redacted,
                             ember_trace_get_tree (redacted, viewpoint->query.shape)->symbols),
      stored);
}

static EmberBaseline *
redact_baseline (const EmberReview *review,
                 EmberTrace *redacted,
                 EmberRedaction what,
                 GCancellable *cancellable,
                 GError **error)
{
  const EmberBaseline *baseline = review->baseline;
  g_autoptr (GPtrArray) runs = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_trace_unref);

  for (guint i = 0; i < baseline->runs->len; i++)
    {
      EmberTrace *run = g_ptr_array_index (baseline->runs, i);
      EmberTrace *copy = run == review->trace ? ember_trace_ref (redacted)
                                              : ember_trace_redact (run, what, cancellable, error);

      if (copy == NULL)
        return NULL;
      g_ptr_array_add (runs, copy);
    }
  return ember_baseline_new (runs, baseline->files, baseline->terms, baseline->basis);
}

EmberReview *
ember_review_redact (const EmberReview *review,
                     EmberRedaction what,
                     GCancellable *cancellable,
                     GError **error)
{
  g_autoptr (EmberTrace) redacted = ember_trace_redact (review->trace, what, cancellable, error);
  g_autoptr (EmberReview) copy = NULL;

  if (redacted == NULL)
    return NULL;
  copy = ember_review_new (review->file, redacted, &review->query);
  copy->original = ember_trace_ref (review->trace);
  if (review->baseline != NULL &&
      (copy->baseline = redact_baseline (review, redacted, what, cancellable, error)) == NULL)
    return NULL;
  if (review->viewpoint != NULL)
    copy->viewpoint = redact_viewpoint (review->viewpoint, review->trace, redacted);
  for (guint i = 0; i < review->notes->len; i++)
    {
      const EmberNote *note = g_ptr_array_index (review->notes, i);
      g_autoptr (GVariant) viewpoint = redact_viewpoint (note->viewpoint, review->trace, redacted);

      g_ptr_array_add (copy->notes, ember_note_new (note->id, note->text, viewpoint));
    }
  return g_steal_pointer (&copy);
}

gboolean
ember_review_has_private_names (const EmberReview *review)
{
  gboolean has_any = ember_trace_has_private_names (review->trace);

  for (guint i = 0; review->baseline != NULL && i < review->baseline->runs->len; i++)
    has_any = has_any || ember_trace_has_private_names (g_ptr_array_index (review->baseline->runs, i));
  return has_any;
}
