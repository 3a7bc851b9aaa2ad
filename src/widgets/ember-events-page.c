#include "ember-events-page.h"

#include <glib/gi18n.h>

#include "ember-accessibility.h"
#include "ember-event-columns.h"
#include "ember-format.h"
#include "ember-vocabulary.h"
#include "ember-waterfall.h"
#include "picture/ember-picture-options.h"

#define RAW_EVENTS 0

struct _EmberEventsPage
{
  EmberPane parent_instance;
  GtkStack *pages;
  GtkStack *stack;
  AdwStatusPage *empty_page;
  EmberTable *table;
  GtkDropDown *kind_chooser;
  GtkDropDown *grouping_chooser;
  GtkEditable *search_entry;
  GtkLabel *count_label;
  GtkLabel *request_label;
  EmberWaterfall *waterfall;

  GArray *choices; /* an EmberSpanKinds for each entry of the kind chooser */
  EmberListingRequest request;
  EmberListing *listing;
  EmberWorker *lister;
};

G_DEFINE_FINAL_TYPE (EmberEventsPage, ember_events_page, EMBER_TYPE_PANE)

static void
explain_emptiness (EmberEventsPage *self)
{
  const EmberTrace *trace = ember_pane_get_trace (self);
  g_autoptr (GString) absences = g_string_new (NULL);
  gboolean has_any = self->request.kinds == RAW_EVENTS;

  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (self->request.kinds & EMBER_KIND (kind))
      {
        g_autofree char *absence = ember_span_kind_dup_absence (trace, kind);

        g_string_append_printf (absences, "%s%s", absences->len > 0 ? "\n" : "", absence);
        has_any |= trace->spans[kind]->len > 0;
      }

  if (has_any)
    ember_status_page_set_text (self->empty_page, _ ("No Events Match"),
                                _ ("Choose a wider range or more threads, or search for something else."));
  else
    ember_status_page_set_text (self->empty_page, _ ("Not in This Trace"), absences->str);
}

static void
show_count (EmberEventsPage *self)
{
  const EmberListing *listing = self->listing;
  guint n_events = listing->spans != NULL ? listing->spans->len : listing->n_rows;
  g_autofree char *count = ember_format_count (n_events);
  g_autofree char *text =
      listing->has_more ? g_strdup_printf (_ ("The first %s; search or choose a range for others"), count)
                        : g_strdup_printf (ngettext ("%s event", "%s events", n_events), count);

  gtk_label_set_text (self->count_label, n_events > 0 ? text : "");
}

static gboolean
is_focused (EmberEventsPage *self, const EmberFocus *focus, guint row)
{
  const EmberRawEvent *event =
      self->listing->events != NULL ? &g_array_index (self->listing->events, EmberRawEvent, row) : NULL;

  if (event != NULL)
    return event->type == focus->event.type && event->time == focus->event.time &&
           event->thread == focus->event.thread;
  return ember_listing_get_span (self->listing, row) == focus->span;
}

static void
show_focus (EmberPane *pane)
{
  EmberEventsPage *self = EMBER_EVENTS_PAGE (pane);
  const EmberFocus *focus = ember_selection_get_focus (ember_pane_get_selection (self));
  guint row = 0;

  ember_canvas_invalidate (self->waterfall);
  if (self->listing == NULL)
    return;
  while (row < self->listing->n_rows && !is_focused (self, focus, row))
    row++;
  ember_table_reveal (self->table, row < self->listing->n_rows ? row : EMBER_NO_ROW);
}

static void
show_listing (gpointer owner, gpointer result, const GError *error)
{
  EmberEventsPage *self = owner;
  G_GNUC_UNUSED g_autoptr (EmberListing) previous = NULL;
  gboolean had_focus =
      (gtk_widget_get_state_flags (GTK_WIDGET (self->table)) & GTK_STATE_FLAG_FOCUS_WITHIN) != 0;

  if (error != NULL)
    {
      ember_status_page_set_text (self->empty_page, _ ("Could Not Read the Events"), error->message);
      gtk_stack_set_visible_child_name (self->stack, "empty");
      return;
    }

  ember_table_set_columns (self->table, ember_listing_get_columns (result),
                           self->request.is_in_time_order ? EMBER_START_COLUMN : EMBER_DURATION_COLUMN);
  previous = self->listing;
  self->listing = result;
  ember_table_update (self->table, self->listing->n_rows);
  if (self->listing->n_rows == 0)
    explain_emptiness (self);
  gtk_stack_set_visible_child_name (self->stack, self->listing->n_rows > 0 ? "table" : "empty");
  show_count (self);
  show_focus (EMBER_PANE (self));
  if (had_focus)
    gtk_widget_grab_focus (GTK_WIDGET (self->table));
}

static gpointer
make_listing (gpointer request, GCancellable *cancellable, GError **error)
{
  return ember_listing_new (request, cancellable, error);
}

static const EmberWork listing_work = { make_listing, show_listing,
                                        (GDestroyNotify) ember_listing_request_free,
                                        (GDestroyNotify) ember_listing_free };

static void
ask_for_listing (EmberEventsPage *self)
{
  EmberListingRequest *request = &self->request;
  const char *text = gtk_editable_get_text (self->search_entry);

  if (self->lister == NULL)
    return;
  request->kinds =
      g_array_index (self->choices, EmberSpanKinds, gtk_drop_down_get_selected (self->kind_chooser));
  request->kind =
      request->kinds == RAW_EVENTS ? EMBER_LISTING_RAW : gtk_drop_down_get_selected (self->grouping_chooser);
  request->text = text[0] != '\0' ? (char *) text : NULL;
  request->is_reversed &= request->kind == EMBER_LISTING_SPANS;
  gtk_widget_set_sensitive (GTK_WIDGET (self->grouping_chooser), request->kind != EMBER_LISTING_RAW);

  /* A search of all payloads can take seconds, so a new one does not wait for it. */
  if (request->kind == EMBER_LISTING_RAW || (self->listing != NULL && self->listing->kind != request->kind))
    ember_worker_cancel (self->lister);
  ember_worker_submit (self->lister, ember_listing_request_new (request, ember_pane_get_trace (self),
                                                                &ember_pane_get_profile (self)->query));
}

static void
show_profile (EmberPane *pane)
{
  ask_for_listing (EMBER_EVENTS_PAGE (pane));
}

static void
on_kind_chosen (EmberEventsPage *self)
{
  EmberSpanKinds kinds =
      self->lister != NULL
          ? g_array_index (self->choices, EmberSpanKinds, gtk_drop_down_get_selected (self->kind_chooser))
          : 0;
  gboolean is_best_grouped =
      (kinds & ~(EMBER_KIND (EMBER_SPAN_REQUEST) | EMBER_KIND (EMBER_SPAN_HTTP) |
                 EMBER_KIND (EMBER_SPAN_QUERY) | EMBER_KIND (EMBER_SPAN_EXCEPTION))) == 0;

  gtk_editable_set_text (self->search_entry, "");
  gtk_drop_down_set_selected (self->grouping_chooser, is_best_grouped && kinds != RAW_EVENTS
                                                          ? EMBER_LISTING_BY_NAME
                                                          : EMBER_LISTING_SPANS);
  ask_for_listing (self);
}

static void
on_back_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  gtk_stack_set_visible_child_name (EMBER_EVENTS_PAGE (widget)->pages, "list");
  gtk_widget_grab_focus (widget);
}

static void
show_choice (EmberEventsPage *self, EmberSpanKinds kinds)
{
  gtk_stack_set_visible_child_name (self->pages, "list");
  for (guint i = 0; i < self->choices->len; i++)
    if (g_array_index (self->choices, EmberSpanKinds, i) == kinds)
      gtk_drop_down_set_selected (self->kind_chooser, i);
}

void
ember_events_page_show_kind (EmberEventsPage *self, EmberSpanKind kind)
{
  show_choice (self, kind < EMBER_N_SPAN_KINDS ? EMBER_KIND (kind) : RAW_EVENTS);
}

void
ember_events_page_show_request (EmberEventsPage *self, guint32 serial)
{
  const EmberTrace *trace = ember_pane_get_trace (self);
  const EmberSpan *request = ember_trace_find_request (trace, serial);

  if (request == NULL)
    return;
  gtk_label_set_text (self->request_label, ember_trace_get_string (trace, request->name));
  gtk_stack_set_visible_child_name (self->pages, "request");
  ember_waterfall_show (self->waterfall, ember_pane_get_document (self), request);
  gtk_widget_grab_focus (GTK_WIDGET (self->waterfall));
}

void
ember_events_page_start_search (EmberEventsPage *self)
{
  gtk_stack_set_visible_child_name (self->pages, "list");
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
}

static EmberCellContent
fill (gpointer owner, guint row, guint column)
{
  return ember_listing_fill (EMBER_EVENTS_PAGE (owner)->listing, row, column);
}

static void
select_row (gpointer owner, guint row)
{
  const EmberListing *listing = EMBER_EVENTS_PAGE (owner)->listing;
  EmberFocus focus = { .span = ember_listing_get_span (listing, row) };

  if (listing->events != NULL)
    focus.event = g_array_index (listing->events, EmberRawEvent, row);
  ember_selection_set_focus (ember_pane_get_selection (owner), &focus);
}

static void
activate_row (gpointer owner, guint row)
{
  EmberEventsPage *self = owner;
  const EmberSpan *span = ember_listing_get_span (self->listing, row);

  select_row (self, row);
  if (self->listing->kind == EMBER_LISTING_BY_NAME)
    {
      gtk_editable_set_text (self->search_entry, ember_trace_get_string (self->listing->trace, span->group));
      gtk_drop_down_set_selected (self->grouping_chooser, EMBER_LISTING_SPANS);
      return;
    }
  gtk_widget_activate_action (GTK_WIDGET (self), "trace.use-as-range", NULL);
  if (span != NULL && span->kind == EMBER_SPAN_REQUEST)
    ember_events_page_show_request (self, span->request);
}

static void
sort_rows (gpointer owner, guint column, gboolean is_reversed)
{
  EmberEventsPage *self = owner;

  self->request.is_in_time_order = column == EMBER_START_COLUMN;
  self->request.is_reversed = is_reversed;
  ask_for_listing (self);
}

static void
add_choice (EmberEventsPage *self, GtkStringList *labels, const char *label, EmberSpanKinds kinds)
{
  g_array_append_val (self->choices, kinds);
  gtk_string_list_append (labels, label);
}

static void
store_view (EmberPane *pane, GVariantDict *viewpoint)
{
  EmberEventsPage *self = EMBER_EVENTS_PAGE (pane);

  g_variant_dict_insert (viewpoint, "span-kind", "s", ember_span_kinds_to_id (self->request.kinds));
  g_variant_dict_insert (viewpoint, "grouping", "s",
                         ember_event_grouping_names[gtk_drop_down_get_selected (self->grouping_chooser)]);
}

static void
restore_view (EmberPane *pane, GVariant *viewpoint)
{
  EmberEventsPage *self = EMBER_EVENTS_PAGE (pane);
  const char *kind_id = "";
  const char *grouping = "";

  g_variant_lookup (viewpoint, "span-kind", "&s", &kind_id);
  g_variant_lookup (viewpoint, "grouping", "&s", &grouping);
  show_choice (self, ember_span_kinds_from_id (kind_id, EMBER_STALL_KINDS));
  for (guint i = 0; ember_event_grouping_names[i] != NULL; i++)
    if (g_str_equal (grouping, ember_event_grouping_names[i]))
      gtk_drop_down_set_selected (self->grouping_chooser, i);
  if (g_variant_lookup (viewpoint, "event", "(&sxx)", NULL, NULL, NULL))
    show_choice (self, RAW_EVENTS);
}

static void
attach (EmberPane *pane)
{
  static const EmberTableOwner functions = { fill, select_row, activate_row, sort_rows };
  EmberEventsPage *self = EMBER_EVENTS_PAGE (pane);
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  add_choice (self, labels, _ ("Pauses and waits"), EMBER_STALL_KINDS);
  for (guint kind = 0; kind < EMBER_N_SPAN_KINDS; kind++)
    if (EMBER_TIMELINE_KINDS & EMBER_KIND (kind))
      add_choice (self, labels, _ (ember_span_kinds[kind].label), EMBER_KIND (kind));
  add_choice (self, labels, _ ("All on the timeline"), EMBER_TIMELINE_KINDS);
  add_choice (self, labels, _ ("Raw events"), RAW_EVENTS);
  gtk_drop_down_set_model (self->kind_chooser, G_LIST_MODEL (labels));

  ember_table_set_owner (self->table, &functions, self, _ ("Events"));
  self->lister = ember_pane_hire (self, &listing_work);
}

static gboolean
ember_events_page_grab_focus (GtkWidget *widget)
{
  EmberEventsPage *self = EMBER_EVENTS_PAGE (widget);

  return gtk_widget_grab_focus (gtk_widget_get_mapped (GTK_WIDGET (self->waterfall))
                                    ? GTK_WIDGET (self->waterfall)
                                    : GTK_WIDGET (self->table));
}

static void
ember_events_page_dispose (GObject *object)
{
  EMBER_EVENTS_PAGE (object)->lister = NULL;
  G_OBJECT_CLASS (ember_events_page_parent_class)->dispose (object);
}

static void
ember_events_page_finalize (GObject *object)
{
  EmberEventsPage *self = EMBER_EVENTS_PAGE (object);

  g_array_unref (self->choices);
  g_clear_pointer (&self->listing, ember_listing_free);
  G_OBJECT_CLASS (ember_events_page_parent_class)->finalize (object);
}

static void
ember_events_page_class_init (EmberEventsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberPaneClass *pane_class = EMBER_PANE_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_events_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = ember_events_page_finalize;
  widget_class->grab_focus = ember_events_page_grab_focus;
  pane_class->attach = attach;
  pane_class->store_view = store_view;
  pane_class->restore_view = restore_view;
  pane_class->show_profile = show_profile;
  pane_class->show_focus = show_focus;

  g_type_ensure (EMBER_TYPE_TABLE);
  g_type_ensure (EMBER_TYPE_WATERFALL);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-events-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, pages);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, empty_page);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, table);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, kind_chooser);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, grouping_chooser);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, search_entry);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, count_label);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, request_label);
  gtk_widget_class_bind_template_child (widget_class, EmberEventsPage, waterfall);
  gtk_widget_class_bind_template_callback (widget_class, on_kind_chosen);
  gtk_widget_class_bind_template_callback (widget_class, ask_for_listing);
  gtk_widget_class_install_action (widget_class, "events.back", NULL, on_back_action);
}

static void
ember_events_page_init (EmberEventsPage *self)
{
  self->choices = g_array_new (FALSE, FALSE, sizeof (EmberSpanKinds));
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
  ember_stack_conceal_hidden_pages (self->pages);
}
