#include "ember-summary-page.h"

#include <glib/gi18n.h>

#include "ember-comparison-pane.h"
#include "ember-format.h"
#include "ember-rows.h"
#include "ember-summary.h"
#include "ember-verdict-pane.h"
#include "ember-vocabulary.h"
#include "ember-warnings.h"

/* The end of a hot path says more than its start. */
#define HOT_PATH_LIMIT 8
/* A callee is named if it has at least this part of its caller's cost. */
#define NOTABLE_CALLEE 0.3

struct _EmberSummaryPage
{
  EmberPane parent_instance;
  GtkWidget *comparison;
  EmberPane *verdict;
  GtkLabel *lead;
  GtkLabel *basis;
  GtkListBox *heap_types;
  GtkLabel *heap_note;
  GtkListBox *own_methods;
  GtkListBox *hot_path;
  GtkFlowBox *figures;
  GtkLabel *missing;
  GtkBox *warnings;
  GtkGrid *process;
  EmberWorker *summariser;
};

G_DEFINE_FINAL_TYPE (EmberSummaryPage, ember_summary_page, EMBER_TYPE_PANE)

static void
show_basis (EmberSummaryPage *self, const EmberSummary *summary)
{
  const EmberProfile *profile = summary->profile;
  const EmberOwnMethod *first = (const EmberOwnMethod *) summary->own_methods->data;
  EmberMetricInfo metric = ember_metric_describe (profile->query.metric);
  g_autofree char *total = ember_format_value (profile->unit, profile->total[0].weight);
  g_autofree char *basis = NULL;

  if (summary->own_methods->len > 0)
    {
      g_autofree char *share = ember_format_share (ember_profile_share (profile, first->method.self.weight));
      /* Translators: such as "Fuzzy.EditDistance leads your code with 80%". */
      g_autofree char *lead = g_strdup_printf (_ ("%s leads your code with %s"), first->method.label, share);

      gtk_label_set_text (self->lead, lead);
    }

  if (profile->series == NULL)
    basis = ember_metric_dup_absence (profile->query.metric);
  else if (profile->total[0].weight == 0)
    basis = g_strdup (_ ("Nothing in This Selection"));
  else
    /* Translators: such as "Active time: 3.4 s. An estimate: … Each method includes …" */
    basis = g_strdup_printf (_ ("%s: %s. %s %s"), metric.label, total, metric.description,
                             summary->own_methods->len > 0
                                 ? _ ("Each method includes the framework and library code that it calls.")
                                 : _ ("None of your methods are in it."));
  gtk_label_set_text (self->basis, basis);
  gtk_widget_set_visible (GTK_WIDGET (self->basis), profile->trace->metrics->len > 0);
}

static void
show_heap (EmberSummaryPage *self, const EmberSummary *summary)
{
  const EmberHeapSnapshot *snapshot = summary->snapshot;
  EmberRows rows = { self->heap_types };

  for (guint i = 0; i < summary->heap_types->len; i++)
    {
      const EmberRetainer *retainer = &g_array_index (summary->heap_types, EmberRetainer, i);
      EmberCellContent name = ember_cell_content_of_symbol (&retainer->type->symbol);
      g_autofree char *count = ember_format_count (retainer->type->count);
      double share = (double) retainer->retained / (double) MAX (snapshot->bytes, 1);

      g_free (name.note);
      name.note = g_strdup_printf (ngettext ("%s object", "%s objects", retainer->type->count), count);
      ember_rows_add (&rows, name,
                      (EmberCellContent){ ember_format_value (EMBER_UNIT_BYTES, retainer->retained),
                                          ember_format_share (share), TRUE, .bar = share },
                      "summary.show-heap", 0);
    }
  if (snapshot != NULL)
    {
      g_autofree char *bytes = ember_format_value (EMBER_UNIT_BYTES, snapshot->bytes);
      g_autofree char *count = ember_format_count (snapshot->n_objects);
      g_autofree char *note =
          g_strdup_printf (_ ("what each type keeps alive, of %s in %s objects"), bytes, count);

      gtk_label_set_text (self->heap_note, note);
    }
  ember_rows_finish (&rows);
}

static void
on_show_heap (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gtk_widget_activate_action (widget, "trace.page", "s", "heap");
}

static void
add_own_method (EmberRows *rows, const EmberProfile *profile, const EmberOwnMethod *own)
{
  EmberCellContent name = ember_cell_content_of_symbol (ember_profile_symbol (profile, own->method.id));
  double callee_share = (double) own->callee_weight / (double) own->method.self.weight;

  if (callee_share >= NOTABLE_CALLEE)
    {
      g_autofree char *share = ember_format_share (callee_share);

      g_free (name.note);
      /* Translators: where a method's cost goes, such as "90% in new Regex". */
      name.note = g_strdup_printf (_ ("%s in %s"), share, ember_profile_symbol (profile, own->callee)->label);
    }
  ember_rows_add (rows, name, ember_cell_content_of_cost (profile, own->method.self.weight),
                  "trace.focus-method", own->method.id);
}

static void
show_methods (EmberSummaryPage *self, const EmberSummary *summary)
{
  const EmberProfile *profile = summary->profile;
  const GArray *path = summary->hot_path;
  EmberRows own = { self->own_methods };
  EmberRows hot = { self->hot_path };

  for (guint i = 0; i < summary->own_methods->len; i++)
    add_own_method (&own, profile, &g_array_index (summary->own_methods, EmberOwnMethod, i));
  if (own.n_rows > 0 && profile->self[0].weight > 0)
    ember_rows_add (&own,
                    (EmberCellContent){ .note = g_strdup (_ ("With none of your methods on the stack")) },
                    ember_cell_content_of_cost (profile, profile->self[0].weight), NULL, 0);
  ember_rows_finish (&own);

  for (guint i = path->len - MIN (path->len, HOT_PATH_LIMIT); i < path->len; i++)
    {
      const EmberHotSpot *step = &g_array_index (path, EmberHotSpot, i);

      ember_rows_add_symbol (&hot, ember_profile_symbol (profile, step->id), step->id,
                             ember_cell_content_of_cost (profile, step->total.weight));
    }
  ember_rows_finish (&hot);
}

static GtkWidget *
figure_new (const EmberOverviewLine *line, gboolean is_counter)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (EMBER_RESOURCE_PATH "ember-figure.ui");
  GtkActionable *button = GTK_ACTIONABLE (g_object_ref (gtk_builder_get_object (builder, "figure")));

  g_object_set_data (G_OBJECT (button), "value", gtk_builder_get_object (builder, "value"));
  g_object_set_data (G_OBJECT (button), "detail", gtk_builder_get_object (builder, "detail"));
  gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (builder, "title")), line->label);
  if (line->kind < EMBER_N_SPAN_KINDS)
    gtk_actionable_set_action_target (button, "u", line->kind);
  gtk_actionable_set_action_name (button, line->kind < EMBER_N_SPAN_KINDS ? "trace.show-events"
                                          : is_counter                    ? "trace.focus-timeline"
                                                                          : "trace.show-allocations");
  return GTK_WIDGET (button);
}

/* What is recorded is the same for every selection, so each figure keeps its place. */
static void
show_figure (EmberSummaryPage *self, int position, const EmberOverviewLine *line, gboolean is_counter)
{
  g_autofree char *label = g_strjoin (" ", line->label, line->value, line->detail, NULL);
  GtkWidget *button;

  if (gtk_flow_box_get_child_at_index (self->figures, position) == NULL)
    {
      g_autoptr (GtkWidget) figure = figure_new (line, is_counter);

      gtk_flow_box_append (self->figures, figure);
      gtk_widget_set_focusable (gtk_widget_get_parent (figure), FALSE);
    }
  button = gtk_flow_box_child_get_child (gtk_flow_box_get_child_at_index (self->figures, position));
  gtk_label_set_text (g_object_get_data (G_OBJECT (button), "value"), line->value);
  gtk_label_set_text (g_object_get_data (G_OBJECT (button), "detail"), line->detail);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

static void
show_figures (EmberSummaryPage *self, const EmberSummary *summary)
{
  const GArray *lines = summary->figures;
  g_autoptr (GString) missing = g_string_new (NULL);
  int n_figures = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      const EmberOverviewLine *line = &g_array_index (lines, EmberOverviewLine, i);

      if (line->is_recorded)
        show_figure (self, n_figures++, line, summary->has_counter_figures);
      else
        g_string_append_printf (missing, "%s%s: %s. %s", missing->len > 0 ? "\n" : "", line->label,
                                line->value, line->detail);
    }
  gtk_widget_set_visible (GTK_WIDGET (self->figures), n_figures > 0);
  gtk_label_set_text (self->missing, missing->str);
  gtk_widget_set_visible (GTK_WIDGET (self->missing), missing->len > 0);
}

static gpointer
make_summary (gpointer profile, GCancellable *cancellable, GError **error)
{
  return ember_summary_new (profile);
}

static void
show_summary (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (EmberSummary) summary = result;

  show_basis (owner, summary);
  show_heap (owner, summary);
  show_methods (owner, summary);
  show_figures (owner, summary);
}

static const EmberWork summarising = { make_summary, show_summary, (GDestroyNotify) ember_profile_unref,
                                       (GDestroyNotify) ember_summary_free };

static void
show_profile (EmberPane *pane)
{
  ember_worker_submit (EMBER_SUMMARY_PAGE (pane)->summariser,
                       ember_profile_ref (ember_pane_get_profile (pane)));
}

static void
show_warnings (EmberSummaryPage *self)
{
  const GArray *warnings = ember_document_get_warnings (ember_pane_get_document (self));

  for (guint i = 0; i < warnings->len; i++)
    {
      const EmberWarning *warning = &g_array_index (warnings, EmberWarning, i);
      g_autofree char *markup = g_markup_printf_escaped ("<b>%s</b> %s", warning->problem, warning->remedy);

      gtk_box_append (self->warnings,
                      g_object_new (GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "wrap", TRUE,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "xalign", 0.0, NULL));
    }
  gtk_widget_set_visible (GTK_WIDGET (self->warnings), warnings->len > 0);
}

static void
attach (EmberPane *pane)
{
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (pane);
  g_autoptr (GArray) lines = ember_overview_of_process (ember_pane_get_trace (self));

  self->summariser = ember_pane_hire (self, &summarising);
  ember_pane_set_document (self->verdict, ember_pane_get_document (self));
  for (guint i = 0; i < lines->len; i++)
    ember_grid_add (self->process, g_array_index (lines, EmberOverviewLine, i).label,
                    g_array_index (lines, EmberOverviewLine, i).value);
  show_warnings (self);
}

static gboolean
ember_summary_page_grab_focus (GtkWidget *widget)
{
  EmberSummaryPage *self = EMBER_SUMMARY_PAGE (widget);
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (self->own_methods, 0);

  /* The page scrolls to the focus, so that goes to whatever comes first. */
  return gtk_widget_get_focus_child (self->comparison) != NULL ||
         gtk_widget_child_focus (self->comparison, GTK_DIR_TAB_FORWARD) ||
         gtk_widget_grab_focus (GTK_WIDGET (self->verdict)) ||
         (first != NULL && gtk_widget_grab_focus (GTK_WIDGET (first)));
}

static void
ember_summary_page_class_init (EmberSummaryPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = ember_summary_page_grab_focus;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_profile = show_profile;

  gtk_widget_class_install_action (widget_class, "summary.show-heap", "u", on_show_heap);
  g_type_ensure (EMBER_TYPE_COMPARISON_PANE);
  g_type_ensure (EMBER_TYPE_VERDICT_PANE);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-summary-page.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, comparison);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, lead);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, basis);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, heap_types);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, heap_note);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, own_methods);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, hot_path);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, figures);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, missing);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, warnings);
  gtk_widget_class_bind_template_child (widget_class, EmberSummaryPage, process);
}

static void
ember_summary_page_init (EmberSummaryPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
