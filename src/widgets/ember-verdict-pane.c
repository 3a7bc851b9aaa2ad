#include "ember-verdict-pane.h"

#include "ember-finding-row.h"
#include "ember-split-bars.h"

struct _EmberVerdictPane
{
  EmberPane parent_instance;
  GtkImage *icon;
  GtkLabel *headline;
  GtkLabel *subline;
  EmberSplitBars *bars;
  GtkListBox *findings;
  EmberWorker *examiner;
  EmberDiagnosis *diagnosis;
  EmberQuery query; /* the last that was submitted, without its metric and shape */
  gboolean has_submitted;
  gboolean had_baseline;
};

G_DEFINE_FINAL_TYPE (EmberVerdictPane, ember_verdict_pane, EMBER_TYPE_PANE)

typedef struct
{
  EmberTrace *trace;
  EmberQuery query;
  EmberBaseline *baseline; /* nullable */
} Job;

static void
job_free (gpointer data)
{
  Job *job = data;

  ember_query_clear (&job->query);
  ember_trace_unref (job->trace);
  g_clear_pointer (&job->baseline, ember_baseline_unref);
  g_free (job);
}

static gpointer
diagnose (gpointer data, GCancellable *cancellable, GError **error)
{
  const Job *job = data;

  return ember_diagnosis_new (job->trace, ember_baseline_get_trace (job->baseline), &job->query, cancellable);
}

/* Rows are used again, so that the keyboard keeps its place during a drag. */
static void
show_findings (EmberVerdictPane *self)
{
  const GPtrArray *findings = self->diagnosis->findings;
  GtkListBoxRow *row;

  for (guint i = 0; i < findings->len; i++)
    {
      if (gtk_list_box_get_row_at_index (self->findings, (int) i) == NULL)
        gtk_list_box_append (self->findings, g_object_new (EMBER_TYPE_FINDING_ROW, NULL));
      ember_finding_row_show (EMBER_FINDING_ROW (gtk_list_box_get_row_at_index (self->findings, (int) i)),
                              g_ptr_array_index (findings, i), self->diagnosis->has_times);
    }
  while ((row = gtk_list_box_get_row_at_index (self->findings, (int) findings->len)) != NULL)
    gtk_list_box_remove (self->findings, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self->findings), findings->len > 0);
}

static void
show_diagnosis (gpointer owner, gpointer result, const GError *error)
{
  EmberVerdictPane *self = owner;
  const EmberDiagnosis *diagnosis = result;
  const EmberFinding *worst =
      diagnosis->findings->len > 0 ? g_ptr_array_index (diagnosis->findings, 0) : NULL;

  g_clear_pointer (&self->diagnosis, ember_diagnosis_free);
  self->diagnosis = result;
  ember_image_show_severity (self->icon, diagnosis->is_all_clear ? -1
                                         : worst != NULL         ? (int) worst->severity
                                                                 : EMBER_SEVERITY_INFO);
  gtk_label_set_text (self->headline, diagnosis->headline);
  gtk_label_set_text (self->subline, diagnosis->subject);
  ember_split_bars_show (self->bars, diagnosis);
  show_findings (self);
}

static const EmberWork diagnosing = { diagnose, show_diagnosis, job_free,
                                      (GDestroyNotify) ember_diagnosis_free };

static void
attach (EmberPane *pane)
{
  EMBER_VERDICT_PANE (pane)->examiner = ember_pane_hire (pane, &diagnosing);
}

static void
show_scope (EmberPane *pane)
{
  EmberVerdictPane *self = EMBER_VERDICT_PANE (pane);
  const EmberQuery *selected = ember_selection_get_query (ember_pane_get_selection (self));
  EmberBaseline *baseline = ember_document_get_baseline (ember_pane_get_document (self));
  EmberQuery query = { .range = selected->range, .threads = selected->threads, .filter = selected->filter };

  if (self->has_submitted && baseline == NULL && !self->had_baseline &&
      ember_query_equal (&query, &self->query))
    return;
  ember_query_clear (&self->query);
  self->query = ember_query_copy (&query);
  self->has_submitted = TRUE;
  self->had_baseline = baseline != NULL;
  ember_worker_submit (
      self->examiner,
      g_memdup2 (&(Job){ ember_trace_ref (ember_pane_get_trace (self)), ember_query_copy (&query),
                         baseline != NULL ? ember_baseline_ref (baseline) : NULL },
                 sizeof (Job)));
}

static void
show_evidence_page (EmberVerdictPane *self, const EmberEvidence *evidence)
{
  GtkWidget *widget = GTK_WIDGET (self);

  if (evidence->view != EMBER_EVIDENCE_EVENTS)
    gtk_widget_activate_action (widget, "trace.page", "s",
                                evidence->view == EMBER_EVIDENCE_HEAP ? "heap" : "flame");
  else if (evidence->span_kind == EMBER_SPAN_REQUEST && evidence->span != NULL)
    gtk_widget_activate_action (widget, "trace.show-request", "u", evidence->span->request);
  else
    gtk_widget_activate_action (widget, "trace.show-events", "u", evidence->span_kind);
}

/* The diagnosis is replaced only from the main loop, so it outlasts the changes made here. */
static void
on_row_activated (EmberVerdictPane *self, GtkListBoxRow *row)
{
  EmberSelection *selection = ember_pane_get_selection (self);
  const EmberFinding *finding =
      g_ptr_array_index (self->diagnosis->findings, gtk_list_box_row_get_index (row));
  g_auto (EmberQuery) query =
      ember_diagnosis_dup_evidence_query (self->diagnosis, finding, ember_selection_get_query (selection));

  ember_selection_begin_gesture (selection);
  ember_selection_set_query (selection, &query);
  ember_selection_set_zoom (selection, &(EmberZoom){ 0 });
  ember_selection_end_gesture (selection);
  show_evidence_page (self, &finding->evidence);
  if (finding->evidence.span != NULL)
    ember_selection_set_focus (selection, &(EmberFocus){ .span = finding->evidence.span });
  else if (finding->evidence.view == EMBER_EVIDENCE_FLAME)
    ember_selection_set_focus (selection, &(EmberFocus){ finding->evidence.symbol });
}

/* On a large trace, findings that nobody sees would take a processor from the page that is shown. */
static void
ember_verdict_pane_unmap (GtkWidget *widget)
{
  EmberVerdictPane *self = EMBER_VERDICT_PANE (widget);

  GTK_WIDGET_CLASS (ember_verdict_pane_parent_class)->unmap (widget);
  if (self->examiner != NULL && ember_worker_is_busy (self->examiner))
    {
      ember_worker_cancel (self->examiner);
      self->has_submitted = FALSE;
      ember_pane_show_scope_again (self);
    }
}

static gboolean
ember_verdict_pane_grab_focus (GtkWidget *widget)
{
  GtkListBoxRow *first = gtk_list_box_get_row_at_index (EMBER_VERDICT_PANE (widget)->findings, 0);

  return first != NULL && gtk_widget_grab_focus (GTK_WIDGET (first));
}

static void
ember_verdict_pane_finalize (GObject *object)
{
  EmberVerdictPane *self = EMBER_VERDICT_PANE (object);

  ember_query_clear (&self->query);
  g_clear_pointer (&self->diagnosis, ember_diagnosis_free);
  G_OBJECT_CLASS (ember_verdict_pane_parent_class)->finalize (object);
}

static void
ember_verdict_pane_class_init (EmberVerdictPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_verdict_pane_finalize;
  widget_class->unmap = ember_verdict_pane_unmap;
  widget_class->grab_focus = ember_verdict_pane_grab_focus;
  EMBER_PANE_CLASS (klass)->attach = attach;
  EMBER_PANE_CLASS (klass)->show_scope = show_scope;

  g_type_ensure (EMBER_TYPE_SPLIT_BARS);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-verdict-pane.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberVerdictPane, icon);
  gtk_widget_class_bind_template_child (widget_class, EmberVerdictPane, headline);
  gtk_widget_class_bind_template_child (widget_class, EmberVerdictPane, subline);
  gtk_widget_class_bind_template_child (widget_class, EmberVerdictPane, bars);
  gtk_widget_class_bind_template_child (widget_class, EmberVerdictPane, findings);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
ember_verdict_pane_init (EmberVerdictPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
