#include "ember-picture.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <math.h>
#include <pango/pangocairo.h>

#include "ember-change-layout.h"
#include "ember-draw.h"
#include "ember-legend.h"
#include "ember-svg.h"
#include "picture/ember-callouts.h"
#include "picture/ember-caption.h"
#include "picture/ember-picture-parts.h"

#define FONT "Cantarell,sans-serif 14.7px"
#define BORDER 16
#define GAP 10
#define GUTTER 26
#define CALLOUT_SHARE 0.23
#define WIDEST_CALLOUT 260
#define TALLEST 3600
#define ATTEMPT_LIMIT 4

/* Parts tell their size by being painted, so a picture is painted again until these two hold. */
typedef struct
{
  gboolean has_margin;
  double footer_height;
} Plan;

typedef struct
{
  EmberPictureParts parts;
  EmberCaption caption;
  int height;
} Picture;

EmberPainter *
ember_picture_painter_new (gboolean is_dark)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (FONT);
  cairo_font_options_t *font_options = cairo_font_options_create ();
  EmberPainter *painter;

  /* Widths must hold at any scale, and coloured fringes only suit one screen. */
  cairo_font_options_set_hint_metrics (font_options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias (font_options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, font_options);
  cairo_font_options_destroy (font_options);
  pango_context_set_round_glyph_positions (context, FALSE);
  pango_context_set_font_description (context, font);
  painter = ember_painter_new (context, ember_theme_get (is_dark, FALSE));
  g_object_unref (context);
  return painter;
}

static void
paint_line (EmberPainter *painter, EmberBox *box, const char *text, EmberTextStyle style, EmberColor color)
{
  if (text != NULL && text[0] != '\0')
    box->y += ember_paint_paragraph (painter, *box, text, style, color) + 1;
}

static void
paint_legends (EmberPainter *painter, EmberBox *box, EmberLegends legends)
{
  box->height = painter->row_height;
  if (legends & EMBER_LEGEND_CHANGES)
    {
      ember_paint_change_legend (painter, *box);
      box->y += box->height;
    }
  if (legends & EMBER_LEGEND_OWNERS)
    {
      ember_paint_legend (painter, *box);
      box->y += box->height;
    }
}

static double
paint_footer (const Picture *self, EmberBox box)
{
  const EmberPictureParts *parts = &self->parts;
  EmberPainter *painter = parts->painter;
  const EmberTheme *theme = &painter->theme;
  g_autofree char *small_print =
      g_strstrip (g_strjoin (" ", parts->remarks->str, self->caption.source, NULL));
  double top = box.y;

  if (!parts->options->hides_notes)
    box.y += ember_paint_placeless_notes (painter, box, parts->scene->review, parts->places);
  ember_paint_fill (painter, (EmberBox){ box.x, box.y + 2, box.width, 1 }, theme->rule);
  box.y += GAP;
  paint_legends (painter, &box, parts->legends);
  box.y += 3;
  paint_line (painter, &box, self->caption.selection, EMBER_TEXT_NORMAL, theme->text);
  paint_line (painter, &box, self->caption.baseline, EMBER_TEXT_NORMAL, theme->text);
  for (guint i = 0; i < self->caption.warnings->len; i++)
    {
      g_autofree char *warning =
          g_strdup_printf (_ ("Warning: %s"), (char *) self->caption.warnings->pdata[i]);

      paint_line (painter, &box, warning, EMBER_TEXT_BOLD, theme->text);
    }
  paint_line (painter, &box, small_print, EMBER_TEXT_SMALL, theme->faint_text);
  return box.y - top;
}

static double
paint_title (const Picture *self, EmberBox box)
{
  const char *title = self->parts.options->title;
  g_autofree char *text = title != NULL && title[0] != '\0'
                              ? g_utf8_make_valid (title, -1)
                              : ember_review_dup_name (self->parts.scene->review);

  return ember_paint_paragraph (self->parts.painter, box, text, EMBER_TEXT_TITLE,
                                self->parts.painter->theme.text) +
         GAP;
}

/* Returns: the height that they took. */
static double
paint_callouts (Picture *self, EmberBox body, EmberBox view)
{
  EmberPictureParts *parts = &self->parts;
  double left = view.x + view.width + GUTTER;
  guint n_left_out;
  double height = ember_paint_callouts (parts->painter, view,
                                        (EmberBox){ left, body.y, body.x + body.width - left, body.height },
                                        parts->scene->review, parts->places, &n_left_out);

  if (n_left_out > 0)
    ember_picture_parts_remark (parts, ngettext ("%u note did not fit.", "%u notes did not fit.", n_left_out),
                                n_left_out);
  return height;
}

static gboolean
has_placed_notes (const EmberPictureParts *parts)
{
  for (guint i = 0; i < parts->scene->review->notes->len; i++)
    if (parts->places[i].width > 0)
      return TRUE;
  return FALSE;
}

/* Paints all of the picture by @plan, and changes that to what it turns out to need. */
static gboolean
attempt (Picture *self, Plan *plan, GError **error)
{
  EmberPictureParts *parts = &self->parts;
  const EmberPictureOptions *options = parts->options;
  EmberPainter *painter = parts->painter;
  double tallest =
      options->height > 0 ? options->height : MIN (TALLEST, EMBER_PICTURE_SIDE_LIMIT / options->scale);
  EmberBox body = { BORDER, BORDER, options->width - 2 * BORDER };
  EmberBox view;
  double used;

  ember_display_list_free (ember_painter_finish (painter));
  memset (parts->places, 0, parts->scene->review->notes->len * sizeof *parts->places);
  g_string_truncate (parts->remarks, 0);
  ember_paint_fill (painter, (EmberBox){ 0, 0, options->width, tallest }, painter->theme.background);
  body.y += paint_title (self, body);
  body.height = MAX (tallest - BORDER - plan->footer_height - GAP - body.y, 0);

  view = body;
  view.width -= plan->has_margin ? round (MIN (options->width * CALLOUT_SHARE, WIDEST_CALLOUT)) + GUTTER : 0;
  parts->box = view;
  if (!ember_paint_picture_parts (parts, error))
    return FALSE;
  if (self->caption.selection == NULL)
    self->caption = ember_caption_new (parts->scene, options->view);
  used = view.height = CLAMP (parts->box.y - body.y - GAP, 0, body.height);
  if (plan->has_margin)
    used = fmax (used, paint_callouts (self, body, view));
  else
    memset (parts->places, 0, parts->scene->review->notes->len * sizeof *parts->places);

  body.y += (options->height > 0 ? body.height : used) + GAP;
  used = paint_footer (self, body);
  self->height = (int) ceil (options->height > 0 ? tallest : MIN (body.y + used + BORDER, tallest));
  *plan = (Plan){ has_placed_notes (parts),
                  self->height >= tallest ? MAX (used, plan->footer_height) : plan->footer_height };
  ember_display_list_crop (painter->list, self->height);

  /* The background came first, and was cropped with any part that did not fit. */
  g_array_index (painter->list->items, EmberItem, 0).box.height = self->height;
  return TRUE;
}

static gboolean
lay_out (Picture *self, GError **error)
{
  const EmberPictureOptions *options = self->parts.options;
  Plan plan = { !options->hides_notes && self->parts.scene->review->notes->len > 0 };
  Plan tried = { .footer_height = -1 };

  for (int i = 0; i < ATTEMPT_LIMIT &&
                  (plan.has_margin != tried.has_margin || plan.footer_height != tried.footer_height);
       i++)
    {
      tried = plan;
      if (g_cancellable_set_error_if_cancelled (self->parts.cancellable, error) ||
          !attempt (self, &plan, error))
        return FALSE;
    }
  for (guint i = 0; options->marks != NULL && i < options->marks->len; i++)
    ember_paint_mark (self->parts.painter, &g_array_index (options->marks, EmberMark, i), options->width);
  return TRUE;
}

static cairo_status_t
append_to_array (void *array, const unsigned char *data, unsigned int length)
{
  g_byte_array_append (array, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
draw_with_cairo (const EmberDisplayList *list, const EmberPictureOptions *options, int height, GError **error)
{
  g_autoptr (GByteArray) content = g_byte_array_new ();
  int device_width = (int) (options->width * options->scale);
  int device_height = (int) (height * options->scale);
  cairo_surface_t *surface =
      options->format == EMBER_PICTURE_PDF
          ? cairo_pdf_surface_create_for_stream (append_to_array, content, device_width, device_height)
          : cairo_image_surface_create (CAIRO_FORMAT_RGB24, device_width, device_height);
  cairo_t *cr = cairo_create (surface);
  cairo_status_t status;

  cairo_scale (cr, options->scale, options->scale);
  ember_display_list_draw (list, cr);
  status = cairo_status (cr);
  if (status == CAIRO_STATUS_SUCCESS && options->format == EMBER_PICTURE_PNG)
    status = cairo_surface_write_to_png_stream (surface, append_to_array, content);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes (g_steal_pointer (&content));
  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("The picture could not be drawn: %s"),
               cairo_status_to_string (status));
  return NULL;
}

GBytes *
ember_picture_render (EmberScene *scene,
                      const EmberPictureOptions *options,
                      GCancellable *cancellable,
                      GError **error)
{
  g_autoptr (EmberPainter) painter = ember_picture_painter_new (options->is_dark);
  g_autofree EmberBox *places = g_new (EmberBox, scene->review->notes->len + 1);
  g_autoptr (GString) remarks = g_string_new (NULL);
  Picture self = { { scene, options, painter, cancellable, .places = places, .remarks = remarks } };
  gboolean is_laid_out = lay_out (&self, error);

  ember_caption_clear (&self.caption);
  if (!is_laid_out)
    return NULL;
  if (options->format == EMBER_PICTURE_SVG)
    return ember_display_list_to_svg (painter->list, options->width, self.height, options->scale);
  return draw_with_cairo (painter->list, options, self.height, error);
}
