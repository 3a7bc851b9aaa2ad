#include "ember-draw.h"

#include <pango/pangocairo.h>

static void
set_color (cairo_t *cr, EmberColor color)
{
  cairo_set_source_rgba (cr, ember_color_channel (color, 0), ember_color_channel (color, 1),
                         ember_color_channel (color, 2), ember_color_channel (color, 3));
}

static cairo_pattern_t *
hatching_new (EmberColor color)
{
  cairo_surface_t *tile =
      cairo_image_surface_create (CAIRO_FORMAT_ARGB32, EMBER_HATCH_PERIOD, EMBER_HATCH_PERIOD);
  cairo_pattern_t *pattern = cairo_pattern_create_for_surface (tile);
  cairo_t *cr = cairo_create (tile);

  set_color (cr, color);
  cairo_set_line_width (cr, 1);
  cairo_move_to (cr, 0, EMBER_HATCH_PERIOD);
  cairo_line_to (cr, EMBER_HATCH_PERIOD, 0);
  cairo_stroke (cr);
  cairo_destroy (cr);
  cairo_surface_destroy (tile);
  cairo_pattern_set_extend (pattern, CAIRO_EXTEND_REPEAT);
  return pattern;
}

static void
add_box (cairo_t *cr, EmberBox box)
{
  cairo_rectangle (cr, box.x, box.y, box.width, box.height);
}

static void
add_path (cairo_t *cr, const GArray *vertices)
{
  for (guint i = 0; i < vertices->len; i++)
    cairo_line_to (cr, g_array_index (vertices, EmberVertex, i).x,
                   g_array_index (vertices, EmberVertex, i).y);
}

static void
draw_item (cairo_t *cr, const EmberItem *item, cairo_pattern_t **hatching)
{
  set_color (cr, item->color);
  cairo_set_line_width (cr, item->line_width);
  switch (item->kind)
    {
    case EMBER_ITEM_HATCH:
      if (*hatching == NULL)
        *hatching = hatching_new (item->color);
      cairo_set_source (cr, *hatching);
      G_GNUC_FALLTHROUGH;
    case EMBER_ITEM_FILL:
      add_box (cr, item->box);
      cairo_fill (cr);
      break;
    case EMBER_ITEM_BORDER:
      add_box (cr, ember_box_inset (item->box, item->line_width / 2, item->line_width / 2));
      cairo_stroke (cr);
      break;
    case EMBER_ITEM_TEXT:
      cairo_move_to (cr, item->box.x, item->box.y);
      pango_cairo_show_layout (cr, item->text);
      cairo_new_path (cr);
      break;
    case EMBER_ITEM_LINE:
      add_path (cr, item->vertices);
      cairo_stroke (cr);
      break;
    case EMBER_ITEM_AREA:
      add_path (cr, item->vertices);
      cairo_fill (cr);
      break;
    }
}

void
ember_item_draw (const EmberItem *item, cairo_t *cr)
{
  cairo_pattern_t *hatching = NULL;

  draw_item (cr, item, &hatching);
  cairo_pattern_destroy (hatching);
}

void
ember_display_list_draw (const EmberDisplayList *self, cairo_t *cr)
{
  cairo_pattern_t *hatching = NULL;

  for (guint i = 0; i < self->items->len; i++)
    draw_item (cr, &g_array_index (self->items, EmberItem, i), &hatching);
  cairo_pattern_destroy (hatching);
}
