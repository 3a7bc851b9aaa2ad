#include "ember-gone-strip.h"

#include <glib/gi18n.h>

#include "compare/ember-change-list.h"
#include "compare/ember-change-words.h"
#include "ember-change-layout.h"

#define MARGIN 3

struct _EmberGoneStrip
{
  EmberCanvas parent_instance;
  EmberProfile *profile;
  GArray *gone;
};

G_DEFINE_FINAL_TYPE (EmberGoneStrip, ember_gone_strip, EMBER_TYPE_CANVAS)

static void
forget (EmberGoneStrip *self)
{
  g_clear_pointer (&self->gone, g_array_unref);
  g_clear_pointer (&self->profile, ember_profile_unref);
}

void
ember_gone_strip_show (EmberGoneStrip *self, EmberProfile *profile, GArray *gone)
{
  gboolean has_any = gone != NULL && gone->len > 0;

  ember_canvas_invalidate (self);
  forget (self);
  gtk_widget_set_visible (GTK_WIDGET (self), has_any);
  if (!has_any)
    return;
  self->profile = ember_profile_ref (profile);
  self->gone = g_array_ref (gone);
  ember_canvas_announce (self, g_array_index (gone, EmberChangeRow, 0).label);
  gtk_widget_set_size_request (GTK_WIDGET (self), -1,
                               (int) ember_canvas_get_painter (self)->row_height + 2 * MARGIN);
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  EmberGoneStrip *self = EMBER_GONE_STRIP (canvas);

  if (self->gone != NULL)
    ember_paint_gone_strip (painter, ember_box_inset (box, MARGIN, MARGIN), self->profile, self->gone);
  return box.height;
}

static char *
describe (EmberCanvas *canvas, const EmberHit *hit, double x)
{
  const EmberProfile *profile = EMBER_GONE_STRIP (canvas)->profile;
  const EmberChangeRow *row = hit->data;
  g_autofree char *change = ember_change_describe (profile->unit, profile->scales.per, &row->total);

  return g_strjoin ("\n", row->label, change,
                    _ ("Only the baseline has it. X gives the graph the baseline’s widths."), NULL);
}

static void
click (EmberCanvas *canvas, const EmberHit *hit, int n_presses, GdkModifierType modifiers)
{
  if (hit != NULL)
    gtk_widget_activate_action (GTK_WIDGET (canvas), "trace.focus-method", "u", hit->id);
}

static void
ember_gone_strip_finalize (GObject *object)
{
  forget (EMBER_GONE_STRIP (object));
  G_OBJECT_CLASS (ember_gone_strip_parent_class)->finalize (object);
}

static void
ember_gone_strip_class_init (EmberGoneStripClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_gone_strip_finalize;
  EMBER_CANVAS_CLASS (klass)->paint = paint;
  EMBER_CANVAS_CLASS (klass)->describe = describe;
  EMBER_CANVAS_CLASS (klass)->click = click;
}

static void
ember_gone_strip_init (EmberGoneStrip *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), FALSE);
}
