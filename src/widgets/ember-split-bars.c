#include "ember-split-bars.h"

#include <glib/gi18n.h>

#include "ember-format.h"
#include "ember-split-layout.h"

struct _EmberSplitBars
{
  EmberCanvas parent_instance;
  EmberDiagnosis splits; /* and nothing else of it */
};

G_DEFINE_FINAL_TYPE (EmberSplitBars, ember_split_bars, EMBER_TYPE_CANVAS)

void
ember_split_bars_show (EmberSplitBars *self, const EmberDiagnosis *diagnosis)
{
  g_autofree char *text = ember_time_splits_dup_text (diagnosis);

  ember_canvas_invalidate (self);
  self->splits = (EmberDiagnosis){ .whole = diagnosis->whole,
                                   .typical = diagnosis->typical,
                                   .slowest = diagnosis->slowest };
  ember_canvas_announce (self, text);
  gtk_widget_set_visible (GTK_WIDGET (self), text[0] != '\0');
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  ember_paint_time_splits (painter, box, &EMBER_SPLIT_BARS (canvas)->splits);
  return box.height;
}

static char *
describe (EmberCanvas *canvas, const EmberHit *hit, double x)
{
  const EmberTimeSplit *split = hit != NULL ? hit->data : NULL;
  g_autofree char *value = NULL;
  g_autofree char *share = NULL;

  if (split == NULL)
    return NULL;
  if (hit->kind == EMBER_HIT_TRACK_LABEL && split->n_requests == 0)
    return g_strdup (_ ("Time at work\nAll threads added up, with the calls that requests await. Idle "
                        "threads are left out."));
  if (hit->kind == EMBER_HIT_TRACK_LABEL)
    return g_strdup_printf (
        ngettext (
            "The mean of %u request\nIts parts are estimates, since samples do not name their request.",
            "The mean of %u requests\nIts parts are estimates, since samples do not name their request.",
            split->n_requests),
        split->n_requests);
  value = ember_format_value (split->unit, split->parts[hit->id]);
  share = ember_format_share ((double) split->parts[hit->id] / (double) split->total);
  return g_strdup_printf ("%s\n%s · %s", ember_spent_get_label (hit->id), value, share);
}

static void
ember_split_bars_measure (GtkWidget *widget,
                          GtkOrientation orientation,
                          int for_size,
                          int *minimum,
                          int *natural,
                          int *minimum_baseline,
                          int *natural_baseline)
{
  EmberPainter *painter = ember_canvas_get_painter (widget);
  double height = ember_paint_time_splits (painter, (EmberBox){ 0 }, &EMBER_SPLIT_BARS (widget)->splits);

  ember_display_list_free (ember_painter_finish (painter));
  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL ? (int) height : 0;
}

static void
ember_split_bars_class_init (EmberSplitBarsClass *klass)
{
  EMBER_CANVAS_CLASS (klass)->paint = paint;
  EMBER_CANVAS_CLASS (klass)->describe = describe;
  GTK_WIDGET_CLASS (klass)->measure = ember_split_bars_measure;
}

static void
ember_split_bars_init (EmberSplitBars *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
}
