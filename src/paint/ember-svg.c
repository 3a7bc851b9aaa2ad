#include "ember-svg.h"

#include "ember-draw.h"

#define PERIOD G_STRINGIFY (EMBER_HATCH_PERIOD)

static void
append_number (GString *svg, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (svg, g_ascii_formatd (text, sizeof text, "%g", value));
}

static void
append_attribute (GString *svg, const char *name, double value)
{
  g_string_append_printf (svg, " %s=\"", name);
  append_number (svg, value);
  g_string_append_c (svg, '"');
}

static void
append_paint (GString *svg, const EmberItem *item, gboolean is_stroke)
{
  g_string_append_printf (svg, is_stroke ? " fill=\"none\" stroke=\"#%06x\"" : " fill=\"#%06x\"",
                          item->color >> 8);
  if (is_stroke)
    append_attribute (svg, "stroke-width", item->line_width);
  if ((item->color & 0xff) != 0xff)
    append_attribute (svg, "opacity", ember_color_channel (item->color, 3));
}

static void
open_rect (GString *svg, EmberBox box)
{
  g_string_append (svg, "<rect");
  append_attribute (svg, "x", box.x);
  append_attribute (svg, "y", box.y);
  append_attribute (svg, "width", box.width);
  append_attribute (svg, "height", box.height);
}

static void
open_path (GString *svg, const GArray *vertices)
{
  g_string_append (svg, "<polyline points=\"");
  for (guint i = 0; i < vertices->len; i++)
    {
      append_number (svg, g_array_index (vertices, EmberVertex, i).x);
      g_string_append_c (svg, ',');
      append_number (svg, g_array_index (vertices, EmberVertex, i).y);
      g_string_append_c (svg, ' ');
    }
  g_string_append_c (svg, '"');
}

/* XML cannot hold control characters, U+FFFE or U+FFFF, even as references. */
static char *
escape (const char *text, gboolean keeps_lines)
{
  g_autoptr (GString) allowed = g_string_new (NULL);

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      g_string_append_unichar (
          allowed,
          (g_unichar_iscntrl (c) && (c != '\n' || !keeps_lines)) || c == 0xfffe || c == 0xffff ? ' ' : c);
    }
  return g_markup_escape_text (allowed->str, -1);
}

static void
append_text (GString *svg, const EmberItem *item)
{
  const PangoFontDescription *font = pango_layout_get_font_description (item->text);
  g_autofree char *escaped = escape (pango_layout_get_text (item->text), FALSE);

  g_string_append (svg, "<text");
  append_attribute (svg, "x", item->box.x);
  append_attribute (svg, "y", item->box.y + pango_units_to_double (pango_layout_get_baseline (item->text)));
  append_attribute (svg, "font-size", pango_units_to_double (pango_font_description_get_size (font)));
  append_attribute (svg, "font-weight", pango_font_description_get_weight (font));
  /* The reader may have a wider font than the one that it was measured in. */
  append_attribute (svg, "textLength", item->box.width);
  append_paint (svg, item, FALSE);
  g_string_append_printf (svg, ">%s</text>\n", escaped);
}

static void
append_item (GString *svg, const EmberItem *item)
{
  if (item->kind == EMBER_ITEM_TEXT)
    {
      append_text (svg, item);
      return;
    }

  if (item->vertices != NULL)
    open_path (svg, item->vertices);
  else
    open_rect (svg, ember_box_inset (item->box, item->line_width / 2, item->line_width / 2));
  if (item->kind == EMBER_ITEM_HATCH)
    g_string_append (svg, " fill=\"url(#hatching)\"");
  else
    append_paint (svg, item, item->line_width > 0 && item->kind != EMBER_ITEM_AREA);
  g_string_append (svg, "/>\n");
}

static void
append_tip (GString *svg, const EmberTip *tip)
{
  g_autofree char *escaped = escape (tip->text, TRUE);

  open_rect (svg, tip->box);
  g_string_append_printf (svg, " fill-opacity=\"0\"><title>%s</title></rect>\n", escaped);
}

GBytes *
ember_display_list_to_svg (const EmberDisplayList *self, int width, int height, double scale)
{
  GString *svg = g_string_new ("<svg xmlns=\"http://www.w3.org/2000/svg\" font-family=\"Cantarell, "
                               "sans-serif\" xml:space=\"preserve\"");

  append_attribute (svg, "width", width * scale);
  append_attribute (svg, "height", height * scale);
  g_string_append_printf (svg, " viewBox=\"0 0 %d %d\">\n", width, height);
  g_string_append (svg,
                   "<pattern id=\"hatching\" patternUnits=\"userSpaceOnUse\" width=\"" PERIOD
                   "\" height=\"" PERIOD "\">"
                   "<path d=\"M0 " PERIOD "L" PERIOD " 0\" stroke=\"#999\" opacity=\"0.5\"/></pattern>\n");
  for (guint i = 0; i < self->items->len; i++)
    append_item (svg, &g_array_index (self->items, EmberItem, i));
  for (guint i = 0; i < self->tips->len; i++)
    append_tip (svg, &g_array_index (self->tips, EmberTip, i));
  g_string_append (svg, "</svg>\n");
  return g_string_free_to_bytes (svg);
}
