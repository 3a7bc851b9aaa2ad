#include "ember-painter.h"

#include <math.h>

#define CACHE_LIMIT 4096
#define TEXT_LIMIT 400
#define NARROWEST_LABEL 24
#define LABEL_PADDING 4
#define DIMMING 0.7

static const struct
{
  double scale;
  PangoWeight weight;
} styles[] = {
  [EMBER_TEXT_NORMAL] = { 0.88, PANGO_WEIGHT_NORMAL },
  [EMBER_TEXT_BOLD] = { 0.88, PANGO_WEIGHT_BOLD },
  [EMBER_TEXT_SMALL] = { 0.82, PANGO_WEIGHT_NORMAL },
  [EMBER_TEXT_TITLE] = { 1.2, PANGO_WEIGHT_BOLD },
};

static PangoFontDescription *
derive_font (const PangoFontDescription *base, EmberTextStyle style)
{
  PangoFontDescription *font = pango_font_description_copy (base);
  double size = pango_font_description_get_size (base) * styles[style].scale;

  if (pango_font_description_get_size_is_absolute (base))
    pango_font_description_set_absolute_size (font, size);
  else
    pango_font_description_set_size (font, (int) size);
  pango_font_description_set_weight (font, styles[style].weight);
  return font;
}

static PangoLayout *
layout_new (EmberPainter *self, const char *text, EmberTextStyle style)
{
  PangoLayout *layout = pango_layout_new (self->context);

  pango_layout_set_font_description (layout, self->fonts[style]);
  pango_layout_set_single_paragraph_mode (layout, TRUE);
  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_text (layout, text, -1);
  return layout;
}

static PangoLayout *
shape (EmberPainter *self, const char *text, EmberTextStyle style)
{
  PangoLayout *layout = g_hash_table_lookup (self->layouts[style], text);

  if (layout == NULL)
    {
      g_autofree char *start = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), TEXT_LIMIT));

      layout = layout_new (self, start, style);
      g_hash_table_insert (self->layouts[style], g_strdup (text), layout);
    }
  return layout;
}

static EmberBox
extents_of (PangoLayout *layout)
{
  int width;
  int height;

  pango_layout_get_pixel_size (layout, &width, &height);
  return (EmberBox){ 0, 0, width, height };
}

EmberPainter *
ember_painter_new (PangoContext *context, EmberTheme theme)
{
  EmberPainter *self = g_new0 (EmberPainter, 1);

  self->theme = theme;
  self->context = g_object_ref (context);
  self->list = ember_display_list_new ();
  for (guint style = 0; style < EMBER_N_TEXT_STYLES; style++)
    {
      self->fonts[style] = derive_font (pango_context_get_font_description (context), style);
      self->layouts[style] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
    }
  self->row_height = MAX (20, extents_of (shape (self, "Ag", EMBER_TEXT_NORMAL)).height + 2);
  return self;
}

void
ember_painter_free (EmberPainter *self)
{
  for (guint style = 0; style < EMBER_N_TEXT_STYLES; style++)
    {
      g_hash_table_unref (self->layouts[style]);
      pango_font_description_free (self->fonts[style]);
    }
  ember_display_list_free (self->list);
  g_object_unref (self->context);
  g_free (self);
}

EmberDisplayList *
ember_painter_finish (EmberPainter *self)
{
  EmberDisplayList *list = self->list;

  self->list = ember_display_list_new ();
  for (guint style = 0; style < EMBER_N_TEXT_STYLES; style++)
    if (g_hash_table_size (self->layouts[style]) > CACHE_LIMIT)
      g_hash_table_remove_all (self->layouts[style]);
  return list;
}

static void
add_item (EmberPainter *self, EmberItem item)
{
  g_array_append_val (self->list->items, item);
}

void
ember_paint_fill (EmberPainter *self, EmberBox box, EmberColor color)
{
  if (box.width > 0 && box.height > 0)
    add_item (self, (EmberItem){ EMBER_ITEM_FILL, color, box });
}

void
ember_paint_hatch (EmberPainter *self, EmberBox box)
{
  add_item (self, (EmberItem){ EMBER_ITEM_HATCH, ember_color_fade (self->theme.text, 0.16), box });
}

void
ember_paint_border (EmberPainter *self, EmberBox box, EmberColor color, double line_width)
{
  if (box.width <= 2 * line_width)
    ember_paint_fill (self, box, color);
  else
    add_item (self, (EmberItem){ EMBER_ITEM_BORDER, color, box, line_width });
}

void
ember_paint_path (EmberPainter *self, EmberItemKind kind, GArray *vertices, EmberColor color)
{
  add_item (self, (EmberItem){ kind, color, .line_width = 1.5, .vertices = vertices });
}

void
ember_paint_line (EmberPainter *self,
                  const EmberVertex *vertices,
                  guint n_vertices,
                  EmberColor color,
                  double line_width)
{
  GArray *copy = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (EmberVertex)), vertices, n_vertices);

  add_item (self, (EmberItem){ EMBER_ITEM_LINE, color, .line_width = line_width, .vertices = copy });
}

void
ember_paint_tip (EmberPainter *self, EmberBox box, char *text)
{
  g_array_append_vals (self->list->tips, &(EmberTip){ box, text }, 1);
}

void
ember_paint_hit (EmberPainter *self, EmberHit hit)
{
  g_array_append_val (self->list->hits, hit);
}

double
ember_painter_measure (EmberPainter *self, const char *text, EmberTextStyle style)
{
  return extents_of (shape (self, text, style)).width;
}

/* Pango's own ellipsizing would shape the text anew for every width. Returns: (nullable) */
static PangoLayout *
shape_to_fit (EmberPainter *self, const char *text, EmberTextStyle style, double width)
{
  PangoLayout *whole = shape (self, text, style);
  g_autofree char *cut = NULL;
  int length;

  if (extents_of (whole).width <= width)
    return whole;
  pango_layout_xy_to_index (whole, (int) ((width - ember_painter_measure (self, "…", style)) * PANGO_SCALE),
                            0, &length, NULL);
  if (length == 0)
    return NULL;
  cut = g_strdup_printf ("%.*s…", length, text);
  return shape (self, cut, style);
}

double
ember_paint_text (EmberPainter *self,
                  EmberBox box,
                  const char *text,
                  EmberTextStyle style,
                  EmberColor color,
                  double alignment)
{
  PangoLayout *layout = text[0] != '\0' ? shape_to_fit (self, text, style, box.width) : NULL;
  EmberBox extents;

  if (layout == NULL)
    return 0;
  extents = extents_of (layout);
  extents.x = round (box.x + (box.width - extents.width) * alignment);
  extents.y = round (box.y + (box.height - extents.height) / 2);
  add_item (self, (EmberItem){ EMBER_ITEM_TEXT, color, extents, .text = g_object_ref (layout) });
  return extents.width;
}

double
ember_paint_paragraph (EmberPainter *self,
                       EmberBox box,
                       const char *text,
                       EmberTextStyle style,
                       EmberColor color)
{
  g_autoptr (PangoLayout) layout = layout_new (self, text, style);
  double line_height = extents_of (layout).height;
  EmberBox line_box = { box.x, box.y, box.width + line_height, line_height };

  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, (int) (box.width * PANGO_SCALE));
  for (const GSList *link = pango_layout_get_lines_readonly (layout); link != NULL; link = link->next)
    {
      const PangoLayoutLine *line = link->data;
      g_autofree char *part = g_strndup (text + line->start_index, line->length);

      ember_paint_text (self, line_box, part, style, color, 0);
      line_box.y += line_height;
    }
  return line_box.y - box.y;
}

double
ember_painter_measure_paragraph (EmberPainter *self, double width, const char *text, EmberTextStyle style)
{
  guint n_items = self->list->items->len;
  double height = ember_paint_paragraph (self, (EmberBox){ .width = width }, text, style, 0);

  g_array_set_size (self->list->items, n_items);
  return height;
}

static void
paint_label (EmberPainter *self,
             EmberBox box,
             const EmberSymbol *symbol,
             EmberColor color,
             gboolean is_ambiguous)
{
  EmberTextStyle style = symbol->owner == EMBER_OWNER_MINE ? EMBER_TEXT_BOLD : EMBER_TEXT_NORMAL;
  g_autofree char *qualified = NULL;
  const char *label = is_ambiguous ? symbol->label : symbol->short_label;

  if (ember_painter_measure (self, symbol->label, style) <= box.width)
    {
      qualified = ember_symbol_dup_qualified_label (symbol);
      label = ember_painter_measure (self, qualified, style) <= box.width ? qualified : symbol->label;
    }
  ember_paint_text (self, box, label, style, color, 0);
}

/* Returns: what is left of @box for the name. */
static EmberBox
paint_badge (EmberPainter *self, EmberBox box, const char *badge, EmberColor color)
{
  g_autofree char *sign = g_utf8_substring (badge, 0, 1);
  gboolean has_room = ember_painter_measure (self, badge, EMBER_TEXT_NORMAL) * 2.5 < box.width;

  box.width -=
      ember_paint_text (self, box, has_room ? badge : sign, EMBER_TEXT_NORMAL, color, 1) + LABEL_PADDING;
  return box;
}

void
ember_paint_changed_frame (EmberPainter *self,
                           EmberBox box,
                           const EmberSymbol *symbol,
                           EmberFrameMark mark,
                           gboolean is_dimmed,
                           gboolean is_ambiguous)
{
  const EmberTheme *theme = &self->theme;
  EmberColor text_color = is_dimmed ? theme->faint_text : theme->text;
  EmberBox room;

  /* A gap of one pixel parts neighbours, where they can spare it. */
  box.width -= box.width > 2;
  box.height -= 1;
  ember_paint_fill (self, box,
                    is_dimmed ? ember_color_mix (mark.color, theme->background, DIMMING) : mark.color);
  if (ember_role_blocks (symbol->role) || symbol->role == EMBER_ROLE_CUT_MARKER)
    ember_paint_hatch (self, box);
  if (theme->is_high_contrast && !is_dimmed && box.width > 3)
    ember_paint_border (self, box, theme->text, 1);
  if (box.width < NARROWEST_LABEL)
    return;

  room = ember_box_inset (box, LABEL_PADDING, 0);
  if (mark.badge != NULL)
    room = paint_badge (self, room, mark.badge, text_color);
  if (room.width + 2 * LABEL_PADDING >= NARROWEST_LABEL)
    paint_label (self, room, symbol, text_color, is_ambiguous);
}

void
ember_paint_frame (EmberPainter *self,
                   EmberBox box,
                   const EmberSymbol *symbol,
                   gboolean is_dimmed,
                   gboolean is_ambiguous)
{
  ember_paint_changed_frame (self, box, symbol,
                             (EmberFrameMark){ ember_theme_color_of_symbol (&self->theme, symbol) },
                             is_dimmed, is_ambiguous);
}
