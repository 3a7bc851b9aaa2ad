#include "ember-waterfall.h"

#include "ember-timeline-probe.h"
#include "ember-waterfall-layout.h"

struct _EmberWaterfall
{
  EmberCanvas parent_instance;
  EmberDocument *document;
  GPtrArray *spans;
};

G_DEFINE_FINAL_TYPE (EmberWaterfall, ember_waterfall, EMBER_TYPE_CANVAS)

static EmberSelection *
selection_of (EmberWaterfall *self)
{
  return ember_document_get_selection (self->document);
}

static void
focus_on (EmberWaterfall *self, const EmberSpan *span)
{
  g_autofree char *description = ember_span_describe (ember_document_get_trace (self->document), span);

  ember_canvas_announce (self, description);
  ember_selection_set_focus (selection_of (self), &(EmberFocus){ .span = span });
}

void
ember_waterfall_show (EmberWaterfall *self, EmberDocument *document, const EmberSpan *request)
{
  g_set_object (&self->document, document);
  g_clear_pointer (&self->spans, g_ptr_array_unref);
  self->spans = ember_spans_of_request (ember_document_get_trace (document), request);
  ember_canvas_invalidate (self);
  ember_canvas_scroll_to (self, 0);
  focus_on (self, request);
}

static double
paint (EmberCanvas *canvas, EmberPainter *painter, EmberBox box, double scroll)
{
  EmberWaterfall *self = EMBER_WATERFALL (canvas);

  if (self->spans == NULL)
    return 0;
  return ember_paint_waterfall (painter, box, scroll, ember_document_get_trace (self->document), self->spans,
                                ember_selection_get_focus (selection_of (self))->span);
}

static char *
describe (EmberCanvas *canvas, const EmberHit *hit, double x)
{
  return hit->kind == EMBER_HIT_SPAN
             ? ember_span_describe (ember_document_get_trace (EMBER_WATERFALL (canvas)->document), hit->data)
             : NULL;
}

static void
click (EmberCanvas *canvas, const EmberHit *hit, int n_presses, GdkModifierType modifiers)
{
  EmberWaterfall *self = EMBER_WATERFALL (canvas);

  if (hit == NULL || hit->kind != EMBER_HIT_SPAN)
    return;
  focus_on (self, hit->data);
  if (n_presses == 2)
    ember_selection_set_range (selection_of (self), ember_span_get_range (hit->data));
}

static gboolean
press_key (EmberCanvas *canvas, guint key, GdkModifierType modifiers)
{
  EmberWaterfall *self = EMBER_WATERFALL (canvas);
  double row_height = ember_waterfall_get_row_height (ember_canvas_get_painter (self));
  guint row = 0;

  g_ptr_array_find (self->spans, ember_selection_get_focus (selection_of (self))->span, &row);
  if (key == GDK_KEY_Return)
    ember_selection_set_range (selection_of (self),
                               ember_span_get_range (g_ptr_array_index (self->spans, row)));
  else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    {
      row = key == GDK_KEY_Up ? row - (row > 0) : MIN (row + 1, self->spans->len - 1);
      focus_on (self, g_ptr_array_index (self->spans, row));
      ember_canvas_reveal (self, row * row_height, (row + 2) * row_height);
    }
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
ember_waterfall_finalize (GObject *object)
{
  EmberWaterfall *self = EMBER_WATERFALL (object);

  g_clear_pointer (&self->spans, g_ptr_array_unref);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (ember_waterfall_parent_class)->finalize (object);
}

static void
ember_waterfall_class_init (EmberWaterfallClass *klass)
{
  EmberCanvasClass *canvas_class = EMBER_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_waterfall_finalize;
  canvas_class->paint = paint;
  canvas_class->describe = describe;
  canvas_class->click = click;
  canvas_class->press_key = press_key;
}

static void
ember_waterfall_init (EmberWaterfall *self)
{
}
