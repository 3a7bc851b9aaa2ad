#include "ember-glimpse.h"

#include <glib/gi18n.h>

#include "ember-flame-graph.h"
#include "ember-vocabulary.h"

struct _EmberGlimpse
{
  EmberPane parent_instance;
  GtkLabel *extent;
  GtkProgressBar *progress;
  EmberFlameGraph *graph;
};

G_DEFINE_FINAL_TYPE (EmberGlimpse, ember_glimpse, EMBER_TYPE_PANE)

gboolean
ember_glimpse_can_show (EmberDocument *document)
{
  const EmberProfile *profile = ember_document_get_profile (document);

  return profile != NULL && profile->total[0].weight > 0 &&
         profile->trace->index->facts.flaws[EMBER_FLAW_NO_NAMES] == 0;
}

void
ember_glimpse_set_progress (EmberGlimpse *self, double fraction)
{
  gtk_progress_bar_set_fraction (self->progress, fraction);
}

static void
show_graph (EmberPane *pane)
{
  ember_flame_graph_show (EMBER_GLIMPSE (pane)->graph, ember_pane_get_profile (pane),
                          ember_pane_get_selection (pane));
}

static void
attach (EmberPane *pane)
{
  const EmberTrace *trace = ember_pane_get_trace (pane);
  const char *metric = ember_metric_describe (ember_trace_get_metric_name (trace, &EMBER_QUERY_INIT)).label;
  /* Translators: %s is a metric, such as "Active time". */
  g_autofree char *text =
      g_strdup_printf (_ ("%s, from the beginning of the file only. The shares may change."), metric);

  gtk_label_set_text (EMBER_GLIMPSE (pane)->extent, text);
}

static void
ember_glimpse_class_init (EmberGlimpseClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  EmberPaneClass *pane_class = EMBER_PANE_CLASS (klass);

  pane_class->attach = attach;
  pane_class->show_profile = show_graph;
  pane_class->show_focus = show_graph;
  g_type_ensure (EMBER_TYPE_FLAME_GRAPH);
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCE_PATH "ember-glimpse.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberGlimpse, extent);
  gtk_widget_class_bind_template_child (widget_class, EmberGlimpse, progress);
  gtk_widget_class_bind_template_child (widget_class, EmberGlimpse, graph);
}

static void
ember_glimpse_init (EmberGlimpse *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
