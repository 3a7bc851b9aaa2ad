#include "ember-details.h"

#include <glib/gi18n.h>

#include "compare/ember-change-words.h"
#include "ember-accessibility.h"
#include "ember-fields.h"
#include "ember-format.h"
#include "ember-rows.h"
#include "ember-source-pane.h"
#include "ember-vocabulary.h"

#define NEIGHBOUR_LIMIT 8
#define FIELD_LIMIT 60

struct _EmberDetails
{
  EmberPane parent_instance;
  GtkStack *stack;
  GtkLabel *title;
  GtkLabel *subtitle;
  GtkLabel *note;
  GtkListBox *costs;
  GtkGrid *fields;
  GtkWidget *event_buttons;
  GtkActionable *request_button;
  GtkListBox *callers;
  GtkListBox *callees;
  GtkListBox *threads;
  GtkListBox *frames;
  GtkLabel *raw_name;
};

G_DEFINE_FINAL_TYPE (EmberDetails, ember_details, EMBER_TYPE_PANE)

/* @note and @raw_name are nullable. */
static void
show_heading (EmberDetails *self,
              const char *title,
              const char *subtitle,
              const char *note,
              const char *raw_name)
{
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->subtitle, subtitle);
  gtk_label_set_text (self->note, note != NULL ? note : "");
  gtk_widget_set_visible (GTK_WIDGET (self->note), note != NULL);
  gtk_label_set_text (self->raw_name, raw_name != NULL ? raw_name : "");
  gtk_widget_set_visible (gtk_widget_get_parent (GTK_WIDGET (self->raw_name)), raw_name != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->fields), raw_name == NULL);
  gtk_widget_set_visible (self->event_buttons, raw_name == NULL);
  ember_grid_clear (self->fields);
  gtk_stack_set_visible_child_name (self->stack, "content");
}

static void
add_remainder (EmberRows *rows, const GArray *all)
{
  guint n_more = all->len - rows->n_rows;

  if (n_more > 0)
    ember_rows_add (rows,
                    (EmberCellContent){
                        .note = g_strdup_printf (ngettext ("and %u more", "and %u more", n_more), n_more) },
                    (EmberCellContent){ 0 }, NULL, 0);
  ember_rows_finish (rows);
}

/* Names need the room that a percentage would take, and the bar still shows the share. */
static EmberCellContent
short_cost (const EmberProfile *profile, gint64 weight)
{
  EmberCellContent cost = ember_cell_content_of_cost (profile, weight);

  g_clear_pointer (&cost.note, g_free);
  return cost;
}

static void
show_neighbours (GtkListBox *list, const EmberProfile *profile, const GArray *neighbours)
{
  EmberRows rows = { list };

  for (guint i = 0; i < MIN (neighbours->len, NEIGHBOUR_LIMIT); i++)
    {
      const EmberHotSpot *neighbour = &g_array_index (neighbours, EmberHotSpot, i);

      ember_rows_add_symbol (&rows, ember_profile_symbol (profile, neighbour->id), neighbour->id,
                             short_cost (profile, neighbour->total.weight));
    }
  add_remainder (&rows, neighbours);
}

static void
show_threads (EmberDetails *self, const EmberMethodReport *report)
{
  EmberRows rows = { self->threads };

  for (guint i = 0; i < MIN (report->threads->len, NEIGHBOUR_LIMIT); i++)
    {
      const EmberHotSpot *thread = &g_array_index (report->threads, EmberHotSpot, i);

      ember_rows_add (&rows,
                      (EmberCellContent){ ember_trace_dup_thread_label (report->profile->trace, thread->id) },
                      short_cost (report->profile, thread->total.weight), "trace.choose-thread", thread->id);
    }
  add_remainder (&rows, report->threads);
}

static const char *
note_on_method (const EmberMethodReport *report, const EmberSymbol *symbol)
{
  if (ember_cost_is_zero (report->total))
    return _ ("It has no cost in this selection.");
  if (symbol->role == EMBER_ROLE_UNNAMED)
    return _ (
        "Addresses that the trace has no names for: native code, stubs, or methods whose names were lost.");
  if (symbol->role == EMBER_ROLE_CUT_MARKER)
    return _ ("The runtime keeps the innermost 100 frames of a stack, so the outer callers of these are not "
              "known.");
  if (report->has_safe_points)
    return _ ("Some of its samples were taken at a safe point, where they gather. The work may have been "
              "done just before it.");
  return NULL;
}

static void
show_changes (EmberDetails *self, const EmberMethodReport *report)
{
  const EmberProfile *profile = report->profile;
  g_autofree char *inclusive =
      ember_change_describe (profile->unit, profile->scales.per, &report->total_change);
  g_autofree char *exclusive =
      ember_change_describe (profile->unit, profile->scales.per, &report->self_change);
  g_autofree char *judged =
      g_strjoin ("\n", inclusive, ember_change_get_caveat (&report->total_change), NULL);

  ember_grid_add (self->fields, _ ("Basis"), ember_per_get_label (profile->scales.per));
  ember_grid_add (self->fields, _ ("Inclusive"), judged);
  ember_grid_add (self->fields, _ ("Exclusive"), exclusive);
  gtk_widget_show (GTK_WIDGET (self->fields));
}

static void
show_method (EmberDetails *self, const EmberMethodReport *report)
{
  const EmberProfile *profile = report->profile;
  const EmberSymbol *symbol = ember_profile_symbol (profile, report->symbol);
  g_autofree char *origin = ember_symbol_dup_origin (symbol);
  EmberRows costs = { self->costs };

  show_heading (self, symbol->label, origin, note_on_method (report, symbol), symbol->name);
  if (!ember_cost_is_zero (report->total))
    {
      ember_rows_add (&costs, (EmberCellContent){ g_strdup (_ ("Inclusive")) },
                      ember_cell_content_of_cost (profile, report->total.weight), NULL, 0);
      ember_rows_add (&costs, (EmberCellContent){ g_strdup (_ ("Exclusive")) },
                      ember_cell_content_of_cost (profile, report->self.weight), NULL, 0);
      ember_rows_add (&costs, (EmberCellContent){ g_strdup (_ ("Samples")) },
                      (EmberCellContent){ ember_format_count (report->total.samples), g_strdup (""), TRUE },
                      NULL, 0);
    }
  ember_rows_finish (&costs);
  if (ember_profile_is_compared (profile))
    show_changes (self, report);
  show_neighbours (self->callers, profile, report->callers);
  show_neighbours (self->callees, profile, report->callees);
  show_threads (self, report);
  ember_rows_finish (&(EmberRows){ self->frames });
}

static void
add_taken (GtkGrid *grid, const char *name, char *value)
{
  ember_grid_add (grid, name, value);
  g_free (value);
}

/* The keys that scripts know, such as "owner_thread", read better as words. */
static char *
key_to_words (const char *key)
{
  char *words = g_strdelimit (g_strdup (key), "_", ' ');

  words[0] = g_ascii_toupper (words[0]);
  return words;
}

/* What spans and raw events have in common. */
static void
show_occurrence (EmberDetails *self, guint32 thread, const char *fields, guint32 stack, guint32 request)
{
  const EmberTrace *trace = ember_pane_get_trace (self);
  const EmberSymbolTable *symbols = ember_pane_get_profile (self)->tree->symbols;
  GtkListBox *const unused[] = { self->costs, self->callers, self->callees, self->threads };
  g_auto (GStrv) pairs = ember_fields_flatten (fields);
  EmberRows frames = { self->frames };

  add_taken (self->fields, _ ("Thread"), ember_trace_dup_thread_label (trace, thread));
  for (char **pair = pairs; *pair != NULL && pair - pairs < 2L * FIELD_LIMIT; pair += 2)
    {
      g_autofree char *name = key_to_words (pair[0]);

      ember_grid_add (self->fields, name, pair[1]);
    }
  gtk_actionable_set_action_target (self->request_button, "u", request);
  gtk_widget_set_visible (GTK_WIDGET (self->request_button), request != 0);

  for (; stack != 0; stack = ember_index_stack (trace->index, stack)->parent)
    {
      guint32 symbol = symbols->symbol_of_function[ember_index_stack (trace->index, stack)->function];

      ember_rows_add_symbol (&frames, ember_symbol_table_get (symbols, symbol), symbol,
                             (EmberCellContent){ 0 });
    }
  ember_rows_finish (&frames);
  for (gsize i = 0; i < G_N_ELEMENTS (unused); i++)
    ember_rows_finish (&(EmberRows){ unused[i] });
}

static void
show_span (EmberDetails *self, const EmberSpan *span)
{
  const EmberTrace *trace = ember_pane_get_trace (self);

  show_heading (self, ember_trace_get_string (trace, span->name), _ (ember_span_kinds[span->kind].label),
                ember_span_get_caveat (span), NULL);
  add_taken (self->fields, _ ("Start"), ember_format_time (span->start, EMBER_MICROSECOND));
  if (span->duration > 0)
    add_taken (self->fields, _ ("Duration"), ember_span_dup_duration (span));
  show_occurrence (self, span->thread, ember_trace_get_string (trace, span->fields), span->stack,
                   span->request);
}

static void
show_event (EmberDetails *self, const EmberRawEvent *event)
{
  show_heading (self, event->type->name, event->type->provider, NULL, NULL);
  add_taken (self->fields, _ ("Time"), ember_format_time (event->time, EMBER_MICROSECOND));
  show_occurrence (self, event->thread, event->fields, event->stack, 0);
}

static void
show_focus (EmberPane *pane)
{
  EmberDetails *self = EMBER_DETAILS (pane);
  const EmberFocus *focus = ember_selection_get_focus (ember_pane_get_selection (self));

  if (focus->span != NULL)
    show_span (self, focus->span);
  else if (focus->event.type != NULL)
    show_event (self, &focus->event);
  else if (focus->symbol == 0)
    gtk_stack_set_visible_child_name (self->stack, "empty");
}

static void
show_report (EmberPane *pane)
{
  const EmberMethodReport *report = ember_document_get_report (ember_pane_get_document (pane));

  if (report != NULL)
    show_method (EMBER_DETAILS (pane), report);
}

static void
ember_details_class_init (EmberDetailsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_PANE_CLASS (klass)->show_focus = show_focus;
  EMBER_PANE_CLASS (klass)->show_report = show_report;

  g_type_ensure (EMBER_TYPE_SOURCE_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-details.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, title);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, subtitle);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, note);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, costs);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, fields);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, event_buttons);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, request_button);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, callers);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, callees);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, threads);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, frames);
  gtk_widget_class_bind_template_child (widget_class, EmberDetails, raw_name);
}

static void
ember_details_init (EmberDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_stack_conceal_hidden_pages (self->stack);
}
