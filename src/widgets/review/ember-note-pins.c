#include "ember-note-pins.h"

#include "ember-pane.h"

#define FOLLOWING_KEY "ember-follows-notes"

/* Returns: the spot nearest to the end of @place that hides no word, or else its end. */
static EmberVertex
find_spot (const EmberDisplayList *list, EmberBox place, double row_height)
{
  EmberVertex end = { place.x + place.width - MIN (place.width, EMBER_PIN_SIZE + 4) / 2,
                      place.y + MIN (place.height, row_height) / 2 };

  for (int step = 0; step < 8 && end.x - (step + 0.5) * EMBER_PIN_SIZE > place.x; step++)
    {
      EmberVertex spot = { end.x - step * EMBER_PIN_SIZE, end.y };

      if (ember_display_list_count_texts (
              list, (EmberBox){ spot.x - EMBER_PIN_SIZE / 2.0, spot.y, EMBER_PIN_SIZE, 1 }) == 0)
        return spot;
    }
  return end;
}

void
ember_canvas_paint_notes (EmberCanvas *canvas, EmberPainter *painter, EmberStage stage)
{
  EmberNotebook *notebook = ember_document_get_notebook (
      ember_pane_get_document (gtk_widget_get_ancestor (GTK_WIDGET (canvas), EMBER_TYPE_PANE)));
  const GPtrArray *notes = ember_notebook_get_notes (notebook);

  if (g_object_replace_data (G_OBJECT (canvas), FOLLOWING_KEY, NULL, notebook, NULL, NULL))
    g_signal_connect_object (notebook, "changed", G_CALLBACK (gtk_widget_queue_draw), canvas,
                             G_CONNECT_SWAPPED);
  for (guint i = 0; i < notes->len; i++)
    {
      EmberBox place = ember_note_locate (notes->pdata[i], ember_canvas_get_list (canvas), &stage);

      if (place.width > 0)
        ember_paint_pin (painter, find_spot (ember_canvas_get_list (canvas), place, painter->row_height),
                         i + 1);
    }
}
