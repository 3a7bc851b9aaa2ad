#include "ember-trace-view.h"

#include "ember-accessibility.h"
#include "ember-calls-page.h"
#include "ember-compare-bar.h"
#include "ember-details.h"
#include "ember-events-page.h"
#include "ember-flame-page.h"
#include "ember-query-page.h"
#include "ember-scope-bar.h"
#include "ember-summary-page.h"
#include "ember-timeline-pane.h"
#include "ember-trace-actions.h"
#include "ember-warnings.h"

#include "heap/ember-heap-page.h"
#include "review/ember-export-actions.h"
#include "review/ember-notes-pane.h"

#define DIMMING_DELAY_MS 400

struct _EmberTraceView
{
  EmberPane parent_instance;
  GtkInfoBar *warning_bar;
  GtkLabel *warning_label;
  GtkWidget *untimed_label;
  AdwFlap *flap;
  AdwViewStack *pages;
  EmberPane *timeline;
  EmberFlamePage *flame;
  EmberCallsPage *calls;
  EmberEventsPage *events;
  EmberHeapPage *heap;
  gboolean is_busy;
  guint dimming;
};

G_DEFINE_FINAL_TYPE (EmberTraceView, ember_trace_view, EMBER_TYPE_PANE)

AdwViewStack *
ember_trace_view_get_pages (EmberTraceView *self)
{
  return self->pages;
}

GActionGroup *
ember_trace_view_get_actions (EmberTraceView *self)
{
  return G_ACTION_GROUP (ember_document_get_actions (ember_pane_get_document (self)));
}

static void
show_page (EmberTraceView *self, const char *name)
{
  adw_view_stack_set_visible_child_name (self->pages, name);
  gtk_widget_grab_focus (adw_view_stack_get_visible_child (self->pages));
}

static void
remember_page (EmberTraceView *self)
{
  const char *name = adw_view_stack_get_visible_child_name (self->pages);

  if (name != NULL)
    g_simple_action_set_state (ember_pane_find_action (self, "page"), g_variant_new_string (name));
}

static void
on_page (GSimpleAction *action, GVariant *name, gpointer self)
{
  show_page (self, g_variant_get_string (name, NULL));
}

static void
on_show_calls (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  show_page (self, "calls");
}

static void
on_find (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberTraceView *self = user_data;
  gpointer page = adw_view_stack_get_visible_child (self->pages);

  if (page == self->events)
    ember_events_page_start_search (self->events);
  else if (page == self->heap)
    ember_heap_page_start_search (self->heap);
  else
    {
      show_page (self, "flame");
      ember_flame_page_start_search (self->flame);
    }
}

static void
on_show_events (GSimpleAction *action, GVariant *kind, gpointer user_data)
{
  EmberTraceView *self = user_data;

  ember_events_page_show_kind (self->events, g_variant_get_uint32 (kind));
  show_page (self, "events");
}

static void
on_show_request (GSimpleAction *action, GVariant *serial, gpointer user_data)
{
  EmberTraceView *self = user_data;

  show_page (self, "events");
  ember_events_page_show_request (self->events, g_variant_get_uint32 (serial));
}

static void
on_show_allocations (GSimpleAction *action, GVariant *parameter, gpointer user_data)
{
  EmberTraceView *self = user_data;

  g_action_group_activate_action (ember_trace_view_get_actions (self), "metric",
                                  g_variant_new_string ("alloc"));
  ember_calls_page_show_types (self->calls);
  show_page (self, "calls");
}

static void
on_focus_timeline (GSimpleAction *action, GVariant *parameter, gpointer self)
{
  gtk_widget_grab_focus (GTK_WIDGET (EMBER_TRACE_VIEW (self)->timeline));
}

static const GActionEntry entries[] = {
  { "page", on_page, "s", "'summary'" },    { "find", on_find },
  { "show-calls", on_show_calls },          { "show-events", on_show_events, "u" },
  { "show-request", on_show_request, "u" }, { "show-allocations", on_show_allocations },
  { "focus-timeline", on_focus_timeline },
};

static void
on_warning_response (EmberTraceView *self)
{
  gtk_info_bar_set_revealed (self->warning_bar, FALSE);
}

/* Missing data bears on every page. Lesser warnings are on the Summary only. */
static void
show_data_loss (EmberTraceView *self)
{
  const GArray *warnings = ember_document_get_warnings (ember_pane_get_document (self));
  const EmberWarning *worst = (const EmberWarning *) warnings->data;

  if (warnings->len == 0 || !worst->is_data_loss)
    return;
  gtk_label_set_text (self->warning_label, worst->problem);
  gtk_info_bar_set_revealed (self->warning_bar, TRUE);
}

static void
dim_pages (gpointer user_data)
{
  EmberTraceView *self = user_data;

  self->dimming = 0;
  gtk_widget_add_css_class (GTK_WIDGET (self->pages), "stale");
}

/* Each answer starts the wait afresh, or a drag would be dim from end to end. */
static void
restart_dimming (EmberTraceView *self)
{
  g_clear_handle_id (&self->dimming, g_source_remove);
  gtk_widget_remove_css_class (GTK_WIDGET (self->pages), "stale");
  if (self->is_busy)
    self->dimming = g_timeout_add_once (DIMMING_DELAY_MS, dim_pages, self);
}

static void
on_busy_changed (EmberTraceView *self)
{
  if (self->is_busy == ember_document_is_busy (ember_pane_get_document (self)))
    return;
  self->is_busy = !self->is_busy;
  restart_dimming (self);
}

static void
attach (EmberPane *pane)
{
  EmberTraceView *self = EMBER_TRACE_VIEW (pane);
  EmberDocument *document = ember_pane_get_document (self);
  const EmberTrace *trace = ember_pane_get_trace (self);
  g_autoptr (GPropertyAction) details_action = g_property_action_new ("details", self->flap, "reveal-flap");

  ember_pane_add_actions (self, entries, G_N_ELEMENTS (entries));
  g_action_map_add_action (ember_document_get_actions (document), G_ACTION (details_action));
  ember_add_selection_actions (ember_document_get_actions (document), document);
  ember_add_export_actions (pane);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "trace", ember_trace_view_get_actions (self));

  g_signal_connect_object (document, "notify::busy", G_CALLBACK (on_busy_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (document, "profile-changed", G_CALLBACK (restart_dimming), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->pages, "notify::visible-child", G_CALLBACK (remember_page), self,
                           G_CONNECT_SWAPPED);
  remember_page (self);
  show_data_loss (self);
  gtk_widget_set_visible (self->untimed_label, trace->index->facts.is_untimed != 0);
  if (trace->index->facts.is_untimed)
    gtk_widget_hide (GTK_WIDGET (self->timeline));

  /* A trace without any stacks to weigh opens on what it does hold. */
  if (trace->thread_samples == NULL && trace->index->heaps->len > 0)
    {
      adw_view_stack_set_visible_child_name (self->pages, "heap");
      adw_flap_set_reveal_flap (self->flap, FALSE);
      gtk_widget_hide (self->untimed_label);
      gtk_widget_set_visible (GTK_WIDGET (self->timeline), trace->index->heaps->len > 1);
    }
  else if (trace->metrics->len == 0)
    {
      ember_events_page_show_kind (self->events, EMBER_N_SPAN_KINDS);
      adw_view_stack_set_visible_child_name (self->pages, "events");
    }
}

static void
ember_trace_view_dispose (GObject *object)
{
  g_clear_handle_id (&EMBER_TRACE_VIEW (object)->dimming, g_source_remove);

  /* It holds the flap, which holds the panes, which hold the document that holds it. */
  if (ember_pane_get_document (object) != NULL)
    g_action_map_remove_action (ember_document_get_actions (ember_pane_get_document (object)), "details");
  gtk_widget_insert_action_group (GTK_WIDGET (object), "trace", NULL);
  G_OBJECT_CLASS (ember_trace_view_parent_class)->dispose (object);
}

static void
ember_trace_view_class_init (EmberTraceViewClass *klass)
{
  const GType children[] = { EMBER_TYPE_SCOPE_BAR,  EMBER_TYPE_TIMELINE_PANE, EMBER_TYPE_SUMMARY_PAGE,
                             EMBER_TYPE_FLAME_PAGE, EMBER_TYPE_CALLS_PAGE,    EMBER_TYPE_EVENTS_PAGE,
                             EMBER_TYPE_DETAILS,    EMBER_TYPE_COMPARE_BAR,   EMBER_TYPE_HEAP_PAGE,
                             EMBER_TYPE_QUERY_PAGE, EMBER_TYPE_NOTES_PANE };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_trace_view_dispose;
  EMBER_PANE_CLASS (klass)->attach = attach;

  for (gsize i = 0; i < G_N_ELEMENTS (children); i++)
    g_type_ensure (children[i]);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-trace-view.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, warning_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, warning_label);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, untimed_label);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, flap);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, pages);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, timeline);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, flame);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, calls);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, events);
  gtk_widget_class_bind_template_child (widget_class, EmberTraceView, heap);
  gtk_widget_class_bind_template_callback (widget_class, on_warning_response);
}

static void
ember_trace_view_init (EmberTraceView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_name_close_button (self->warning_bar);
}
