#include "picture/ember-picture-options.h"

#include <glib/gi18n.h>

#include "ember-vocabulary.h"

const char *const ember_view_names[] = { "flame",   "tree",         "timeline", "retention",  "summary",
                                         "methods", "object-types", "events",   "heap-types", "dominators",
                                         NULL };
const char *const ember_event_grouping_names[] = { "none", "name", "stack", NULL };

const char *
ember_view_get_label (EmberPictureView view)
{
  static const char *const labels[] = { N_ ("Flame Graph"),     N_ ("Call Tree"), N_ ("Timeline"),
                                        N_ ("Retention Paths"), N_ ("Summary"),   N_ ("Methods"),
                                        N_ ("Types"),           N_ ("Events"),    N_ ("Heap Types"),
                                        N_ ("Dominators") };

  return _ (labels[view]);
}

gboolean
ember_view_is_of_heap (EmberPictureView view)
{
  return view == EMBER_VIEW_RETENTION || view == EMBER_VIEW_HEAP_TYPES || view == EMBER_VIEW_DOMINATORS;
}

gboolean
ember_view_is_of_profile (EmberPictureView view)
{
  return !ember_view_is_of_heap (view) && view != EMBER_VIEW_TIMELINE && view != EMBER_VIEW_EVENTS;
}

gboolean
ember_view_suits (EmberPictureView view, const EmberTrace *trace, const EmberQuery *query)
{
  const EmberSeries *series = ember_trace_find_metric (trace, ember_trace_get_metric_name (trace, query));

  if (ember_view_is_of_heap (view))
    return trace->index->heaps->len > 0;
  if (!ember_view_is_of_profile (view))
    return !trace->index->facts.is_untimed;
  return view == EMBER_VIEW_SUMMARY ||
         (series != NULL && (view != EMBER_VIEW_OBJECT_TYPES || series->has_object_types));
}

gboolean
ember_picture_format_of_name (const char *name, EmberPictureFormat *format)
{
  static const char *const extensions[] = { ".png", ".svg", ".pdf" };
  const char *extension = strrchr (name, '.');

  for (gsize i = 0; extension != NULL && i < G_N_ELEMENTS (extensions); i++)
    if (g_ascii_strcasecmp (extension, extensions[i]) == 0)
      {
        *format = i;
        return TRUE;
      }
  return FALSE;
}

static guint
look_up_choice (GVariant *viewpoint, const char *key, const char *const *choices, guint fallback)
{
  const char *name = "";

  g_variant_lookup (viewpoint, key, "&s", &name);
  for (guint i = 0; choices[i] != NULL; i++)
    if (g_str_equal (name, choices[i]))
      return i;
  return fallback;
}

static void
follow_viewpoint (EmberPictureOptions *self, GVariant *viewpoint)
{
  const char *page = "";
  const char *kind_id = "";

  g_variant_lookup (viewpoint, "page", "&s", &page);
  self->view = g_str_equal (page, "calls") ? EMBER_VIEW_TREE
               : g_str_equal (page, "heap")
                   ? EMBER_VIEW_RETENTION
                   : look_up_choice (viewpoint, "page", ember_view_names, self->view);
  self->view = look_up_choice (viewpoint, "view", ember_view_names, self->view);
  self->event_grouping =
      look_up_choice (viewpoint, "grouping", ember_event_grouping_names, EMBER_EVENTS_EACH);
  g_variant_lookup (viewpoint, self->view == EMBER_VIEW_TREE ? "bottom-up" : "inverted", "b",
                    &self->is_inverted);
  g_variant_lookup (viewpoint, "heap-type", "s", &self->heap_type);
  g_variant_lookup (viewpoint, "span-kind", "&s", &kind_id);
  self->span_kinds = ember_span_kinds_from_id (kind_id, self->span_kinds);
}

EmberPictureOptions
ember_picture_options_new (const EmberTrace *trace, GVariant *viewpoint)
{
  EmberPictureOptions self = { .span_kinds = EMBER_TIMELINE_KINDS, .width = EMBER_PICTURE_WIDTH, .scale = 2 };

  if (trace->metrics->len == 0 || (trace->thread_samples == NULL && trace->index->heaps->len > 0))
    self.view = trace->index->heaps->len > 0 ? EMBER_VIEW_RETENTION : EMBER_VIEW_TIMELINE;
  if (viewpoint != NULL)
    follow_viewpoint (&self, viewpoint);
  return self;
}

EmberPictureOptions
ember_picture_options_copy (const EmberPictureOptions *self)
{
  EmberPictureOptions copy = *self;

  copy.heap_type = g_strdup (self->heap_type);
  copy.title = g_strdup (self->title);
  copy.marks = ember_marks_copy (self->marks);
  return copy;
}

void
ember_picture_options_clear (EmberPictureOptions *self)
{
  g_clear_pointer (&self->heap_type, g_free);
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->marks, g_array_unref);
}
